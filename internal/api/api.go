// Package api serves the operations over HTTP. One table of routes drives the router, the checks on
// keys and parameters, and the OpenAPI document.
package api

import (
	"cmp"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/budget"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/outbox"
	"github.com/stockade/stockade/internal/webhook"
	"github.com/stockade/stockade/wire"
)

// Options is what the API serves, and with what.
type Options struct {
	Service  *ops.Service
	Feed     *outbox.Feed
	Webhooks *webhook.Registry
	Keys     *auth.Checker
	// Memory is what large requests and answers draw on.
	Memory  *budget.Pool
	Version string
	Log     *slog.Logger
	// Observe, if set, is told of each answered request. The code is "" for a success.
	Observe func(operation string, code wire.Code, took time.Duration)
}

// API is the HTTP handler.
type API struct {
	Options
	routes []route
	mux    *http.ServeMux
}

// New returns the handler of every route.
func New(opts Options) *API {
	opts.Log = cmp.Or(opts.Log, slog.Default())
	a := &API{Options: opts, mux: http.NewServeMux()}
	a.routes = slices.Concat(orderRoutes(a.Service), catalogRoutes(a.Service), stockRoutes(a.Service), memberRoutes(a.Service), couponRoutes(a.Service), a.eventRoutes(), a.healthRoutes())
	for i := range a.routes {
		r := &a.routes[i]
		a.mux.Handle(r.method+" "+r.path, a.handler(r))
	}
	a.mux.Handle("/", a.handler(&route{id: "unknown", handle: a.unknownRoute, anyQuery: true}))
	return a
}

// Mount serves another handler beside the API, which does its own checking of keys.
func (a *API) Mount(pattern string, handler http.Handler) { a.mux.Handle(pattern, handler) }

// MountForKeys serves a handler beside the API, for keys that have the scope.
func (a *API) MountForKeys(pattern, id string, scope auth.Scope, handler http.Handler) {
	a.mux.Handle(pattern, a.handler(&route{id: id, scope: scope, anyQuery: true, handle: func(c *call) error {
		handler.ServeHTTP(c.w, c.r)
		return nil
	}}))
}

func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.RawPath != "" || strings.Contains(r.URL.Path, "/.") || strings.Contains(r.URL.Path, "//") {
		shieldIdentifiers(r)
	}
	a.mux.ServeHTTP(w, r)
}

// shieldIdentifiers keeps the router from taking the identifiers ".", "..", "/" and "" for path syntax.
// It puts a space before them, which is trimmed from every identifier.
func shieldIdentifiers(r *http.Request) {
	raw := strings.Split(r.URL.EscapedPath(), "/")
	plain := make([]string, len(raw))
	for i, segment := range raw {
		plain[i] = unescape(segment)
		if plain[i] == "." || plain[i] == ".." || plain[i] == "/" || (plain[i] == "" && i > 1 && i < len(raw)-1) {
			raw[i], plain[i] = "%20"+segment, " "+plain[i]
		}
	}
	r.URL.RawPath, r.URL.Path = strings.Join(raw, "/"), strings.Join(plain, "/")
}

func (a *API) handler(route *route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		c := &call{api: a, route: route, w: w, r: r, ctx: r.Context(), unread: r.ContentLength != 0}
		c.memory = a.Memory.Lease(c.ctx, "")
		defer c.memory.Release()
		var code wire.Code
		if err := c.run(); err != nil {
			problem := ops.Explain(a.Log, err)
			if code = problem.Code; c.unread {
				c.refuseUnread(problem)
			} else {
				c.refuse(problem)
			}
		}
		if a.Observe != nil {
			a.Observe(route.id, code, time.Since(start))
		}
	}
}

func (a *API) unknownRoute(c *call) error {
	if strings.HasPrefix(c.r.URL.Path, "/v1/") {
		if err := c.authorize(auth.Read); err != nil {
			return err
		}
	}
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		if _, pattern := a.mux.Handler(&http.Request{Method: method, URL: c.r.URL}); pattern != "/" {
			allowed = append(allowed, method)
		}
	}
	if allowed == nil {
		return wire.Problemf(wire.NotFound, "There is no route %.200q. /openapi.json lists them.", c.r.URL.Path)
	}
	c.w.Header().Set("Allow", strings.Join(allowed, ", "))
	return wire.Problemf(wire.MethodNotAllowed, "This route takes %s.", strings.Join(allowed, ", "))
}
