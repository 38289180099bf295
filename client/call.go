package client

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

func fetch[T any](ctx context.Context, c *Client, r *request) (resource T, err error) {
	body, err := c.send(ctx, r)
	if err != nil {
		return resource, err
	}
	if err = json.Unmarshal(body, &resource); err != nil {
		err = fmt.Errorf("decoding the answer: %w", err)
		if r.kind != reads {
			err = &UnknownError{Key: r.key, Err: err}
		}
	}
	return resource, err
}

func get[T any](ctx context.Context, c *Client, path string) (T, error) {
	return fetch[T](ctx, c, &request{method: http.MethodGet, path: path})
}

func submit[T, B any](ctx context.Context, c *Client, r *request, body B) (resource T, err error) {
	if r.body, err = json.Marshal(body); err != nil {
		return resource, err
	}
	return fetch[T](ctx, c, r)
}

// postRepeatable is a POST that is safe to repeat without a key.
func postRepeatable[T, B any](ctx context.Context, c *Client, path string, body B) (T, error) {
	return submit[T](ctx, c, &request{method: http.MethodPost, path: path, kind: repeatable}, body)
}

// postOnce is a POST that has no key, and would do its work again if it were repeated.
func postOnce[T, B any](ctx context.Context, c *Client, path string, body B) (T, error) {
	return submit[T](ctx, c, &request{method: http.MethodPost, path: path, kind: unrepeatable}, body)
}

// segment escapes an identifier for a path, where "", "." and ".." would otherwise be syntax.
func segment(id string) string {
	if id == "." || id == ".." {
		return strings.Repeat("%2E", len(id))
	}
	return url.PathEscape(cmp.Or(id, " "))
}
