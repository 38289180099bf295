package memory

import (
	"bufio"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/wire"
)

func TestLargeHeads(t *testing.T) {
	s := open(t)
	var tiny strings.Builder
	for i := 0; tiny.Len() < 930_000; i++ {
		fmt.Fprintf(&tiny, "%x:\r\n", i)
	}
	const start = "GET /healthz HTTP/1.1\r\nHost: shop\r\n"
	conns := s.abandon(50, same(start+tiny.String()))
	s.abandon(600, same(start+"Long: "+strings.Repeat("x", 930_000)))
	s.sells()
	answer, err := http.ReadResponse(bufio.NewReader(conns[0]), nil)
	if err != nil || answer.StatusCode != http.StatusRequestHeaderFieldsTooLarge {
		t.Fatalf("the answer is %v, and the error %v", answer, err)
	}
	answer.Body.Close()
}

func TestALongQueryAndABodyOfManyLinesAreAnswered(t *testing.T) {
	s := open(t)
	s.Get("/v1/skus?sku=tee" + strings.Repeat("&sku="+strings.Repeat("x", 128), 1999)).Has(`{"items": [{"sku": "tee"}]}`)
	for range 2 {
		s.Order(strings.Repeat("\n", 20_000) + "{" + manyLines + "}").Is(201)
	}
}

func TestIdleConnectionsGiveWay(t *testing.T) {
	s := open(t, "--max-clients", "20")
	s.Disconnect()
	s.abandon(10, same(""))
	s.abandon(10, same("GET /healthz HTTP/1.1\r\n"))
	s.abandon(10, same(head("POST /v1/orders", adminKey, 100)+"{"))
	s.Once().Buy("m", "tee", 1).Is(201)
	s.WantOutcomes(apitest.Together(40, func(int) *apitest.Answer { return s.Once().Buy("m", "tee", 1) }), apitest.Outcomes{"201": 40})
}

func TestBodiesThatDecodeToFarMore(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ body, field string }{
		"empty lines":    {bulk(1000, `"member":"m","lines":[`+repeated("{}", 1000)+`]`), "lines[0].sku"},
		"too many lines": {bulk(600, `"member":"m","lines":[`+repeated("{}", 2001)+`]`), "lines"},
		"short lines":    {bulk(300, `"member":"m","lines":[`+repeated(`{"sku":"a"}`, 1000)+`]`), "lines[0].quantity"},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			apitest.Together(11, func(i int) *apitest.Answer {
				if i == 0 {
					return s.Once().Buy("m", "tee", 1).Is(201)
				}
				answer := s.Do("POST /v1/orders/bulk", c.body).Is(200)
				if results := apitest.Decode[wire.BulkResponse](answer).Results; len(results) == 0 || results[0].Problem.Field != c.field {
					t.Errorf("%s\nwant a problem with %s", answer, c.field)
				}
				return answer
			})
		})
	}
}

func TestUnfinishedUploadsShutNobodyOut(t *testing.T) {
	s := open(t)
	reader, most := s.key("read"), strings.Repeat(" ", wire.MaxBodyBytes-1)
	s.abandon(150, same(head("POST /v1/orders/quote", reader, wire.MaxBodyBytes)+most))
	s.abandon(300, same(head("POST /console/sign-in", "", 250_000)+most[:249_999]))
	s.sells()
	s.Once().Order("{" + muchMetadata + "}").Is(201)
	s.As(reader).Do("POST /v1/orders/quote", "{"+muchMetadata+"}").Is(200)
}

func TestUnfinishedRequestsDoNotHoldUpAShutdown(t *testing.T) {
	s := open(t)
	id := s.place(1, muchMetadata)
	for _, text := range []string{
		head("POST /v1/orders", "", 100) + "{", head("POST /v1/orders", adminKey, 100) + "{", head("POST /v1/orders", adminKey, 1<<20) + "{",
		head("GET /healthz", "", 100), head("POST /console/sign-in", "", 100), "GET /hea", strings.Repeat(request("GET /v1/orders/"+id, ""), 5),
	} {
		s.abandon(1, same(text))
	}
	s.sells()
	s.stops()
}

// Sorting these fields would take seconds, so their depth is checked first.
func TestDeepNestingIsRefused(t *testing.T) {
	s := open(t)
	deep := strings.Repeat(`{"b":1,"a":`, 9000) + `"` + strings.Repeat("x", 4_000_000) + `"` + strings.Repeat("}", 9000)
	fields := `"member":"m","lines":[` + line + `],"metadata":` + deep
	s.Order("{" + fields + "}").Invalid("metadata").Has(`{"limit": 64}`)
	s.Do("PUT /v1/members/m", `{"attributes":`+deep+"}").Invalid("attributes").Has(`{"limit": 64}`)
	s.Do("POST /v1/orders/bulk", bulk(1, fields)).Is(200).Has(`{"results": [{"problem": {"field": "metadata", "limit": 64}}]}`)
	wide := `{"list": [` + repeated(`{"a": {}}`, 5000) + `]}`
	s.Do("PUT /v1/members/m", `{"attributes":`+wide+"}").Is(201).Has(`{"attributes":` + wide + "}")
}
