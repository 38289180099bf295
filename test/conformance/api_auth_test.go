package conformance

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server"
)

var (
	scopes         = []auth.Scope{auth.Read, auth.Checkout, auth.Admin}
	checkoutRoutes = regexp.MustCompile(`^/v1/(orders|idempotency-keys/|coupons/.*/claims|products/.*/likes/)`)
	pathParameters = regexp.MustCompile(`\{\w+\}`)
)

// scopeOf says what a route needs without looking at the router, so a new route is admin's until it is named here.
func scopeOf(method, path string) auth.Scope {
	switch {
	case strings.HasPrefix(path, "/v1/webhooks"):
		return auth.Admin
	case method == "GET", path == "/v1/orders/quote":
		return auth.Read
	case checkoutRoutes.MatchString(path):
		return auth.Checkout
	}
	return auth.Admin
}

func createKey(t *testing.T, database *db.DB, scope auth.Scope) (id, secret string) {
	t.Helper()
	id, secret, err := auth.Create(t.Context(), database, "", scope)
	if err != nil {
		t.Fatal(err)
	}
	return id, secret
}

func TestAPIKeys(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		instance, c := serve(t, server.Config{DB: location})
		t.Run("scopes", func(t *testing.T) { everyRouteChecksItsScope(t, c.For(t, ""), instance.DB) })
		t.Run("header", func(t *testing.T) { authorizationHeader(c.For(t, "")) })
		t.Run("shared idempotency", func(t *testing.T) { keysShareIdempotency(t, c.For(t, "shared-"), instance.DB) })
		t.Run("revocation", func(t *testing.T) { revocation(t, c.For(t, ""), dbtest.Open(t, location)) })
	})
}

func everyRouteChecksItsScope(t *testing.T, c *client, database *db.DB) {
	secrets := make([]string, len(scopes))
	for i, scope := range scopes {
		_, secrets[i] = createKey(t, database, scope)
	}
	for path, item := range readDocument(c).Paths.Map() {
		for method := range item.Operations() {
			request := method + " " + pathParameters.ReplaceAllString(path, "x")
			anonymous := c.With("Authorization", "").Do(request, "")
			if slices.Contains([]string{"/healthz", "/readyz", "/openapi.json"}, path) {
				anonymous.Is(200)
				continue
			}
			anonymous.Refused(401, "unauthorized")
			for i, secret := range secrets {
				if a := c.As(secret).Do(request, ""); i < slices.Index(scopes, scopeOf(method, path)) {
					a.Refused(403, "forbidden")
				} else if a.Status == 401 || a.Status == 403 || a.Status >= 500 {
					t.Errorf("with the scope %s, %s", scopes[i], a)
				}
			}
		}
	}
}

func authorizationHeader(c *client) {
	for _, header := range []string{"", "Bearer", "Bearer wrong", "Basic " + apitest.AdminKey, apitest.AdminKey, "Bearer " + strings.ToUpper(apitest.AdminKey)} {
		if a := c.With("Authorization", header).Get("/v1/skus").Refused(401, "unauthorized"); a.Header.Get("WWW-Authenticate") != "Bearer" {
			c.Errorf("%s, without WWW-Authenticate", a)
		}
	}
	c.With("Authorization", "bearer  "+apitest.AdminKey).Get("/v1/skus").Is(200)
	c.With("Authorization", "").Get("/v1/no-such-route").Refused(401, "unauthorized")
}

func keysShareIdempotency(t *testing.T, c *client, database *db.DB) {
	id, secret := createKey(t, database, auth.Checkout)
	c.Stock("$a", 5, `{"price": 100}`)
	c.Credit("$m", 10)
	order := c.As(secret).Keyed("$key").Buy("$m", "$a", 1, `"points": 10`).ID()
	c.Keyed("$key").Buy("$m", "$a", 1, `"points": 10`).Has(`{"id": %q}`, order)
	c.Get("/v1/members/$m/points/entries?limit=1").Has(`{"items": [{"api_key": %q}]}`, id)
}

// revocation goes by when each request was sent, so a slow machine cannot fail it.
func revocation(t *testing.T, c *client, database *db.DB) {
	id, secret := createKey(t, database, auth.Read)
	c.As(secret).Get("/v1/skus").Is(200)
	if _, err := auth.Revoke(t.Context(), database, id); err != nil {
		t.Fatal(err)
	}
	for revoked := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		late := time.Since(revoked) > 5*time.Second
		if a := c.As(secret).Get("/v1/skus"); a.Status != 200 || late {
			a.Refused(401, "unauthorized")
			return
		}
	}
}
