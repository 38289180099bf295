package console

import (
	"context"
	"embed"
	"html/template"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/money"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

//go:embed assets templates
var files embed.FS

var english = message.NewPrinter(language.English)

func count(n int64) string { return english.Sprint(n) }

func signed(n int64) string {
	if n < 0 {
		return "−" + count(-n)
	}
	return "+" + count(n)
}

// parseTemplates returns each page's template, inside its own copy of the layout.
func (c *Console) parseTemplates() map[string]*template.Template {
	layout := template.Must(template.New("layout.html").Funcs(template.FuncMap{
		"link": link, "count": count, "signed": signed, "gauge": gaugeOf, "availability": availability, "span": span,
		"money":      func(minor int64) string { return c.currency.Load().Format(minor) },
		"currency":   func() string { return c.currency.Load().Code },
		"pointStory": func(cause wire.Cause) string { return pointStories[cause] },
		"words":      func(code wire.Code) string { return strings.ReplaceAll(string(code), "_", " ") },
		"plus":       func(a, b int64) int64 { return a + b },
		"minus":      func(a, b int64) int64 { return a - b },
		"times":      func(a, b int64) int64 { return a * b },
	}).ParseFS(files, "templates/*.html"))
	pages := map[string]*template.Template{}
	names, _ := fs.Glob(files, "templates/pages/*.html") // the pattern is valid
	for _, name := range names {
		pages[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(layout.Clone()).ParseFS(files, name))
	}
	return pages
}

// learnCurrency reads the currency until there is one. Another instance or an import may set it at any
// time, and then it never changes.
func (c *Console) learnCurrency(ctx context.Context) error {
	if c.currency.Load().Code != "" {
		return nil
	}
	return c.DB.Read(ctx, func(q db.Querier) error {
		code, err := store.Currency(q)
		if err != nil || code == "" {
			return err
		}
		currency, err := money.Parse(code)
		c.currency.Store(&currency)
		return err
	})
}
