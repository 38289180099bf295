package api

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// param is a query parameter.
type param struct {
	name, doc string
	kind      paramKind
	// low and high bound an integer.
	low, high int64
}

type paramKind uint8

const (
	// text may be empty, which is as if it were absent.
	text paramKind = iota
	// A filter may not: a shop's empty variable would list everybody's orders.
	filter
	repeatedFilter
	integer
	integerFilter
	instant
)

var (
	pagingParams = []param{
		{name: "limit", doc: "How many items at most. Default: 100.", kind: integer, low: 1, high: wire.MaxPageSize},
		{name: "cursor", doc: "The next_cursor of the page before.", kind: text},
	}
	periodParams = []param{
		{name: "from", doc: "Only what was created at this time or later.", kind: instant},
		{name: "to", doc: "Only what was created before this time.", kind: instant},
	}
	searchParam = param{name: "q", doc: "Words that the id or the name must contain, in any letter case."}
)

// parseQuery refuses an unknown parameter, because a misspelt filter would silently list too much.
func (c *call) parseQuery(params []param) (err error) {
	const longestName = 200
	if c.query, err = url.ParseQuery(c.r.URL.RawQuery); err != nil {
		return wire.Problemf(wire.MalformedRequest, "The query is malformed: %v.", err)
	}
	for name, values := range c.query {
		i := slices.IndexFunc(params, func(p param) bool { return p.name == name })
		switch {
		case i < 0:
			return wire.Invalidf(strings.ToValidUTF8(name[:min(len(name), longestName)], "?"), "is not a parameter of this route")
		case len(values) > 1 && params[i].kind != repeatedFilter:
			return wire.Invalidf(name, "may be given only once")
		}
		if err := params[i].check(values[0]); err != nil {
			return err
		}
	}
	return nil
}

func (p param) check(value string) error {
	switch {
	case value == "" && (p.kind == filter || p.kind == integerFilter):
		return wire.Invalidf(p.name, "is empty; leave it out to list everything")
	case value == "":
	case p.kind == integer, p.kind == integerFilter:
		if n, err := strconv.ParseInt(value, 10, 64); err != nil || n < p.low || n > p.high {
			return wire.Invalidf(p.name, "must be a whole number from %d to %d", p.low, p.high)
		}
	case p.kind == instant && parseInstant(value) == 0:
		return wire.Invalidf(p.name, "must be an RFC 3339 time with an offset, such as 2030-01-31T09:00:00Z")
	}
	return nil
}

// parseInstant returns 0 for what is not a time. A + that was not escaped arrives as a space.
func parseInstant(value string) shop.Time {
	t, err := time.Parse(time.RFC3339Nano, strings.ReplaceAll(value, " ", "+"))
	if err != nil {
		return 0
	}
	return shop.TimeOf(t)
}

// integer returns a parameter that has been checked, or 0 if it is absent.
func (c *call) integer(name string) int64 {
	n, _ := strconv.ParseInt(c.query.Get(name), 10, 64)
	return n
}

func (c *call) paging() query.Paging {
	return query.Paging{Limit: int(c.integer("limit")), Cursor: c.query.Get("cursor")}
}

func (c *call) period() query.Period {
	return query.Period{From: parseInstant(c.query.Get("from")), To: parseInstant(c.query.Get("to"))}
}
