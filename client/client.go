// Package client is a typed Go client for Stockade's API. It imports only the standard library and wire.
//
// A call ends in one of three ways:
//
//   - nil: it is done, and durable.
//   - *UnknownError: a write may or may not have happened. Repeat it with the same key, or void the key.
//   - any other error: nothing changed. A refusal is a *wire.Problem, and Code returns its code.
//
// Methods that need an idempotency key take it as their first argument after the context. With "" they
// make one, which covers their own retries. Pass a key that you have stored, such as a checkout's id,
// to be covered across your own restarts too.
package client

import (
	"context"
	"net"
	"net/http"
	"strings"
	"time"
)

const (
	defaultAttempts = 6
	// defaultTimeout is longer than an instance takes to give up on a request.
	defaultTimeout = 30 * time.Second
	// idleConnections lets a busy shop reuse its connections. The standard transport keeps only 2.
	idleConnections = 1024
)

// Client calls one Stockade address. It is safe for concurrent use; share it, to share its connections.
type Client struct {
	base, authorization string
	http                http.Client
	attempts            int
	timeout             time.Duration
}

// Option changes one of a client's defaults.
type Option func(*Client)

// WithAttempts bounds how often a request is sent. The default is 6, and 1 turns retries off.
func WithAttempts(n int) Option { return func(c *Client) { c.attempts = n } }

// WithTimeout bounds each attempt. The default is 30 s. The context bounds the whole call.
func WithTimeout(d time.Duration) Option { return func(c *Client) { c.timeout = d } }

// WithTransport replaces the transport, for example to trust a private certificate authority.
func WithTransport(t http.RoundTripper) Option { return func(c *Client) { c.http.Transport = t } }

// New returns a client for an address such as http://127.0.0.1:8080.
func New(address, apiKey string, options ...Option) *Client {
	c := &Client{
		base: strings.TrimRight(strings.TrimSpace(address), "/"), authorization: "Bearer " + strings.TrimSpace(apiKey),
		attempts: defaultAttempts, timeout: defaultTimeout,
	}
	c.http.Transport = &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: idleConnections,
		IdleConnTimeout:     90 * time.Second, // less than an instance's, so that the client closes first
	}
	// A followed redirect would turn a POST into a GET, whose 200 would pass for the write's.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for _, option := range options {
		option(c)
	}
	return c
}

// Close closes the idle connections. The client stays usable.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Ready reports whether the instance can use its database now. It does not retry.
func (c *Client) Ready(ctx context.Context) error {
	return c.attempt(ctx, &request{method: http.MethodGet, path: "/readyz"}).err
}
