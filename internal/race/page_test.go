package race

import (
	"bytes"
	"context"
	"encoding/xml"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/stockade/stockade/internal/daemon"
)

// markup stands for a server or a machine that gives itself an odd name.
const markup = `<img src="missing.png"> & </text>`

// awkwardReport is a real race, with the longest names and numbers and a failure added.
func awkwardReport(t *testing.T) *Report {
	t.Helper()
	config := small("", "batch", "pessimistic", "no-lock", "redis-lock")
	config.Workloads = []string{hotSKU.Name, oppositeCarts.Name}
	report := runUntil(t, plan(t, config), func(report *Report) bool { return report.WrongDesigns[0].Trace != nil })
	report.Hardware, report.Passed = markup, false
	for _, workload := range config.Workloads {
		report.Results = append(report.Results,
			Result{Workload: workload, Strategy: "redis-multilock", OrdersPerSecond: 888_888, P50: 8888, P99: 18_888, Withdrawn: 1, Faults: []string{markup}},
			Result{Workload: workload, Strategy: "optimistic"})
	}
	return report
}

func TestFigureIsWellFormedAndItsBarsAreToScale(t *testing.T) {
	report := Report{Setup: Setup{Database: "PostgreSQL 15.4", Hardware: markup}, Results: []Result{
		{Workload: hotSKU.Name, Strategy: "pessimistic", OrdersPerSecond: 1000},
		{Workload: hotSKU.Name, Strategy: "batch", OrdersPerSecond: 10_000},
		{Workload: lastUnits.Name, Strategy: "batch", OrdersPerSecond: 99_000},
	}}
	var text bytes.Buffer
	if err := report.WriteSVG(&text); err != nil {
		t.Fatal(err)
	}
	var figure struct {
		Texts []string `xml:"text"`
		Bars  []struct {
			Texts []string `xml:"text"`
			Rect  struct {
				Width string `xml:"width,attr"`
			} `xml:"rect"`
		} `xml:"g>g"`
	}
	if err := xml.Unmarshal(text.Bytes(), &figure); err != nil {
		t.Fatal(err)
	}
	var bars []string
	for _, bar := range figure.Bars {
		bars = append(bars, strings.Join(bar.Texts, " ")+" "+bar.Rect.Width)
	}
	if got := strings.Join(bars, "; "); got != "batch 10,000 66.00%; pessimistic 1,000 6.60%" || figure.Texts[1] != "PostgreSQL 15.4; "+markup {
		t.Errorf("%+v", figure)
	}
}

func save(t *testing.T, name string, write func(io.Writer) error) (address string) {
	t.Helper()
	var text bytes.Buffer
	path := filepath.Join(t.TempDir(), name)
	if err := write(&text); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, text.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}

// look is what a browser makes of a page or a figure.
type look struct {
	Bars    int      `json:"bars"`
	Ink     string   `json:"ink"`
	Spilled []string `json:"spilled"`
	Scrolls bool     `json:"scrolls"`
	Text    string   `json:"text"`
}

const lookScript = `({
	bars: [...document.querySelectorAll(".bar rect:not(.tail), #overview i")].filter(bar => bar.getBoundingClientRect().height > 0).length,
	ink: getComputedStyle(document.querySelector(".bar:not(.failed) text")).fill,
	spilled: [...document.querySelectorAll("svg text")].filter(text => {
		const inner = text.getBoundingClientRect(), outer = (text.closest(".card") ?? text.closest("svg")).getBoundingClientRect()
		return inner.left < outer.left || inner.right > outer.right
	}).map(text => text.textContent),
	scrolls: document.body?.scrollWidth > innerWidth,
	text: document.documentElement.textContent,
})`

func TestPageAndFigureRenderInChromiumWithNoOtherRequest(t *testing.T) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(daemon.Find(t, "chromium")), chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	report := awkwardReport(t)
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	defer stop()
	ctx, _ = chromedp.NewContext(ctx)
	requests := make(chan string, 100)
	if err := chromedp.Listen(ctx, func(event any) {
		if sent, ok := event.(*network.EventRequestWillBeSent); ok {
			requests <- sent.Request.URL
		}
	}); err != nil {
		t.Fatal(err)
	}

	for address, bars := range map[string]int{save(t, "race.html", report.WriteHTML): 24, save(t, "race.svg", report.WriteSVG): 4} {
		inks := map[string]bool{}
		for scheme, width := range map[string]int64{"light": 1200, "dark": 360} {
			media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
			if _, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, media); err != nil {
				t.Fatal(err)
			}
			if err := chromedp.Do(ctx, chromedp.EmulateViewport(width, 800), chromedp.Navigate(address)); err != nil {
				t.Fatal(err)
			}
			got, err := chromedp.Run(ctx, chromedp.Evaluate[look](lookScript))
			if err != nil || got.Bars != bars || len(got.Spilled) > 0 || got.Scrolls || !strings.Contains(got.Text, markup) {
				t.Errorf("%s at %d px: %d bars, spilled %q, scrolls %t, error %v", address, width, got.Bars, got.Spilled, got.Scrolls, err)
			}
			inks[got.Ink] = true
			if len(requests) != 1 || <-requests != address {
				t.Fatalf("%s must be the only request, and there are %d left", address, len(requests))
			}
		}
		if len(inks) != 2 {
			t.Errorf("%s has the same text colour in light and dark: %v", address, inks)
		}
	}
}
