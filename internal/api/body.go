package api

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/stockade/stockade/internal/budget"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/wire"
)

var (
	errTooLarge = func() *wire.Problem {
		problem := wire.Problemf(wire.TooLarge, "The body is over the limit of 4 MiB.")
		problem.Limit = new(int64(wire.MaxBodyBytes))
		return problem
	}()
	errTooSlow = wire.Problemf(wire.Busy, "The body arrived too slowly. Send the request again.")
)

// decode reads and parses the body, once there is room for all that it will become.
func decode[B any](c *call) (body B, err error) {
	buffer := borrowBuffer()
	defer returnBuffer(buffer)
	if err := c.readBody(buffer); err != nil {
		return body, err
	}
	text := buffer.Bytes()
	switch empty := len(bytes.TrimSpace(text)) == 0; {
	case empty && c.route.bodyOptional:
		return body, nil
	case empty:
		return body, wire.Problemf(wire.MalformedRequest, "This request needs a JSON body.")
	}
	if err := c.memory.Take(ops.Footprint(text)); err != nil {
		return body, err
	}
	return ops.Decode[B](text)
}

func (c *call) readBody(buffer *bytes.Buffer) error {
	if c.r.ContentLength > wire.MaxBodyBytes {
		return errTooLarge
	}
	switch err := c.memory.ReadBody(c.w, c.r, buffer, wire.MaxBodyBytes); {
	case err == nil && buffer.Len() <= wire.MaxBodyBytes:
		c.unread = false
		return nil
	case err == nil:
		return errTooLarge
	case errors.Is(err, budget.ErrNoRoom):
		return err
	case errors.Is(err, os.ErrDeadlineExceeded):
		return errTooSlow
	default:
		return wire.Problemf(wire.MalformedRequest, "The body did not arrive whole: %v.", err)
	}
}

// refuseUnread answers at once, and then lets some more of the body pass: many clients do not read an
// answer until they have sent everything, and would see only a broken connection.
func (c *call) refuseUnread(problem *wire.Problem) {
	const mostDiscarded, longest = 16 * wire.MaxBodyBytes, 2 * time.Second
	control := http.NewResponseController(c.w)
	c.w.Header().Set("Connection", "close")
	err := errors.Join(control.EnableFullDuplex(), control.SetReadDeadline(time.Now().Add(longest)))
	c.refuse(problem)
	if err == nil && control.Flush() == nil {
		_, _ = io.CopyN(io.Discard, c.r.Body, mostDiscarded)
	}
}
