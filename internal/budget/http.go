package budget

import (
	"bytes"
	"io"
	"net/http"
	"time"
)

// ReadBody reads a request's body, or limit+1 bytes of a longer one. Its errors are ErrNoRoom and the connection's.
func (l *Lease) ReadBody(w http.ResponseWriter, r *http.Request, into *bytes.Buffer, limit int64) error {
	if 0 <= r.ContentLength && r.ContentLength <= Free {
		into.Grow(int(r.ContentLength) + bytes.MinRead)
		_, err := into.ReadFrom(r.Body)
		return err
	}
	size := r.ContentLength
	if size < 0 {
		// A client that does not give the length usually has little to send.
		if n, err := into.ReadFrom(io.LimitReader(r.Body, Free)); err != nil || n < Free {
			return err
		}
		size = limit
	}
	if err := l.Take(min(size, limit)); err != nil {
		return err
	}
	into.Grow(int(min(size, limit)) + 1 + bytes.MinRead - into.Len())
	cut := func() { _ = http.NewResponseController(w).SetReadDeadline(time.Now()) }
	defer l.Transfer(nil)
	for {
		l.Transfer(cut)
		n, err := into.ReadFrom(io.LimitReader(r.Body, min(Chunk, limit+1-int64(into.Len()))))
		if err != nil || n < Chunk {
			return err
		}
	}
}

// WriteAnswer sends bytes that the lease has counted.
func (l *Lease) WriteAnswer(w http.ResponseWriter, answer []byte) (err error) {
	if l.owner == nil {
		_, err = w.Write(answer)
		return err
	}
	cut := func() { _ = http.NewResponseController(w).SetWriteDeadline(time.Now()) }
	defer l.Transfer(nil)
	for len(answer) > 0 && err == nil {
		l.Transfer(cut)
		n := min(len(answer), Chunk)
		_, err = w.Write(answer[:n])
		answer = answer[n:]
	}
	return err
}
