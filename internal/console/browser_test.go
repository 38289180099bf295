package console_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/wire"
)

// browser is a tab of real Chromium.
type browser struct {
	t    *testing.T
	ctx  context.Context
	base string
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// follow runs steps that lead to another page, and waits for it.
func (b browser) follow(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if response, err := chromedp.RunResponse(ctx, steps...); err != nil || response.Status != 200 {
		b.t.Fatalf("the next page is %+v: %v", response, err)
	}
}

func (b browser) open(path string) { b.follow(chromedp.Navigate(b.base + path)) }

func evaluate[T any](b browser, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

func (b browser) text(selector string) string {
	return evaluate[string](b, fmt.Sprintf("document.querySelector(%q).textContent", selector))
}

// await outlasts a change of page, during which evaluating fails.
func (b browser) await(expression string) {
	b.t.Helper()
	eventually(b.t, expression, func() bool {
		holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](expression))
		return holds
	})
}

// startBrowser fails the test on any exception or breach of the content security policy.
func startBrowser(t *testing.T) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(daemon.Find(t, "chromium")), chromedp.NoSandbox, chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ = chromedp.NewContext(ctx)
	var listening sync.WaitGroup
	t.Cleanup(func() {
		stop()
		listening.Wait()
	})
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range messages {
			if err == nil && (message.IsException() || message.Source == "security") {
				t.Errorf("the browser says %s", message)
			}
		}
	})
	return ctx
}

var hostileNames = []string{
	"..", "/", `"'></title><script>document.title='hit'</script><img src=x onerror="document.title='hit'">{{.}}`,
	"javascript:a/b?id=c&d=%2F+e#f \u2069\u202eשלום 🧢", strings.Repeat("W", wire.MaxIdentifierChars),
}

func TestInChromium(t *testing.T) {
	t.Parallel()
	s := openShop(t, server.Config{Currency: "EUR", WebhookAllow: loopbackOnly})
	tab := startBrowser(t)
	key := s.newKey(auth.Admin)
	s.sell("tee", "Tee", 10)
	step := func(name string, run func(*testing.T, browser)) {
		if !t.Run(name, func(t *testing.T) { run(t, browser{t, tab, s.URL}) }) {
			t.FailNow()
		}
	}

	step("signing in and adjusting stock by keyboard", func(t *testing.T, b browser) {
		b.open(about("sku", "tee"))
		b.await(`document.activeElement.name === "key"`)
		b.follow(chromedp.KeyEvent(key + kb.Enter))
		if cookies := evaluate[string](b, "document.cookie"); cookies != "" {
			t.Errorf("a script can read %s", cookies)
		}
		b.do(chromedp.KeyEvent(kb.Tab + kb.Enter)) // the link that skips the menu
		b.await(`location.hash === "#main"`)
		b.follow(chromedp.KeyEvent(strings.Repeat(kb.Tab, 4) + "5" + kb.Enter))
		s.wantAvailable("tee", 15)
	})

	step("a double click submits once", func(t *testing.T, b browser) {
		b.open(about("sku", "tee"))
		b.do(chromedp.SendKeys(chromedp.CSS("[name=units]"), "3"))
		b.follow(chromedp.Evaluate[chromedp.Void](`{ const button = document.querySelector("#adjust button"); button.click(); setTimeout(() => button.click()) }`))
		if got := b.text("#available"); got != "18" || !strings.Contains(b.text(".message"), "adjusted") {
			t.Errorf("the page shows %s available, want 18 and a notice", got)
		}
		s.wantAvailable("tee", 18)
	})

	step("the overview follows a sale and keeps the focus", func(t *testing.T, b browser) {
		b.open("/")
		b.do(chromedp.Focus(chromedp.CSS("#overview a")))
		s.order(wire.OrderRequest{Member: "m-1", HoldSeconds: new(int64(3600))}, "tee", 18)
		b.await(`holds.textContent === "1" && hottest.textContent.includes("all held") && document.querySelector("path.placed").getBBox().height > 0`)
		if focus := evaluate[string](b, "document.activeElement.textContent"); focus != "Awaiting payment" {
			t.Errorf("the focus moved to %.40q", focus)
		}
	})

	hook, _ := s.failingWebhook()
	var order wire.Order
	step("hostile names stay text and their links work", func(t *testing.T, b browser) {
		for _, name := range hostileNames {
			s.sell(name, name, 5)
			must(s.api.PutCoupon(t.Context(), name, wire.CouponFields{PercentOff: wire.Set[int64](10), ClaimOnOrder: wire.Set(true)}))
			order = s.order(wire.OrderRequest{Member: name, Coupon: name, Reference: name, Metadata: []byte(`{"note":"<img src=x>"}`)}, name, 1)
			b.open(about("order", order.ID))
			links := evaluate[[]string](b, `[...document.querySelectorAll("main a")].map(a => a.href)`)
			if len(links) != 3 {
				t.Fatalf("the order links to %v, want its member, SKU and coupon", links)
			}
			for _, link := range links {
				b.follow(chromedp.Navigate(link))
				shown := evaluate[[]string](b, `[document.querySelector("h1 bdi").textContent, document.title, ""+document.querySelectorAll("main img, body script").length]`)
				if want := []string{name, name + " · Stockade", "0"}; !slices.Equal(shown, want) {
					t.Errorf("%s shows %q, want %q", link, shown, want)
				}
			}
			s.admin().get(about("sku", name)).submit("adjust", "how=add&units=2")
			s.wantAvailable(name, 6)
		}
	})

	step("every page fits a phone and labels its fields", func(t *testing.T, b browser) {
		b.do(chromedp.EmulateViewport(360, 740))
		long := hostileNames[len(hostileNames)-1]
		s.openLocation(long, long, 3)
		must(s.api.PutSKU(t.Context(), "set", wire.SKUFields{Price: wire.Set[int64](1), Components: wire.Set([]wire.Component{{SKU: long, Quantity: 3}})}))
		split := s.order(wire.OrderRequest{Member: "m-1"}, "set", 2)
		s.ship(split, 1)
		for _, path := range []string{
			about("sku", "set"), about("order", split.ID),
			"/console", "/console/skus", about("sku", long), "/console/orders", about("order", order.ID), "/console/members", about("member", long),
			"/console/coupons", about("coupon", long), "/console/webhooks", about("webhook", hook.ID), "/console/audit", "/console/api", "/console/sign-in",
		} {
			b.open(path)
			faults := evaluate[[]string](b, `[
				...[document.documentElement, ...document.querySelectorAll(".scroll")].filter(e => e.scrollWidth > e.clientWidth),
				...[...document.querySelectorAll("input:not([type=hidden]), select")].filter(e => !e.labels.length && !e.ariaLabel),
				...document.querySelectorAll("[style], main img:not([alt]), body script, td b"),
			].map(e => e.outerHTML.slice(0, 120))`)
			if len(faults) > 0 {
				t.Errorf("%s has too wide, unlabelled or foreign elements: %q", path, faults)
			}
		}
	})

	step("a search goes on through a large catalog", func(_ *testing.T, b browser) {
		s.copyTee(20_100)
		s.sell("zip", "Tee with a zip", 1)
		b.open("/console/skus?q=tee")
		b.await(`[...found.querySelectorAll("a")].map(a => a.textContent).join() === "Tee,Tee with a zip" && !rest.querySelector("a, p")`)
	})

	step("dark mode follows the system", func(t *testing.T, b browser) {
		b.open("/console")
		for scheme, dark := range map[string]bool{"light": false, "dark": true} {
			must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}))
			reds := evaluate[[]int](b, `["backgroundColor", "color"].map(p => +getComputedStyle(document.querySelector(".card"))[p].match(/\d+/)[0])`)
			if reds[0] < reds[1] != dark {
				t.Errorf("in %s mode, a card and its text have the reds %v", scheme, reds)
			}
		}
	})

	step("revoking the key ends a live page", func(t *testing.T, b browser) {
		must(auth.Revoke(t.Context(), s.DB, key))
		b.await(`document.title.startsWith("Sign in")`)
	})
}
