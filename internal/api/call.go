package api

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/budget"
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
	// memory is ctx too, once the call is admitted.
	memory budget.Lease
	// unread says that the request has a body, which has not all arrived.
	unread   bool
	encoding encoding
}

func (c *call) reads() bool { return c.route.method == http.MethodGet }

func (c *call) run() error {
	if err := c.admit(); err != nil {
		return err
	}
	c.memory = c.api.Memory.Lease(c.ctx, c.actor)
	c.ctx = &c.memory
	if c.reads() {
		return budget.Retry(c.ctx, func() error { return c.route.handle(c) })
	}
	return c.route.handle(c)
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
