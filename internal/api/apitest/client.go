// Package apitest calls the API as a shop would, and checks the answers. Requests and expectations
// are JSON text and not wire types, so that a renamed field fails a test.
package apitest

import (
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// AdminKey is the admin key of every instance that a test starts.
const AdminKey = "admin-key-for-tests-0123456789"

// Patience bounds every wait. It is generous, because only a test that fails uses it up.
const Patience = 90 * time.Second

// Client sends requests to its instances in turn. It is safe for concurrent use, and its methods
// that return a Client return a changed copy.
type Client struct {
	testing.TB
	// Inspect, if set, sees every answer.
	Inspect func(*Answer)

	urls   []string
	sent   *atomic.Int64
	http   *http.Client
	header map[string]string
	prefix string
	once   bool
}

// New returns a client with AdminKey.
func New(tb testing.TB, urls ...string) *Client {
	c := &Client{
		TB: tb, urls: urls, sent: new(atomic.Int64),
		header: map[string]string{"Authorization": "Bearer " + AdminKey},
		http: &http.Client{
			Timeout:       Patience,
			Transport:     &http.Transport{MaxIdleConnsPerHost: 512, DisableCompression: true, ExpectContinueTimeout: Patience},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
	tb.Cleanup(c.Disconnect)
	return c
}

// Disconnect closes the idle connections. A server that stops waits for those that were never used.
func (c *Client) Disconnect() { c.http.CloseIdleConnections() }

// For reports to another test, and puts prefix for every $ in requests and expectations, so that
// tests can share a database.
func (c Client) For(tb testing.TB, prefix string) *Client {
	c.TB, c.prefix = tb, prefix
	return &c
}

// With sets a header, or leaves it out if the value is empty.
func (c Client) With(name, value string) *Client {
	c.header = maps.Clone(c.header)
	c.header[name] = value
	return &c
}

// Keyed sends this Idempotency-Key, where every POST would have a new one.
func (c *Client) Keyed(key string) *Client { return c.With("Idempotency-Key", key) }

// As sends another API key.
func (c *Client) As(secret string) *Client { return c.With("Authorization", "Bearer "+secret) }

// Once takes busy for an answer, where the request would be sent again as the API asks.
func (c Client) Once() *Client {
	c.once = true
	return &c
}

// Expand puts the prefix for every $.
func (c *Client) Expand(text string) string {
	if c.prefix == "" {
		return text
	}
	return strings.ReplaceAll(text, "$", c.prefix)
}

// Get reads a path.
func (c *Client) Get(path string) *Answer { return c.Do("GET "+path, "") }

// Do sends a request such as "PUT /v1/skus/tee". With args, the body is their format.
func (c *Client) Do(request, body string, args ...any) *Answer {
	if len(args) > 0 {
		body = fmt.Sprintf(body, args...)
	}
	if _, chosen := c.header["Idempotency-Key"]; !chosen && strings.HasPrefix(request, "POST ") {
		c = c.Keyed(rand.Text())
	}
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		answer := c.Stream(request, strings.NewReader(c.Expand(body)))
		if c.once || answer.Outcome() != "busy" || time.Since(start) > Patience {
			return answer
		}
	}
}

// Stream sends a request once. A body whose length net/http cannot tell is chunked.
func (c *Client) Stream(request string, body io.Reader) *Answer {
	method, path, _ := strings.Cut(c.Expand(request), " ")
	answer := &Answer{client: c}
	answer.Err = answer.fetch(method, c.urls[int(c.sent.Add(1))%len(c.urls)]+path, body)
	if c.Inspect != nil && answer.Err == nil {
		c.Inspect(answer)
	}
	return answer
}

func (a *Answer) fetch(method, url string, body io.Reader) (err error) {
	if a.Request, err = http.NewRequest(method, url, body); err != nil {
		return err
	}
	for name, value := range a.client.header {
		if value != "" {
			a.Request.Header.Set(name, a.client.Expand(value))
		}
	}
	response, err := a.client.http.Do(a.Request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	a.Status, a.Header = response.StatusCode, response.Header
	a.Body, err = io.ReadAll(response.Body)
	return err
}
