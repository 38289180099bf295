// Package console serves the pages in which people watch and run a shop. It calls the same operations
// as the API, and every page works without a script.
package console

import (
	"cmp"
	"context"
	"html/template"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/danielgtaylor/huma/v2"

	"github.com/stockade/stockade/internal/audit"
	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/budget"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/metrics"
	"github.com/stockade/stockade/internal/money"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/webhook"
	"github.com/stockade/stockade/wire"
)

// Path is where the console is served.
const Path = "/console"

var securityHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
	"Cache-Control":                "no-store",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "same-origin",
	"X-Content-Type-Options":       "nosniff",
}

// Options is what the console shows, and with what.
type Options struct {
	DB       *db.DB
	Service  *ops.Service
	Keys     *auth.Checker
	Webhooks *webhook.Registry
	Metrics  *metrics.Metrics
	Memory   *budget.Pool
	OpenAPI  func() *huma.OpenAPI
	Log      *slog.Logger
}

// Console is the HTTP handler of Path and everything under it.
type Console struct {
	Options
	mux         *http.ServeMux
	crossOrigin http.CrossOriginProtection
	pages       []*page
	// templates are parsed at the first visit, so that an instance that nobody visits starts no slower.
	templates func() map[string]*template.Template
	reference func() reference
	currency  atomic.Pointer[money.Currency]
	placed    orderRate
	refused   refusalRate
	auditor   auditor
}

// New returns the console. Its chart of refusals and its audits need Run.
func New(opts Options) *Console {
	opts.Log = cmp.Or(opts.Log, slog.Default())
	c := &Console{Options: opts, mux: http.NewServeMux()}
	c.currency.Store(&money.Currency{})
	c.templates = sync.OnceValue(c.parseTemplates)
	c.reference = sync.OnceValue(func() reference { return referenceOf(c.OpenAPI()) })
	c.auditor.wanted = make(chan struct{}, 1)
	c.pages = c.sitemap()
	for _, p := range c.pages {
		c.handle("GET "+p.path, p, signedIn(p.scope, p.load))
		for name, a := range p.actions {
			c.handle("POST "+p.path+"/"+name, p, signedIn(a.scope, p.perform(name)))
			// A refused form leaves this address in the browser.
			c.handle("GET "+p.path+"/"+name, p, func(v *visit) error { return v.redirect(address(p.path, v.idQuery())) })
		}
	}
	c.handle("GET "+signInPath, nil, c.signInPage)
	c.handle("POST "+signInPath, nil, c.signIn)
	c.handle("POST "+Path+"/sign-out", nil, c.signOut)
	c.mux.HandleFunc("GET "+Path+"/assets/{name}", serveAsset)
	c.mux.Handle("GET "+Path+"/{$}", http.RedirectHandler(Path, http.StatusSeeOther))
	c.handle("/", nil, signedIn(auth.Read, func(*visit) error { return wire.Problemf(wire.NotFound, "The console has no such page.") }))
	return c
}

// Run does the console's background work until ctx ends.
func (c *Console) Run(ctx context.Context) {
	var loops sync.WaitGroup
	loops.Go(func() { c.refused.watch(ctx, c.Metrics) })
	c.auditor.serve(ctx, c.Log, func(opts audit.Options) (audit.Report, error) { return audit.Run(ctx, c.DB, opts) })
	loops.Wait()
}

func (c *Console) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range securityHeaders {
		w.Header().Set(name, value)
	}
	c.mux.ServeHTTP(w, r)
}

func (c *Console) handle(pattern string, p *page, do func(*visit) error) {
	c.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		v := &visit{console: c, w: w, r: r, memory: c.Memory.Lease(r.Context(), ""), query: r.URL.Query(), page: p}
		v.ctx = &v.memory
		defer v.memory.Release()
		err := v.admit()
		if err == nil {
			err = do(v)
		}
		if err == nil {
			return
		}
		// If a form failed and its page then did too, the form's outcome matters more.
		if v.Problem == nil {
			v.explain(err)
		}
		if err := show(v, "problem", v.Problem.Title, struct{}{}); err != nil {
			http.Error(w, ops.Explain(c.Log, err).Detail, http.StatusInternalServerError)
		}
	})
}
