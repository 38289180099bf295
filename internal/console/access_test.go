package console_test

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/wire"
)

const signInPage = "Sign in to Stockade"

func TestSessionWorksAtEveryInstanceUntilItOrItsKeyEnds(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		first, second := openShop(t, server.Config{DB: location}), openShop(t, server.Config{DB: location})
		for name, end := range map[string]func(v *visitor, key string){
			"revocation": func(_ *visitor, key string) { must(auth.Revoke(t.Context(), first.DB, key)) },
			"sign-out":   func(v *visitor, _ string) { v.post("/console/sign-out", nil).want(http.StatusOK, signInPage) },
			"expiry": func(*visitor, string) {
				must(0, first.DB.Write(t.Context(), func(q db.Querier) error {
					_, err := q.Exec("update browser_tokens set expires_at = expires_at - ?", auth.TokenLifetime.Microseconds())
					return err
				}))
			},
		} {
			key := first.newKey(auth.Read)
			v, copied := first.signIn(key), second.stranger()
			cookie := v.client.Jar.Cookies(must(url.Parse(first.URL + "/console")))[0]
			copied.header.Set("Cookie", cookie.String())
			copied.get("/console/skus").want(http.StatusOK, "Nothing to sell yet")
			if end(v, key); !copied.get("/console/skus").shows(signInPage) {
				t.Errorf("the cookie outlived its %s", name)
			}
		}
	})
}

func TestCookieIsGuardedAndNoSecretIsShownOrLogged(t *testing.T) {
	t.Parallel()
	var log bytes.Buffer
	s := openShop(t, server.Config{Log: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	const mistyped = apitest.AdminKey + "x"
	if refused := s.stranger().post("/console/sign-in", url.Values{"key": {mistyped}}).want(http.StatusUnauthorized, "unknown or revoked"); strings.Contains(refused.markup, mistyped) {
		t.Error("the page repeats the key")
	}
	var token string
	for _, scheme := range []string{"http", "https"} {
		v := s.stranger()
		v.header.Set("Origin", strings.Replace(s.URL, "http", scheme, 1))
		cookie := v.post("/console/sign-in", url.Values{"key": {" " + apitest.AdminKey + "\n"}}).Request.Response.Cookies()[0]
		if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Path != "/console" || cookie.Secure != (scheme == "https") || strings.Contains(cookie.Value, apitest.AdminKey) {
			t.Errorf("over %s the cookie is %s", scheme, cookie)
		}
		token = cookie.Value
	}
	// Neither a key nor a cookie is a link, and a key is not a cookie.
	s.stranger().get("/console/sign-in?link="+apitest.AdminKey).want(http.StatusUnauthorized, signInPage)
	s.stranger().get("/console/sign-in?link="+token).want(http.StatusUnauthorized, signInPage)
	v := s.stranger()
	v.header.Set("Cookie", "stockade_session="+apitest.AdminKey)
	v.get("/console").want(http.StatusOK, signInPage)

	if s.Close(); strings.Contains(log.String(), apitest.AdminKey) || strings.Contains(log.String(), token) {
		t.Errorf("the log has a secret: %s", &log)
	}
}

func TestSignInLeadsBackToOwnPagesOnly(t *testing.T) {
	t.Parallel()
	s := openShop(t, server.Config{})
	s.stranger().get("/").want(http.StatusOK, signInPage)
	asked := hiddenField.FindStringSubmatch(s.stranger().get(about("member", "a/b")).markup)[2]
	for next, want := range map[string]string{
		asked:                            about("member", "a/b"),
		"https://shop.invalid/":          "/console",
		"//shop.invalid/console/orders":  "/console/orders",
		`/console/../\shop.invalid`:      "/console",
		"/console/sign-in?link=whatever": "/console",
	} {
		v := s.stranger()
		v.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		if got := v.post("/console/sign-in", url.Values{"key": {apitest.AdminKey}, "next": {next}}).Header.Get("Location"); got != want {
			t.Errorf("next=%s led to %s, want %s", next, got, want)
		}
	}
}

func TestScopeDecidesWhatIsShownAndAllowed(t *testing.T) {
	t.Parallel()
	s := openShop(t, server.Config{})
	s.sell("tee", "Tee", 10)
	must(s.api.PutCoupon(t.Context(), "TEN", wire.CouponFields{PercentOff: wire.Set[int64](10)}))
	held := s.order(wire.OrderRequest{Member: "m-1", HoldSeconds: new(int64(3600))}, "tee", 1)
	paid := s.order(wire.OrderRequest{Member: "m-1"}, "tee", 2)
	forms := []struct {
		page, action, typed string
		scope               auth.Scope
	}{
		{about("order", held.ID), "release", "", auth.Checkout},
		{about("order", paid.ID), "refund", "units1=1", auth.Checkout},
		{about("order", paid.ID), "cancel", "", auth.Checkout},
		{about("sku", "tee"), "adjust", "how=add&units=5", auth.Admin},
		{about("sku", "tee"), "count", "on_hand=14&unshipped=0", auth.Admin},
		{about("sku", "tee"), "pause", "", auth.Admin},
		{about("sku", "tee"), "resume", "", auth.Admin},
		{about("member", "m-1"), "adjust", "how=credit&points=5", auth.Admin},
		{"/console/coupons", "create", "code=NEW&discount=5", auth.Admin},
		{about("coupon", "TEN"), "pause", "", auth.Admin},
		{about("coupon", "TEN"), "resume", "", auth.Admin},
		{"/console/audit", "run", "", auth.Admin},
	}
	visitors := map[auth.Scope]*visitor{auth.Read: s.signIn(s.newKey(auth.Read)), auth.Checkout: s.signIn(s.newKey(auth.Checkout)), auth.Admin: s.admin()}
	for _, f := range forms {
		allowed := visitors[f.scope].get(f.page)
		path, fields := allowed.form(f.action)
		s.stranger().post(path, fields).want(http.StatusOK, signInPage)
		for scope, v := range visitors {
			if shown, _ := v.get(f.page).want(http.StatusOK).form(f.action); (shown != "") != scope.Allows(f.scope) {
				t.Errorf("for a %s key, the form to %s on %s is %q", scope, f.action, f.page, shown)
			}
			if !scope.Allows(f.scope) {
				v.post(path, must(url.ParseQuery(fields.Encode()+"&"+f.typed))).want(http.StatusForbidden, "scope "+string(f.scope))
			}
		}
		allowed.submit(f.action, f.typed).want(http.StatusOK)
	}
	s.wantAvailable("tee", 14) // one unit was refunded without restock

	// A receiver's URL may be a secret.
	if visitors[auth.Checkout].get("/console/webhooks").want(http.StatusForbidden).shows("Webhooks") {
		t.Error("a checkout key's menu has the webhooks")
	}
	visitors[auth.Checkout].get(about("webhook", "any")).want(http.StatusForbidden)
	for _, action := range []string{"webhook/replay", "webhooks/create", "webhooks/delete"} {
		visitors[auth.Checkout].post("/console/"+action, nil).want(http.StatusForbidden)
	}
}

func TestFormFromAnotherOriginDoesNothing(t *testing.T) {
	t.Parallel()
	s := openShop(t, server.Config{})
	s.sell("tee", "Tee", 10)
	v := s.admin()
	page := v.get(about("sku", "tee"))
	for _, header := range []http.Header{{"Sec-Fetch-Site": {"cross-site"}}, {"Sec-Fetch-Site": {"same-site"}}, {"Origin": {"https://shop.invalid"}}, {"Origin": {"null"}}} {
		v.header = header
		page.submit("adjust", "how=add&units=5").want(http.StatusForbidden, "another site")
		v.post("/console/sign-in", url.Values{"key": {apitest.AdminKey}}).want(http.StatusForbidden)
		v.post("/console/sign-out", nil).want(http.StatusForbidden)
	}
	v.get("/console/sku/adjust?id=tee&how=add&units=5&idempotency_key=k").want(http.StatusOK, "Movements")
	s.wantAvailable("tee", 10)
}

func TestPagesAreNeverCachedOrFramedAndAssetsAreRevalidated(t *testing.T) {
	t.Parallel()
	v := openShop(t, server.Config{}).admin()
	for path, status := range map[string]int{
		"/console/": 200, "/console/sign-in": 200, "/console/nothing": 404, about("sku", "none"): 404, "/console/sku": 422,
		"/console/orders?cursor=x": 422, "/console/orders?status=lost": 422, "/console/skus?q=%00": 422, "/console/skus?q=%zz": 400,
	} {
		header := v.get(path).want(status).Header
		policy := header.Get("Content-Security-Policy")
		if header.Get("Cache-Control") != "no-store" || !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the headers %v", path, header)
		}
	}
	v.header.Set("If-None-Match", v.get("/console/assets/base.css").want(http.StatusOK).Header.Get("ETag"))
	v.get("/console/assets/base.css").want(http.StatusNotModified)
	v.get("/console/assets/..%2Ftemplates%2Flayout.html").want(http.StatusNotFound)
}
