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
	if r.ContentLength >= 0 {
		return l.readUpTo(w, r, into, min(r.ContentLength, limit)+1)
	}
	// A client that does not give the length usually has little to send, so the room grows with the body.
	_, err := into.ReadFrom(io.LimitReader(r.Body, Free))
	for size := int64(Free); err == nil && int64(into.Len()) == size && size <= limit; {
		size = min(4*size, limit+1)
		err = l.readUpTo(w, r, into, size)
	}
	return err
}

// readUpTo makes room for that many bytes in all, and reads until it has them or the body ends.
func (l *Lease) readUpTo(w http.ResponseWriter, r *http.Request, into *bytes.Buffer, size int64) error {
	if err := l.Take(size - int64(into.Len())); err != nil {
		return err
	}
	into.Grow(int(size) + bytes.MinRead - into.Len())
	cut := func() { _ = http.NewResponseController(w).SetReadDeadline(time.Now()) }
	defer l.Transfer(nil)
	for {
		l.Transfer(cut)
		n, err := into.ReadFrom(io.LimitReader(r.Body, min(Chunk, size-int64(into.Len()))))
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
