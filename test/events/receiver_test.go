package events_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/stockade/stockade/wire"
)

// post is a request that a receiver got.
type post struct {
	wire.Event
	*http.Request
	body []byte
	at   time.Time
}

func (p post) verify(tb testing.TB, secret string) error {
	verifier, err := standardwebhooks.NewWebhook(secret)
	must(tb, err)
	return verifier.Verify(p.body, p.Header)
}

// receiver is a webhook receiver on loopback.
type receiver struct {
	*httptest.Server
	tb    testing.TB
	mu    sync.Mutex
	posts []post
}

// listen starts a receiver. Without an answer of its own it accepts everything.
func listen(tb testing.TB, answer func(http.ResponseWriter, post)) *receiver {
	r := &receiver{tb: tb}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return
		}
		p := post{Request: request, body: body, at: time.Now()}
		if err := json.Unmarshal(body, &p.Event); err != nil {
			tb.Error(err)
		}
		r.mu.Lock()
		r.posts = append(r.posts, p)
		r.mu.Unlock()
		if answer != nil {
			answer(w, p)
		}
	}))
	tb.Cleanup(func() {
		r.Listener.Close()
		r.CloseClientConnections()
		r.Close()
	})
	return r
}

// hang answers only once the sender has gone.
func hang(_ http.ResponseWriter, p post) { <-p.Context().Done() }

func (r *receiver) got() []post {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.posts)
}

func (r *receiver) await(n int) []post {
	r.tb.Helper()
	eventually(r.tb, fmt.Sprint("the receiver has ", n, " requests"), func() bool { return len(r.got()) >= n })
	return r.got()
}

func distinct(posts []post) int {
	seqs := map[int64]bool{}
	for _, p := range posts {
		seqs[p.Seq] = true
	}
	return len(seqs)
}

func (s shop) webhook(url string, types ...wire.EventType) wire.Webhook {
	s.Helper()
	body, err := json.Marshal(wire.WebhookRequest{URL: url, Types: types})
	must(s, err)
	return call[wire.Webhook](s, http.StatusCreated, http.MethodPost, "/v1/webhooks", string(body))
}

func (s shop) hook(hook wire.Webhook) wire.Webhook {
	s.Helper()
	return get[wire.Webhook](s, "/v1/webhooks/"+hook.ID)
}

func (s shop) deliveries(hook wire.Webhook, query string) wire.Page[wire.Delivery] {
	s.Helper()
	return get[wire.Page[wire.Delivery]](s, "/v1/webhooks/"+hook.ID+"/deliveries?"+query)
}

func (s shop) awaitFailure(hook wire.Webhook) wire.Delivery {
	s.Helper()
	var page wire.Page[wire.Delivery]
	eventually(s, "a delivery has failed", func() bool {
		page = s.deliveries(hook, "")
		return len(page.Items) > 0
	})
	return page.Items[0]
}

func (s shop) replay(hook wire.Webhook, body string) int64 {
	s.Helper()
	return call[wire.ReplayResult](s, http.StatusOK, http.MethodPost, "/v1/webhooks/"+hook.ID+"/replay", body).Replayed
}

// awaitSettled waits until no webhook is owed anything.
func (s shop) awaitSettled() {
	s.Helper()
	_, err := s.Feed.Number(s.Context())
	must(s, err)
	eventually(s, "nothing is owed", func() bool {
		return s.count(`select (select count(*) from deliveries) +
			(select count(*) from webhooks where taken_seq < (select last_seq from feed_ends))`) == 0
	})
}
