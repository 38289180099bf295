package race

import (
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/db/scratch/scratchtest"
	"github.com/stockade/stockade/internal/redislock/redistest"
	"github.com/stockade/stockade/internal/strategies"
)

func TestMain(m *testing.M) { daemon.Main(m) }

// patience bounds a wait for something that is all but certain at each try.
const patience = time.Minute

func small(location string, strategies ...string) Config {
	return Config{
		DB: location, Connections: 4, Buyers: 16, Stock: 10, Duration: 30 * time.Millisecond,
		Strategies: strategies, Version: "test", Progress: io.Discard,
	}
}

func plan(t *testing.T, config Config) *Plan {
	t.Helper()
	p, err := NewPlan(config)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func run(t *testing.T, p *Plan) *Report {
	t.Helper()
	report, err := p.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// runUntil races again while a stalled machine keeps a short heat from showing what is wanted.
func runUntil(t *testing.T, p *Plan, shown func(*Report) bool) *Report {
	t.Helper()
	for start := time.Now(); ; p.config.Duration = min(2*p.config.Duration, 2*time.Second) {
		if report := run(t, p); shown(report) {
			return report
		} else if time.Since(start) > patience {
			t.Fatalf("never shown: %+v", report)
		}
	}
}

func TestEveryWorkloadAddsUpAndLeavesTheShopAlone(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		shop, config := scratchtest.NewShop(t, location), small(location, "batch")
		report := runUntil(t, plan(t, config), func(report *Report) bool {
			return !report.Passed || !slices.ContainsFunc(report.Results, func(r Result) bool {
				return r.Orders == 0 || r.Withdrawn > 0 || r.Workload == oppositeCarts.Name && r.Cancels == 0
			})
		})
		for _, workload := range allWorkloads {
			r := report.On(workload.Name)[0]
			if r.Faults != nil || r.Audit != Clean || r.OrdersPerSecond <= 0 || r.P50 <= 0 || r.P99 < r.P50 || r.Transactions == 0 {
				t.Errorf("%+v", r)
			}
			scarce := slices.Contains([]string{lastUnits.Name, couponRush.Name, oneWallet.Name}, workload.Name)
			if scarce && (r.Orders != int64(r.Rounds)*config.Stock || r.Refusals < int64(r.Rounds*config.Buyers)) {
				t.Errorf("each round must sell out and refuse every buyer: %+v", r)
			}
		}
		names := map[db.Engine]string{db.SQLite: "SQLite 3.", db.PostgreSQL: "PostgreSQL ", db.MySQL: "MariaDB "}
		if !strings.HasPrefix(report.Database, names[shop.Engine()]) {
			t.Errorf("the database is called %q", report.Database)
		}
		shop.CheckUntouched()
	})
}

func TestEveryStrategyRacesWithRedis(t *testing.T) {
	config := small(dbtest.New(t, db.PostgreSQL))
	config.Redis, config.Workloads = redistest.URL(t), []string{oppositeCarts.Name}
	for _, strategy := range strategies.All {
		config.Strategies = append(config.Strategies, strategy.Name)
	}
	if report := run(t, plan(t, config)); !report.Passed || len(report.Skipped) > 0 || len(report.Results) != len(strategies.All) {
		t.Errorf("%+v", report)
	}
}

func TestWrongDesignsAreCaughtWithATrace(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		for _, design := range wrongDesigns {
			config := small(location, design.Name)
			config.Connections = 2 // each deadlock takes PostgreSQL a second, and more connections make more
			if design.NeedsRowLocks && !strings.Contains(location, "://") {
				if _, err := plan(t, config).Run(t.Context()); err == nil || !strings.Contains(err.Error(), "single writer") {
					t.Errorf("%s on SQLite: got %v", design.Name, err)
				}
				continue
			}
			report := runUntil(t, plan(t, config), func(report *Report) bool { return report.WrongDesigns[0].Trace != nil })
			e, want := report.WrongDesigns[0], map[string]int{"reads": 2, "commits": 2}
			caught := e.Oversold > 0 && e.Lost > 0 && e.Audit == Failed
			if design.NeedsRowLocks {
				caught, want = e.Deadlocks > 0 && e.Oversold == 0 && e.Audit == Clean, map[string]int{"waits for": 2, "deadlock": 1}
			}
			for words, times := range want {
				got := slices.DeleteFunc(slices.Clone(e.Trace), func(s Step) bool { return !strings.Contains(s.Did, words) })
				caught = caught && len(got) >= times
			}
			if !caught || !e.Caught || !report.Passed {
				t.Errorf("%+v", e)
			}
		}
	})
}

func TestSkippedStrategiesAreExplained(t *testing.T) {
	config := small("")
	config.Workloads, config.Buyers = []string{lastUnits.Name}, 1
	report, reasons := run(t, plan(t, config)), map[string]string{}
	for _, skip := range report.Skipped {
		reasons[skip.Strategy] = skip.Reason
	}
	for strategy, want := range map[string]string{"redis-lock": "--redis", "no-lock": "one buyer", "unordered-locks": "--workloads"} {
		if !strings.Contains(reasons[strategy], want) {
			t.Errorf("%s was skipped because %q", strategy, reasons[strategy])
		}
	}
	if got, want := len(report.Results)+len(report.Skipped), len(strategies.All)+len(strategies.WrongDesigns); got != want {
		t.Errorf("%d of %d strategies are accounted for", got, want)
	}
}
