package race

import (
	"embed"
	"html/template"
	"io"
	"sync"
)

//go:embed templates
var templateFiles embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"columns": func() []string { return columns },
		"add":     func(a, b int) int { return a + b },
		"throughput": func(results []Result) chart {
			return draw("Orders a second", results, throughput, frame{left: 35, right: 80})
		},
		"latency": func(results []Result) chart {
			return draw("Median and 99th percentile in milliseconds", results, latency, frame{left: 35, right: 66})
		},
		"overview": overview,
		"only":     func(result Result) []Result { return []Result{result} },
	}).ParseFS(templateFiles, "templates/*"))
})

// WriteHTML writes the report as one page that needs no script, and no other file.
func (r *Report) WriteHTML(w io.Writer) error { return templates().ExecuteTemplate(w, "page.html", r) }

// WriteSVG writes one chart: orders a second on one hot SKU, by strategy.
func (r *Report) WriteSVG(w io.Writer) error {
	return templates().ExecuteTemplate(w, "figure.svg", struct {
		*Report
		Chart chart
	}{r, draw("Orders a second on one hot SKU", r.On(hotSKU.Name), throughput, frame{left: 21, right: 87})})
}
