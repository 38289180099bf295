package api

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// call is one request and its answer.
type call struct {
	api   *API
	route *route
	w     http.ResponseWriter
	r     *http.Request
	ctx   context.Context
	// actor is the id of the API key.
	actor string
	query url.Values
	// reserved is the call's part of the body budget.
	reserved int64
	// unread says that the request was refused before its body had arrived.
	unread bool
}

func (c *call) admit() error {
	if c.route.scope != "" {
		if err := c.authorize(c.route.scope); err != nil {
			return err
		}
	}
	if c.r.URL.RawQuery == "" || c.route.anyQuery {
		return nil
	}
	return c.parseQuery(c.route.query)
}

func (c *call) authorize(needed auth.Scope) error {
	scheme, secret, _ := strings.Cut(c.r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return wire.Problemf(wire.Unauthorized, "Send an API key in the header Authorization: Bearer KEY.")
	}
	key, err := c.api.Keys.Check(c.ctx, strings.TrimSpace(secret), needed)
	if err == nil {
		c.actor = key.ID
	}
	return err
}

func (c *call) path(name string) string { return c.r.PathValue(name) }

func unescape(segment string) string {
	plain, _ := url.PathUnescape(segment) // the server has parsed it already
	return plain
}

// idempotencyKey is checked before the body is read, so that a request without one is always told so.
func (c *call) idempotencyKey() (string, error) {
	values := c.r.Header["Idempotency-Key"]
	if len(slices.Compact(values)) > 1 {
		return "", wire.Problemf(wire.MalformedRequest, "Send one Idempotency-Key, not several.")
	}
	key := cmp.Or(values...)
	_, err := shop.IdempotencyKey(key)
	return key, err
}

// edit reads If-Match. It accepts a weak tag, because proxies that compress weaken them.
func (c *call) edit() shop.Edit {
	edit := shop.Edit{Replace: c.r.Method == http.MethodPut}
	for _, header := range c.r.Header["If-Match"] {
		for tag := range strings.SplitSeq(header, ",") {
			edit.IfMatch = append(edit.IfMatch, strings.Trim(strings.TrimPrefix(strings.TrimSpace(tag), "W/"), `"`))
		}
	}
	return edit
}

func (c *call) setETag(revision int64) {
	c.w.Header().Set("ETag", `"`+strconv.FormatInt(revision, 10)+`"`)
}

var (
	jsonType    = []string{"application/json"}
	problemType = []string{"application/problem+json"}
	newline     = []byte("\n")
	buffers     = sync.Pool{New: func() any { return new(bytes.Buffer) }}
)

// withBuffer lends a buffer. A large one is not kept, so that one big answer does not stay in memory.
func withBuffer(use func(*bytes.Buffer) error) error {
	const largestKept = 1 << 20
	buffer := buffers.Get().(*bytes.Buffer)
	err := use(buffer)
	if buffer.Cap() <= largestKept {
		buffer.Reset()
		buffers.Put(buffer)
	}
	return err
}

func reply[T any](c *call, status int, body *T) error { return send(c, status, jsonType, body) }

func send[T any](c *call, status int, contentType []string, body *T) error {
	return withBuffer(func(buffer *bytes.Buffer) error {
		if err := json.MarshalWrite(buffer, body); err != nil {
			return err
		}
		c.write(status, contentType, buffer.Bytes())
		return nil
	})
}

// write answers with encoded JSON, and ends the line for those who read it in a terminal.
func (c *call) write(status int, contentType []string, body []byte) {
	header := c.w.Header()
	header["Content-Type"] = contentType
	const chunkedFrom = 2048 // net/http counts shorter bodies itself
	if length := len(body) + len(newline); length >= chunkedFrom || c.unread {
		header.Set("Content-Length", strconv.Itoa(length))
	}
	c.w.WriteHeader(status)
	_, _ = c.w.Write(body) // a caller that has gone repeats its request
	_, _ = c.w.Write(newline)
}

func (c *call) refuse(problem *wire.Problem) {
	switch problem.Status {
	case http.StatusServiceUnavailable:
		c.w.Header().Set("Retry-After", "1")
	case http.StatusUnauthorized:
		c.w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if err := send(c, problem.Status, problemType, problem); err != nil {
		c.api.Log.Error("cannot encode a problem", "error", err)
		c.w.WriteHeader(problem.Status)
	}
}
