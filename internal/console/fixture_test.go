package console_test

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/internal/server/servertest"
	"github.com/stockade/stockade/wire"
)

func TestMain(m *testing.M) { daemon.Main(m) }

const patience = 90 * time.Second

// must is for the steps that only set a test up.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eventually(tb testing.TB, what string, happened func() bool) {
	tb.Helper()
	for start := time.Now(); !happened(); time.Sleep(25 * time.Millisecond) {
		if time.Since(start) > patience {
			tb.Fatalf("gave up waiting for %s", what)
		}
	}
}

// testShop is an instance with a client of its API.
type testShop struct {
	*servertest.Instance
	tb  testing.TB
	api *client.Client
}

func openShop(tb testing.TB, config server.Config) *testShop {
	tb.Helper()
	if config.DB == "" {
		config.DB = dbtest.New(tb, db.SQLite)
	}
	instance := servertest.Start(tb, config)
	s := &testShop{instance, tb, client.New(instance.URL, apitest.AdminKey)}
	tb.Cleanup(s.api.Close)
	return s
}

// sell makes a SKU that costs 1250.
func (s *testShop) sell(sku, name string, units int64) {
	must(s.api.PutSKU(s.tb.Context(), sku, wire.SKUFields{Name: wire.Set(name), Price: wire.Set[int64](1250)}))
	must(s.api.AdjustStock(s.tb.Context(), "", sku, wire.StockAdjustment{Delta: &units, Reason: name}))
}

func (s *testShop) order(request wire.OrderRequest, sku string, units int64) wire.Order {
	request.Lines = append(request.Lines, wire.Item(sku, units))
	return must(s.api.PlaceOrder(s.tb.Context(), "", request))
}

func (s *testShop) wantAvailable(sku string, want int64) {
	s.tb.Helper()
	if got := must(s.api.SKU(s.tb.Context(), sku)).Available; got != want {
		s.tb.Errorf("%q has %d available, want %d", sku, got, want)
	}
}

func (s *testShop) newKey(scope auth.Scope) string {
	_, secret, err := auth.Create(s.tb.Context(), s.DB, "", scope)
	return must(secret, err)
}

// visitor is a browser without scripts.
type visitor struct {
	tb     testing.TB
	base   string
	client *http.Client
	header http.Header
}

func (s *testShop) stranger() *visitor {
	v := &visitor{s.tb, s.URL, &http.Client{Jar: must(cookiejar.New(nil)), Transport: &http.Transport{}}, http.Header{}}
	s.tb.Cleanup(v.client.CloseIdleConnections)
	return v
}

func (s *testShop) signIn(key string) *visitor {
	s.tb.Helper()
	v := s.stranger()
	v.post("/console/sign-in", url.Values{"key": {key}}).want(http.StatusOK, "Hottest SKUs")
	return v
}

func (s *testShop) admin() *visitor { return s.signIn(apitest.AdminKey) }

// screen is where a request ended, after its redirects.
type screen struct {
	*http.Response
	visitor *visitor
	markup  string
}

func (v *visitor) send(method, path string, form url.Values) screen {
	request := must(http.NewRequestWithContext(v.tb.Context(), method, v.base+path, strings.NewReader(form.Encode())))
	request.Header = v.header.Clone()
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := v.client.Do(request)
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	return screen{response, v, string(must(io.ReadAll(response.Body)))}
}

func (v *visitor) get(path string) screen { return v.send(http.MethodGet, path, nil) }

func (v *visitor) post(path string, form url.Values) screen {
	return v.send(http.MethodPost, path, form)
}

var (
	tags        = regexp.MustCompile(`<[^>]*>`)
	hiddenField = regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`)
	nextLink    = regexp.MustCompile(`rel="next" href="([^"]*)"`)
)

// text returns the page's words, with one space for each tag or run of them.
func (s screen) text() string {
	return html.UnescapeString(strings.Join(strings.Fields(tags.ReplaceAllString(s.markup, " ")), " "))
}

func (s screen) shows(text string) bool { return strings.Contains(s.text(), text) }

func (s screen) want(status int, texts ...string) screen {
	s.visitor.tb.Helper()
	if s.StatusCode != status {
		s.visitor.tb.Errorf("%s answered %d, want %d: %s", s.Request.URL, s.StatusCode, status, s.text())
	}
	for _, text := range texts {
		if !s.shows(text) {
			s.visitor.tb.Errorf("%s does not show %q: %s", s.Request.URL, text, s.text())
		}
	}
	return s
}

// form returns the address and the hidden fields of an action's form, or "" if the page has none.
func (s screen) form(action string) (path string, fields url.Values) {
	match := regexp.MustCompile(`(?s)action="(/console/\w+/` + action + `[^"]*)"(.*?)</form>`).FindStringSubmatch(s.markup)
	if match == nil {
		return "", nil
	}
	fields = url.Values{}
	for _, field := range hiddenField.FindAllStringSubmatch(match[2], -1) {
		fields.Set(field[1], html.UnescapeString(field[2]))
	}
	return html.UnescapeString(match[1]), fields
}

// submit sends an action's form, with what was typed given as a query.
func (s screen) submit(action, typed string) screen {
	s.visitor.tb.Helper()
	path, fields := s.form(action)
	if path == "" {
		s.visitor.tb.Fatalf("%s has no form to %s: %s", s.Request.URL, action, s.text())
	}
	return s.visitor.post(path, must(url.ParseQuery(fields.Encode()+"&"+typed)))
}

func about(kind, id string) string { return "/console/" + kind + "?id=" + url.QueryEscape(id) }
