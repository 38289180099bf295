package api

import (
	"bytes"
	"io"
	"net/http"
	"time"

	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/wire"
)

const (
	// bodyBudget bounds the large bodies that are in memory at once.
	bodyBudget = 16 * wire.MaxBodyBytes
	// freeBody is what a request may read outside the budget, so that large ones never shut out small ones.
	freeBody = 16 << 10
)

var (
	errTooLarge = func() *wire.Problem {
		problem := wire.Problemf(wire.TooLarge, "The body is over the limit of 4 MiB.")
		problem.Limit = new(int64(wire.MaxBodyBytes))
		return problem
	}()
	errNoRoom = wire.Problemf(wire.Busy, "Too many large requests are under way. Send this one again shortly.")
)

// decode reads and parses the body.
func decode[B any](c *call) (body B, err error) {
	err = withBuffer(func(buffer *bytes.Buffer) (err error) {
		if err := c.readBody(buffer); err != nil {
			return err
		}
		switch empty := len(bytes.TrimSpace(buffer.Bytes())) == 0; {
		case empty && c.route.bodyOptional:
			return nil
		case empty:
			return wire.Problemf(wire.MalformedRequest, "This request needs a JSON body.")
		}
		body, err = ops.Decode[B](buffer.Bytes())
		return err
	})
	return body, err
}

// readBody takes from the budget as the bytes arrive, so a slow sender cannot reserve what it never sends.
func (c *call) readBody(buffer *bytes.Buffer) error {
	if c.r.ContentLength > wire.MaxBodyBytes {
		return c.refuseUnread(errTooLarge)
	}
	for {
		n, err := buffer.ReadFrom(io.LimitReader(c.r.Body, freeBody))
		switch {
		case err != nil:
			return wire.Problemf(wire.MalformedRequest, "The body did not arrive whole: %v.", err)
		case buffer.Len() > wire.MaxBodyBytes:
			return c.refuseUnread(errTooLarge)
		case n < freeBody:
			return nil
		case !c.api.bodies.TryAcquire(freeBody):
			return c.refuseUnread(errNoRoom)
		}
		c.reserved += freeBody
	}
}

// refuseUnread answers at once, and then lets some more of the body pass: many clients do not read an
// answer until they have sent everything, and would see only a broken connection.
func (c *call) refuseUnread(problem *wire.Problem) error {
	c.w.Header().Set("Connection", "close")
	c.unread = http.NewResponseController(c.w).EnableFullDuplex() == nil
	return problem
}

func (c *call) discardBody() {
	const mostDiscarded, longest = 16 * wire.MaxBodyBytes, 2 * time.Second
	control := http.NewResponseController(c.w)
	if control.SetReadDeadline(time.Now().Add(longest)) == nil && control.Flush() == nil {
		_, _ = io.CopyN(io.Discard, c.r.Body, mostDiscarded)
	}
}

func (c *call) releaseBody() {
	if c.reserved > 0 {
		c.api.bodies.Release(c.reserved)
	}
	if c.unread {
		c.discardBody()
	}
}
