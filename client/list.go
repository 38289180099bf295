package client

import (
	"context"
	"iter"
	"maps"
	"net/url"
	"strconv"
	"time"

	"github.com/stockade/stockade/wire"
)

// pageSize keeps a long list to few requests, and a glance at its start cheap.
const pageSize = 200

// Period limits a history to what was created from From on and before To. A zero time is no limit.
type Period struct{ From, To time.Time }

func (p Period) query() url.Values {
	query := url.Values{}
	for name, t := range map[string]time.Time{"from": p.From, "to": p.To} {
		if !t.IsZero() {
			query.Set(name, t.UTC().Format(time.RFC3339Nano))
		}
	}
	return query
}

// withFilters adds the filters that are not empty to a query.
func withFilters(query url.Values, filters map[string]string) url.Values {
	for name, value := range filters {
		if value != "" {
			query.Set(name, value)
		}
	}
	return query
}

// withGiven also sends a filter that is given and empty, which the server refuses.
func withGiven(query url.Values, filters map[string]*string) url.Values {
	for name, value := range filters {
		if value != nil {
			query.Set(name, *value)
		}
	}
	return query
}

// list fetches each page when the loop reaches it. An error is the last thing that it yields.
func list[T any](ctx context.Context, c *Client, path string, filters url.Values) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		query := url.Values{"limit": {strconv.Itoa(pageSize)}}
		maps.Copy(query, filters)
		for {
			page, err := get[wire.Page[T]](ctx, c, path+"?"+query.Encode())
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range page.Items {
				if !yield(item, nil) {
					return
				}
			}
			if page.NextCursor == nil {
				return
			}
			query.Set("cursor", *page.NextCursor)
		}
	}
}

// Collect reads a whole list.
func Collect[T any](items iter.Seq2[T, error]) ([]T, error) {
	var all []T
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}
