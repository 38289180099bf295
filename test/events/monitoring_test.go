package events_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/daemon"
)

const monitoring = "../../deploy/monitoring/"

// exercised returns an instance that has every metric.
func exercised(t *testing.T) shop {
	s := linked(t, sqlite(t), startNATS(t)).stock("tee")
	s.order()
	eventually(t, "the order is counted", func() bool { return strings.Contains(s.exposition(), "placeOrder") })
	return s
}

func dashboardQueries(tb testing.TB) (queries []string) {
	type dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	for _, panel := range parse[dashboard](tb, []byte(read(tb, monitoring+"dashboard.json"))).Panels {
		for _, target := range panel.Targets {
			queries = append(queries, target.Expr)
		}
	}
	if len(queries) == 0 {
		tb.Fatal("the dashboard has no queries")
	}
	return queries
}

var (
	selector = regexp.MustCompile(`\b((?:stockade|go|process)_\w+)(\{[^}]*\})?`)
	matcher  = regexp.MustCompile(`(\w+)=~?\\?"([^"\\]*)`)
	grouping = regexp.MustCompile(`by \(([^)]*)\)`)
)

// checkQuery checks that each metric, label and label value of a query is one that an instance exports.
func checkQuery(t *testing.T, exported map[string]float64, query string) {
	t.Helper()
	for _, selected := range selector.FindAllStringSubmatch(query, -1) {
		wanted := []string{""}
		for _, match := range matcher.FindAllStringSubmatch(selected[2], -1) {
			for value := range strings.SplitSeq(match[2], "|") {
				wanted = append(wanted, match[1]+`="`+value+`"`)
			}
		}
		for _, group := range grouping.FindAllStringSubmatch(query, -1) {
			for label := range strings.SplitSeq(group[1], ", ") {
				wanted = append(wanted, label+`="`)
			}
		}
		// Prometheus adds the job.
		wanted = slices.DeleteFunc(wanted, func(label string) bool { return strings.HasPrefix(label, "job=") })
		for series := range exported {
			if name, labels, _ := strings.Cut(series, "{"); name == selected[1] {
				wanted = slices.DeleteFunc(wanted, func(label string) bool { return strings.Contains(labels, label) })
			}
		}
		if len(wanted) > 0 {
			t.Errorf("no series is %s with %q, in %s", selected[1], wanted, query)
		}
	}
}

func TestDashboardAlertsAndManualUseTheRealMetrics(t *testing.T) {
	s := exercised(t)
	exported := s.scrape()
	for _, query := range dashboardQueries(t) {
		if !selector.MatchString(query) {
			t.Errorf("%s uses no metric of an instance", query)
		}
		checkQuery(t, exported, query)
	}
	manual := read(t, "../../docs/monitoring.md")
	for line := range strings.Lines(read(t, monitoring+"alerts.yml")) {
		checkQuery(t, exported, line)
		if _, alert, is := strings.Cut(line, "- alert: "); is {
			contains(t, read(t, monitoring+"alerts_test.yml"), "alertname: "+alert)
			contains(t, manual, "`"+strings.TrimSpace(alert)+"`")
		}
	}
	for _, declared := range regexp.MustCompile(`# TYPE (stockade_\w+)`).FindAllStringSubmatch(s.exposition(), -1) {
		contains(t, manual, "`"+declared[1]+"`")
	}
}

func TestPromtoolAcceptsTheAlertsQueriesAndMetrics(t *testing.T) {
	promtool, s := daemon.Find(t, "promtool"), exercised(t)
	run(t, exec.Command(promtool, "check", "rules", monitoring+"alerts.yml"))
	run(t, exec.Command(promtool, "test", "rules", monitoring+"alerts_test.yml"))

	lint := exec.Command(promtool, "check", "metrics")
	lint.Stdin = strings.NewReader(s.exposition())
	run(t, lint)

	// promtool parses a query only as a rule.
	rules := []byte("groups:\n- name: dashboard\n  rules:\n")
	for _, query := range dashboardQueries(t) {
		quoted, err := json.Marshal(strings.ReplaceAll(query, "$__rate_interval", "1m"))
		must(t, err)
		rules = fmt.Appendf(rules, "  - {record: panel, expr: %s}\n", quoted)
	}
	file := filepath.Join(t.TempDir(), "dashboard.yml")
	must(t, os.WriteFile(file, rules, 0o600))
	run(t, exec.Command(promtool, "check", "rules", "--lint=none", file))
}
