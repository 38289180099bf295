package events_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/wire"
)

func TestWebhookGetsTheFeedSignedFromItsCreationOn(t *testing.T) {
	eachDatabase(t, func(t *testing.T, location string) {
		s, all, held := open(t, location).stock("tee"), listen(t, nil), listen(t, nil)
		s.order()
		hook, other := s.webhook(all.URL), s.webhook(held.URL, wire.EventOrderHeld)
		s.orders(100)
		hold := s.order(`"hold_seconds": 600`)
		s.awaitSettled()

		feed := s.events(0, 1000)
		equal(t, "requests", len(all.got()), 101)
		equal(t, "events", distinct(all.got()), 101)
		for _, p := range all.got() {
			must(t, p.verify(t, hook.Secret))
			if p.verify(t, other.Secret) == nil {
				t.Fatal("another webhook's secret verifies it")
			}
			equal(t, "webhook-id", p.Header.Get("Webhook-Id"), feed[p.Seq-1].ID)
			equal(t, "data", string(p.Data), string(feed[p.Seq-1].Data))
		}
		equal(t, "requests of one type", len(held.got()), 1)
		equal(t, "order", orderIn(t, held.got()[0].Event).ID, hold.ID)
	})
}

func TestWebhooksAreListedWithoutSecretsAndDeleted(t *testing.T) {
	eachDatabase(t, func(t *testing.T, location string) {
		s, kept, dropped := open(t, location).stock("tee"), listen(t, nil), listen(t, nil)
		first, second := s.webhook(strings.Replace(kept.URL, "//", "//shop:hunter2@", 1)), s.webhook(dropped.URL)
		page := get[wire.Page[wire.Webhook]](s, "/v1/webhooks?limit=1")
		equal(t, "first", page.Items[0].ID, first.ID)
		if shown := page.Items[0]; shown.Secret != "" || strings.Contains(shown.URL+first.URL, "hunter2") {
			t.Errorf("a secret shows in %+v", shown)
		}
		page = get[wire.Page[wire.Webhook]](s, "/v1/webhooks?limit=1&cursor="+*page.NextCursor)
		equal(t, "second", page.Items[0].ID, second.ID)
		equal(t, "cursor of the last page", page.NextCursor, nil)

		call[wire.Webhook](s, http.StatusOK, http.MethodDelete, "/v1/webhooks/"+second.ID, "")
		s.refused(wire.NotFound, http.MethodGet, "/v1/webhooks/"+second.ID, "")
		s.order()
		s.awaitSettled()
		_, password, _ := kept.got()[0].BasicAuth()
		equal(t, "password", password, "hunter2")
		equal(t, "requests after deleting", len(dropped.got()), 0)
	})
}

func TestCreatingAWebhookTakesAnIdempotencyKey(t *testing.T) {
	s, url := open(t, sqlite(t)), listen(t, nil).URL
	create := func(key string) wire.Webhook {
		return call[wire.Webhook](s, http.StatusCreated, http.MethodPost, "/v1/webhooks", `{"url": "`+url+`"}`, key)
	}
	first, again := create("k"), create("k")
	equal(t, "the repeat", again.ID+again.Secret, first.ID+first.Secret)
	s.refused(wire.IdempotencyKeyReused, http.MethodPost, "/v1/webhooks", `{"url": "`+url+`/other"}`, "k")
	for range wire.MaxWebhooks - 1 {
		create("")
	}
	equal(t, "limit", *s.refused(wire.InvalidRequest, http.MethodPost, "/v1/webhooks", `{"url": "`+url+`"}`).Limit, wire.MaxWebhooks)
}

func TestWebhookRoutesRefuseBadInputAndLesserKeys(t *testing.T) {
	s, url := open(t, sqlite(t)), listen(t, nil).URL
	path := "/v1/webhooks/" + s.webhook(url).ID
	equal(t, "field", s.refused(wire.InvalidRequest, http.MethodPost, "/v1/webhooks", `{}`).Field, "url")
	equal(t, "field", s.refused(wire.InvalidRequest, http.MethodPost, "/v1/webhooks", `{"url": "`+url+`", "types": ["order.paid"]}`).Field, "types[0]")
	s.refused(wire.InvalidRequest, http.MethodGet, "/v1/webhooks?cursor=x", "")
	s.refused(wire.InvalidRequest, http.MethodGet, path+"/deliveries?status=lost", "")
	s.refused(wire.NotFound, http.MethodPost, path+"/replay", `{"seq": 7}`)
	s.refused(wire.NotFound, http.MethodPost, "/v1/webhooks/nothing/rotate", "")

	var err error
	_, s.key, err = auth.Create(t.Context(), s.DB, "till", auth.Checkout)
	must(t, err)
	s.page("")
	for _, route := range []string{
		"POST /v1/webhooks", "GET /v1/webhooks", "GET " + path, "DELETE " + path,
		"POST " + path + "/rotate", "GET " + path + "/deliveries", "POST " + path + "/replay",
	} {
		method, target, _ := strings.Cut(route, " ")
		s.refused(wire.Forbidden, method, target, "")
	}
}

func TestRotatedSecretsSignTogether(t *testing.T) {
	s, r := open(t, sqlite(t)).stock("tee"), listen(t, nil)
	hook := s.webhook(r.URL)
	secrets := map[string]bool{hook.Secret: true}
	for range 2 {
		secrets[call[wire.Webhook](s, http.StatusOK, http.MethodPost, "/v1/webhooks/"+hook.ID+"/rotate", "").Secret] = true
	}
	equal(t, "secrets", len(secrets), 3)
	s.order()
	for secret := range secrets {
		must(t, r.await(1)[0].verify(t, secret))
	}
}

func TestLoopbackIsRefusedUnlessAllowed(t *testing.T) {
	s, r := start(t, server.Config{DB: sqlite(t)}), listen(t, nil)
	for _, host := range []string{"127.0.0.1", "localhost", "[::ffff:127.0.0.1]"} {
		body := fmt.Sprintf(`{"url": %q}`, strings.Replace(r.URL, "127.0.0.1", host, 1))
		contains(t, s.refused(wire.InvalidRequest, http.MethodPost, "/v1/webhooks", body).Detail, "--webhook-allow")
	}
}

// An address that was allowed at first stands for a name that has changed its address since.
func TestTheAddressIsCheckedAtEachDial(t *testing.T) {
	location, r := sqlite(t), listen(t, nil)
	allowing := open(t, location).stock("tee")
	hook := allowing.webhook(strings.Replace(r.URL, "127.0.0.1", "localhost", 1))
	allowing.Close()

	s := start(t, server.Config{DB: location})
	s.order()
	contains(t, s.awaitFailure(hook).LastError, "--webhook-allow")
	equal(t, "requests", len(r.got()), 0)
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	s, target := open(t, sqlite(t)).stock("tee"), listen(t, nil)
	hook := s.webhook(listen(t, func(w http.ResponseWriter, p post) {
		http.Redirect(w, p.Request, target.URL, http.StatusTemporaryRedirect)
	}).URL)
	s.order()
	equal(t, "last_status", s.awaitFailure(hook).LastStatus, http.StatusTemporaryRedirect)
	equal(t, "requests to the target", len(target.got()), 0)
}
