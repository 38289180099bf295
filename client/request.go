package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	mathrand "math/rand/v2"
	"net/http"
	"net/http/httptrace"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/stockade/stockade/wire"
)

const (
	firstPause   = 100 * time.Millisecond
	longestPause = 5 * time.Second
	// longestRetryAfter is the most that a server can ask a call to wait. Past it the call fails at once.
	longestRetryAfter = 30 * time.Second
)

// kind says what a repeat of a request could do.
type kind uint8

const (
	reads kind = iota
	// repeatable writes do nothing more the second time.
	repeatable
	// unrepeatable writes are sent again only if the attempt is known to have done nothing.
	unrepeatable
)

type request struct {
	method, path string
	kind         kind
	body         []byte
	key, ifMatch string
	// wait is how long the server may hold the request before it answers.
	wait time.Duration

	// straggling is set once an attempt may still be running somewhere.
	straggling bool
}

// answer is how one attempt ended.
type answer struct {
	body []byte
	err  error
	// transient says that another attempt may end differently.
	transient bool
	// connected says that the request may have left this process.
	connected  bool
	retryAfter time.Duration
}

func (c *Client) attempt(ctx context.Context, r *request) answer {
	ctx, cancel := context.WithTimeout(ctx, c.timeout+r.wait)
	defer cancel()
	// A transport that traces nothing leaves both unset, and its requests count as sent.
	var dialed, connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { dialed.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})
	out, err := http.NewRequestWithContext(ctx, r.method, c.base+r.path, bytes.NewReader(r.body))
	if err != nil {
		return answer{err: err}
	}
	if out.URL.Scheme != "http" && out.URL.Scheme != "https" {
		return answer{err: errors.New("the address of Stockade must begin with http:// or https://")}
	}
	key := strings.TrimSpace(r.key)
	if strings.ContainsFunc(key+c.authorization, unicode.IsControl) {
		return answer{err: errors.New("an API key or an idempotency key cannot have control characters")}
	}
	out.GetBody = nil // or the transport would repeat a keyed request itself, and hide the straggler
	out.Header.Set("Authorization", c.authorization)
	if r.body != nil {
		out.Header.Set("Content-Type", "application/json")
	}
	if r.key != "" {
		out.Header.Set("Idempotency-Key", key)
	}
	if r.ifMatch != "" {
		out.Header.Set("If-Match", r.ifMatch)
	}
	response, err := c.http.Do(out)
	if err != nil {
		return answer{err: err, transient: true, connected: connected.Load() || !dialed.Load()}
	}
	defer response.Body.Close()
	return readAnswer(response)
}

func readAnswer(response *http.Response) answer {
	a := answer{connected: true}
	if a.body, a.err = io.ReadAll(response.Body); a.err != nil {
		a.transient = true
		return a
	}
	status := response.StatusCode
	if status < http.StatusMultipleChoices {
		return a
	}
	a.transient = status >= http.StatusInternalServerError || status == http.StatusTooManyRequests
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31); err == nil {
		a.retryAfter = time.Duration(seconds) * time.Second
	}
	problem := new(wire.Problem)
	if a.err = problem; json.Unmarshal(a.body, problem) != nil || problem.Code == "" {
		a.err = fmt.Errorf("something other than Stockade answered %s: %.200q", response.Status, a.body)
	}
	return a
}

// send repeats a request until it has an answer that stands, as far as that is safe.
func (c *Client) send(ctx context.Context, r *request) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	reached := false
	for n := 1; ; n++ {
		a := c.attempt(ctx, r)
		if !a.transient {
			return a.body, a.err
		}
		reached = reached || a.connected
		r.straggling = r.straggling || a.connected && Code(a.err) != wire.Busy
		if r.kind == unrepeatable && r.straggling || !c.pause(ctx, n, a.retryAfter) {
			err := a.err
			if ctx.Err() != nil && !errors.Is(err, ctx.Err()) {
				err = errors.Join(ctx.Err(), err)
			}
			if reached && r.kind != reads {
				err = &UnknownError{Key: r.key, Err: err}
			}
			return nil, err
		}
	}
}

// pause waits after the nth attempt, and reports whether there is to be another. The jitter comes on
// top of Retry-After, because everyone whom a full queue turned away was told the same time.
func (c *Client) pause(ctx context.Context, n int, retryAfter time.Duration) bool {
	if n >= c.attempts || retryAfter > longestRetryAfter {
		return false
	}
	backoff := min(firstPause<<min(n-1, 16), longestPause)
	select {
	case <-ctx.Done():
		return false
	case <-time.After(retryAfter + backoff/2 + mathrand.N(backoff/2)):
		return true
	}
}
