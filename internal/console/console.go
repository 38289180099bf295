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
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/metrics"
	"github.com/stockade/stockade/internal/money"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/webhook"
	"github.com/stockade/stockade/wire"
)

// Path is where the console is served.
const Path = "/console"

// maxFormBytes holds a refund of the longest order.
const maxFormBytes = 256 << 10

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

// page is an address that shows something, with the forms on it.
type page struct {
	path string
	// section is its entry in the menu, which links to the page that is listed.
	section string
	listed  bool
	scope   auth.Scope
	show    func(*visit) error
	actions map[string]action
}

// action is what a form does. Its scope is that of the same operation in the API.
type action struct {
	scope  auth.Scope
	do     func(*visit) error
	notice string
}

func (c *Console) sitemap() []*page {
	return []*page{
		{path: Path, section: "Overview", listed: true, scope: auth.Read, show: c.overviewPage},
		{path: Path + "/skus", section: "Stock", listed: true, scope: auth.Read, show: c.skusPage},
		{path: Path + "/sku", section: "Stock", scope: auth.Read, show: c.skuPage, actions: map[string]action{
			"adjust": {auth.Admin, c.adjustStock, "The stock is adjusted."},
			"pause":  {auth.Admin, c.setSKUStatus(wire.Paused), "Sales are paused. Holds can still be confirmed."},
			"resume": {auth.Admin, c.setSKUStatus(wire.Active), "Sales are resumed."},
		}},
		{path: Path + "/orders", section: "Orders", listed: true, scope: auth.Read, show: c.ordersPage},
		{path: Path + "/order", section: "Orders", scope: auth.Read, show: c.orderPage, actions: map[string]action{
			"release": {auth.Checkout, c.releaseHold, "The hold is released."},
			"cancel":  {auth.Checkout, c.cancelOrder, "The order is cancelled. Its story says how much to repay."},
			"refund":  {auth.Checkout, c.refundOrder, "The refund is recorded. The story says how much to repay."},
		}},
		{path: Path + "/members", section: "Members", listed: true, scope: auth.Read, show: c.membersPage},
		{path: Path + "/member", section: "Members", scope: auth.Read, show: c.memberPage, actions: map[string]action{
			"adjust": {auth.Admin, c.adjustPoints, "The points are adjusted."},
		}},
		{path: Path + "/coupons", section: "Coupons", listed: true, scope: auth.Read, show: c.couponsPage, actions: map[string]action{
			"create": {auth.Admin, c.createCoupon, "The coupon is created."},
		}},
		{path: Path + "/coupon", section: "Coupons", scope: auth.Read, show: c.couponPage, actions: map[string]action{
			"pause":  {auth.Admin, c.setCouponStatus(wire.Paused), "The coupon is paused, also for those who have claimed it."},
			"resume": {auth.Admin, c.setCouponStatus(wire.Active), "The coupon can be used again."},
		}},
		{path: Path + "/webhooks", section: "Webhooks", listed: true, scope: auth.Admin, show: c.webhooksPage, actions: map[string]action{
			"create": {scope: auth.Admin, do: c.createWebhook},
			"delete": {auth.Admin, c.deleteWebhook, "The webhook is deleted."},
		}},
		{path: Path + "/webhook", section: "Webhooks", scope: auth.Admin, show: c.webhookPage, actions: map[string]action{
			"replay": {auth.Admin, c.replayDeliveries, "The deliveries are being sent again."},
		}},
		{path: Path + "/audit", section: "Audit", listed: true, scope: auth.Read, show: c.auditPage, actions: map[string]action{
			"run": {scope: auth.Admin, do: c.startAudit},
		}},
		{path: Path + "/api", section: "API", listed: true, scope: auth.Read, show: c.referencePage},
	}
}

// New returns the console. Its chart of refusals and its audits need Run.
func New(opts Options) *Console {
	opts.Log = cmp.Or(opts.Log, slog.Default())
	c := &Console{Options: opts, mux: http.NewServeMux()}
	c.currency.Store(&money.Currency{})
	c.templates = sync.OnceValue(c.parseTemplates)
	c.reference = sync.OnceValue(func() reference { return arrange(c.OpenAPI()) })
	c.auditor.wanted = make(chan struct{}, 1)
	c.pages = c.sitemap()
	for _, p := range c.pages {
		c.handle("GET "+p.path, p, signedIn(p.scope, p.show))
		for name, a := range p.actions {
			c.handle("POST "+p.path+"/"+name, p, signedIn(a.scope, p.perform(name)))
			// A refused form leaves this address in the browser.
			c.handle("GET "+p.path+"/"+name, p, func(v *visit) error { return v.redirect(address(p.path, v.subject())) })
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
		v := &visit{console: c, w: w, r: r, ctx: r.Context(), query: r.URL.Query(), page: p}
		err := c.admit(w, r)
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

// admit refuses a request from another origin, and reads a form.
func (c *Console) admit(w http.ResponseWriter, r *http.Request) error {
	if c.crossOrigin.Check(r) != nil {
		return wire.Problemf(wire.Forbidden, "This form came from another site, so nothing was done.")
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
	if r.ParseForm() != nil {
		return wire.Problemf(wire.MalformedRequest, "The request is malformed, or its form is over the limit of %d KiB.", maxFormBytes>>10)
	}
	return nil
}

// perform runs an action. Success leads back to the page, so that a reload repeats nothing. A refusal
// shows the page with what was typed.
func (p *page) perform(name string) func(*visit) error {
	return func(v *visit) error {
		if err := p.actions[name].do(v); err != nil {
			v.explain(err)
			return p.show(v)
		}
		if v.shown {
			return nil
		}
		params := v.subject()
		params.Set("done", name)
		return v.redirect(address(p.path, params))
	}
}
