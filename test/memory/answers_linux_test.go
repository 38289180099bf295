package memory

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/wire"
)

func TestPagesThatNobodyReads(t *testing.T) {
	t.Parallel()
	for name, fields := range map[string]string{"many lines": manyLines, "much metadata": muchMetadata} {
		t.Run(name, func(t *testing.T) {
			const orders = 20
			s := open(t)
			id, reader := s.place(orders, fields), s.key("read")
			session, _, _ := strings.Cut(s.With("Content-Type", "application/x-www-form-urlencoded").
				Do("POST /console/sign-in", "key="+reader).Is(http.StatusSeeOther).Header.Get("Set-Cookie"), ";")
			for _, path := range []string{"/v1/orders?limit=1000", "/v1/events?limit=1000", "/v1/orders/" + id} {
				s.abandon(60, same(head("GET "+path, reader, 0)))
			}
			s.abandon(60, same("GET /console/order?id="+id+" HTTP/1.1\r\nHost: shop\r\nCookie: "+session+"\r\n\r\n"))
			s.sells()

			if listed := apitest.All[wire.Order](s.Client, "/v1/orders?limit=1000"); len(listed) != orders+10 {
				t.Errorf("another key lists %d orders, want %d", len(listed), orders+10)
			}
			s.As(reader).Get("/v1/orders/" + id).Is(200)
		})
	}
}

func TestRepeatsThatNobodyReads(t *testing.T) {
	s := open(t)
	order := "{" + muchMetadata + "}"
	id := s.Keyed("same").Order(order).ID()
	s.abandon(300, same(request("POST /v1/orders/"+id+"/confirm", "")))
	s.abandon(150, same(request("POST /v1/idempotency-keys/same/void", "")))
	s.abandon(100, same(request("POST /v1/orders", order)))
	s.sells()
}

func TestBulkAnswersThatNobodyReads(t *testing.T) {
	s := open(t)
	s.abandon(10, func(int) string { return request("POST /v1/orders/bulk", bulk(75, manyLines)) })
	s.sells()
	answer := s.As(s.key("checkout")).Do("POST /v1/orders/bulk", bulk(40, manyLines)).Is(200)
	if results := apitest.Decode[wire.BulkResponse](answer).Results; len(results) != 40 || len(results[39].Order.Lines) != 2000 {
		t.Errorf("another key's bulk call: %s", answer)
	}
}

func TestManyLargeOrdersChangeAtOnce(t *testing.T) {
	s := open(t)
	body := "{" + muchMetadata + `,"hold_seconds":600}`
	holds := apitest.Together(40, func(int) *apitest.Answer { return s.Order(body) })
	s.abandon(len(holds), func(i int) string { return request("POST /v1/orders/"+holds[i].ID()+"/confirm", "") })
	s.sells()
	s.Await("/v1/orders?status=held&limit=1", `{"items": []}`)
}

func TestAnAnswerTooLongToGatherArrivesWhole(t *testing.T) {
	s := open(t)
	s.Stock("a", 0, `{"price": 1, "unlimited": true, "name": %q}`, strings.Repeat("𠮷", wire.MaxTextChars))
	answer := s.Do("POST /v1/orders/bulk", bulk(10, `"member":"m","lines":[`+repeated(`{"sku":"a","quantity":1}`, 2000)+`]`)).Is(200)
	if results := apitest.Decode[wire.BulkResponse](answer).Results; len(results) != 10 || len(results[9].Order.Lines) != 2000 {
		t.Error(answer)
	}
}
