package upgrade_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server/binary"
	"github.com/stockade/stockade/wire"
)

// serveThawed starts this build on the frozen shop. The deliveries that the shop owes go to receive.
func serveThawed(t *testing.T, raw rawDatabase, location string, receive http.HandlerFunc) *apitest.Client {
	receiver := httptest.NewServer(receive)
	t.Cleanup(receiver.Close)
	raw.exec("update webhooks set url = '" + receiver.URL + "'")
	server := binary.Serve(t, location, "--webhook-allow", "127.0.0.1/32", "--event-retention", "876000h", "--log-level", "warn")
	t.Cleanup(func() { audittest.Check(t, location) })
	return apitest.New(t, server.URL)
}

func accept(http.ResponseWriter, *http.Request) {}

func TestTheFrozenShopGivesTheReleasedAnswers(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		raw, shop := thaw(t, location)
		c := serveThawed(t, raw, location, accept)
		for _, e := range shop.Exchanges {
			answer := e.send(c).Is(e.Status)
			if answer.Replayed() != e.Replayed || e.ETag != "" && answer.Header.Get("ETag") != e.ETag {
				t.Errorf("%s %s has the headers %v, want replayed %t and the ETag %s", e.Request, e.Key, answer.Header, e.Replayed, e.ETag)
			}
			var want any
			must(t, json.Unmarshal(e.Answer, &want))
			compare(t, e.Request+" "+e.Key+": ", apitest.Decode[any](answer), want)
		}
	})
}

// compare allows new fields. A problem's detail is for people, and a cursor is tried by the next request.
func compare(t *testing.T, path string, got, want any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for name, field := range want {
			if _, has := object[name]; !has {
				t.Errorf("%s.%s is missing", path, name)
			} else if name != "detail" && (name != "next_cursor" || field == nil || object[name] == nil) {
				compare(t, path+"."+name, object[name], field)
			}
		}
	case []any:
		list, _ := got.([]any)
		if len(list) != len(want) {
			t.Errorf("%s has %d items, want %d: %.500s", path, len(list), len(want), fmt.Sprint(got))
			return
		}
		for i := range want {
			compare(t, fmt.Sprintf("%s[%d]", path, i), list[i], want[i])
		}
	default:
		if got != want {
			t.Errorf("%s is %v, want %v", path, got, want)
		}
	}
}

func TestTheFrozenShopGoesOn(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		raw, shop := thaw(t, location)
		raw.exec("update sagas set deadline = 1 where idempotency_key = 'saga-abandoned'")
		raw.exec("update orders set expires_at = 1 where member_id = 'anna' and status = 'held'")
		published := raw.number("select published_seq from nats_relay")
		verifier, err := standardwebhooks.NewWebhook(shop.Secrets["webhook"])
		must(t, err)
		var delivered sync.Map
		c := serveThawed(t, raw, location, func(_ http.ResponseWriter, r *http.Request) {
			var event struct{ Data struct{ Reason string } }
			if body, _ := io.ReadAll(r.Body); verifier.Verify(body, r.Header) == nil && json.Unmarshal(body, &event) == nil {
				delivered.Store(event.Data.Reason, true)
			}
		})

		for name, part := range map[string]func(*apitest.Client, frozen){
			"holds": holdsGoOn, "sagas": sagasEnd, "limits": limitsBind, "claims": claimsAreUsed, "access": accessIsKept,
		} {
			t.Run(name, func(t *testing.T) { part(c.For(t, ""), shop) })
		}
		t.Run("imports", func(t *testing.T) { importsAreRemembered(c.For(t, ""), location) })
		for _, reason := range []string{"retried", "pending"} {
			await(t, "the delivery of the event that was "+reason, func() bool { _, found := delivered.Load(reason); return found })
		}
		if now := raw.number("select published_seq from nats_relay"); now != published || now == 0 {
			t.Errorf("NATS has been sent the events up to %d, want %d", now, published)
		}
	})
}

func holdsGoOn(c *apitest.Client, shop frozen) {
	c.Act(shop.Orders["held"], "confirm").Is(200).Has(`{"status": "confirmed", "amount_due": 1600}`)
	c.WantPoints("Zoë", 1200-1000+228-100, 0) // opening balance, order, refund, hold
	c.Await("/v1/orders/"+shop.Orders["extended"], `{"status": "expired"}`)
	c.Do("POST /v1/orders/"+shop.Orders["expired"]+"/confirm", `{"reacquire": true}`).Is(200).Has(`{"status": "confirmed"}`)
	c.Refund(shop.Orders["full"], 1, 1, true).Is(201)
	c.Refund(shop.Orders["full"], 1, 1, true).Refused(409, "refund_exceeds_order")
}

func sagasEnd(c *apitest.Client, _ frozen) {
	c.Await("/v1/skus/saga-b", `{"available": 9, "held": 1}`)
	c.Keyed("saga-retried").Order(sagaOrders["saga-retried"]).Is(201)
	c.WantStock("saga-a", 1, 0, 2)
	c.WantStock("saga-b", 9, 0, 1)
}

func limitsBind(c *apitest.Client, shop frozen) {
	for sku, undo := range map[string]string{"drop": "drop-held", "sneaker-42": "sneaker-41"} {
		c.Buy("fan", sku, 1).Refused(409, "purchase_limit")
		c.Act(shop.Orders[undo], "cancel").Is(200)
		c.Buy("fan", sku, 1).Is(201)
		c.Buy("fan", sku, 1).Refused(409, "purchase_limit")
	}
	c.Refund(shop.Orders["backdated"], 1, 1, true).Is(201)
	c.Buy("fan", "backdated", 2).Refused(409, "purchase_limit")
	c.Buy("fan", "backdated", 1).Is(201)
	c.Buy("other", "boot-41", 2).Is(201)
	c.Buy("other", "boot-41", 1).Refused(409, "purchase_limit")
}

func claimsAreUsed(c *apitest.Client, _ frozen) {
	for code, discount := range map[string]int{"WELCOME": 300, "DATED": 100, "KIŞ20": 200, "kış20": 20} {
		c.Buy("Zoë", "tee", 1, `"coupon": "`+code+`"`).Is(201).Has(`{"discount": %d}`, discount)
		c.Buy("Zoë", "tee", 1, `"coupon": "`+code+`"`).Refused(409, "coupon_not_held")
	}
	c.Buy("anna", "tee", 1, `"coupon": "TYPED"`).Is(201) // her first claim was withdrawn
}

func accessIsKept(c *apitest.Client, shop frozen) {
	c.As(shop.Secrets["checkout"]).Buy("m", "pin", 1).Is(201)
	c.As(shop.Secrets["read"]).Buy("m", "pin", 1).Refused(403, "forbidden")
	c.As(shop.Secrets["revoked"]).Get("/v1/skus/pin").Refused(401, "unauthorized")
	browser := c.With("Authorization", "")
	browser.Get("/console").Is(http.StatusSeeOther)
	browser.With("Cookie", shop.Secrets["cookie"]).Get("/console").Is(200)
}

func importsAreRemembered(c *apitest.Client, location string) {
	before := apitest.Decode[wire.SKU](c.Get("/v1/skus/tee"))
	again := func(text string, args ...string) binary.Output {
		file := filepath.Join(c.TempDir(), "again.csv")
		must(c, os.WriteFile(file, []byte(text), 0o600))
		return binary.Run(c, append(append([]string{"import"}, args...), file, "--db", location)...)
	}
	if output := again(balancesCSV, "points"); output.Status != 0 {
		c.Errorf("the same balances gave %+v", output)
	}
	if output := again(strings.Replace(balancesCSV, "700", "701", 1), "points"); output.Status == 0 {
		c.Errorf("another balance gave %+v", output)
	}
	if output := again(deliveryCSV, "catalog", "--stock", "add"); output.Status > 1 {
		c.Errorf("the same delivery gave %+v", output)
	}
	c.WantPoints("imported", 700, 0)
	c.WantStock("tee", before.Available, before.Held, before.Sold)
}

func TestSchema2FillsItsColumns(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		raw, _ := thaw(t, location)
		upgrade(t, location, current(t))
		since := raw.number("select finished_at from migration_steps where step = 200") << 11
		if last := raw.number("select max(id) from orders"); since <= last || since>>11 > time.Now().UnixMicro() {
			t.Errorf("the migration's time is %d as an id, and the last order is %d", since, last)
		}
		const whenSet = "limit_tightened_at - (limit_set_at + 1) * 2048"
		for query, want := range map[string]int64{
			"limit_counting_from from skus where sku = 'drop'":                   since,
			whenSet + " from skus where sku = 'drop'":                            0,
			"limit_tightened_at from skus where sku = 'lowered'":                 since,
			"limit_counting_from + limit_tightened_at from skus where sku='tee'": 0,
			"limit_counting_from from products where id = 'sneakers'":            since,
			whenSet + " from products where id = 'sneakers'":                     0,
			"limit_tightened_at from products where id = 'boots'":                since,
			"limit_tightened_at from coupons where code = 'WELCOME'":             since,
			"limit_tightened_at from coupons where code = 'DATED'":               0,
			"usable_until - ends_at from claims where code = 'DATED'":            0,
			"max(usable_until) from claims where code = 'WELCOME'":               math.MaxInt64,
			"max(usable_until) from claims where order_id <> 0":                  0,
			"reserved from skus where sku = 'saga-a'":                            3,
			"reserved from skus where sku = 'saga-b'":                            5,
			"sum(reserved) from skus":                                            8,
			"count(*) from purchase_counts":                                      0,
		} {
			if got := raw.number("select " + query); got != want {
				t.Errorf("%s is %d, want %d", query, got, want)
			}
		}
	})
}
