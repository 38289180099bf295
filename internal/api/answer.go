package api

import (
	"bytes"
	"io"
	"net/http"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/budget"
	"github.com/stockade/stockade/wire"
)

var (
	jsonType    = []string{"application/json"}
	problemType = []string{"application/problem+json"}
	buffers     = sync.Pool{New: func() any { return new(bytes.Buffer) }}
)

func borrowBuffer() *bytes.Buffer { return buffers.Get().(*bytes.Buffer) }

// returnBuffer drops a large one, which a small request would otherwise keep without counting it.
func returnBuffer(buffer *bytes.Buffer) {
	const largestKept = 128 << 10
	if buffer.Cap() <= largestKept {
		buffer.Reset()
		buffers.Put(buffer)
	}
}

func reply[T any](c *call, status int, body *T) error { return send(c, status, jsonType, body) }

func send[T any](c *call, status int, contentType []string, body *T) error {
	return sendFrom(c, status, contentType, func(to io.Writer) error { return json.MarshalWrite(to, body) })
}

func sendFrom(c *call, status int, contentType []string, encode func(io.Writer) error) error {
	e := &c.encoding
	*e = encoding{call: c, status: status, contentType: contentType, buffer: borrowBuffer()}
	defer returnBuffer(e.buffer)
	switch err := encode(e); {
	case e.streaming && err != nil:
		panic(http.ErrAbortHandler) // so that the client cannot take a part for the whole
	case e.streaming:
		_ = c.memory.WriteAnswer(c.w, append(e.buffer.Bytes(), '\n'))
		return nil
	case err != nil:
		return err
	}
	return c.write(status, contentType, e.buffer.Bytes())
}

// encoding gathers an answer, so that what it was made from can be freed while a client reads it.
// One that outgrows longestGathered goes out as it is encoded instead.
type encoding struct {
	call        *call
	status      int
	contentType []string
	buffer      *bytes.Buffer
	streaming   bool
}

const longestGathered = 2 * wire.MaxBodyBytes

func (e *encoding) Write(part []byte) (int, error) {
	c := e.call
	if !e.streaming {
		if e.buffer.Len()+len(part) <= longestGathered {
			return e.buffer.Write(part)
		}
		if err := c.makeRoom(2 * longestGathered); err != nil {
			return 0, err
		}
		e.streaming = true
		c.w.Header()["Content-Type"] = e.contentType
		c.w.WriteHeader(e.status)
	}
	// Whole chunks, because each write restarts the time that a client has for one.
	if e.buffer.Write(part); e.buffer.Len() < budget.Chunk {
		return len(part), nil
	}
	defer e.buffer.Reset()
	return len(part), c.memory.WriteAnswer(c.w, e.buffer.Bytes())
}

// makeRoom lets a read wait and run again. A write has happened, and is owed its answer.
func (c *call) makeRoom(bytes int64) error {
	switch {
	case c.reads():
		return c.memory.Cover(bytes)
	case !c.memory.Overdraw(bytes):
		return budget.ErrNoRoomToAnswer
	}
	return nil
}

// write answers with encoded JSON, and ends the line for those who read it in a terminal.
func (c *call) write(status int, contentType []string, body []byte) error {
	body = append(body, '\n')
	size := int64(len(body))
	if size > budget.Free {
		size = int64(cap(body))
	}
	if err := c.makeRoom(size); err != nil {
		return err
	}
	c.memory.Keep(size)
	header := c.w.Header()
	header["Content-Type"] = contentType
	const chunkedFrom = 2048 // net/http counts shorter bodies itself
	if len(body) >= chunkedFrom || c.unread {
		header.Set("Content-Length", strconv.Itoa(len(body)))
	}
	c.w.WriteHeader(status)
	_ = c.memory.WriteAnswer(c.w, body) // a caller that has gone repeats its request
	return nil
}

func (c *call) refuse(problem *wire.Problem) {
	switch problem.Status {
	case http.StatusServiceUnavailable:
		c.w.Header().Set("Retry-After", "1")
	case http.StatusUnauthorized:
		c.w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if send(c, problem.Status, problemType, problem) != nil {
		// There is no room for its list of SKUs.
		_ = send(c, problem.Status, problemType, wire.Problemf(problem.Code, "%.1000s", problem.Detail))
	}
}
