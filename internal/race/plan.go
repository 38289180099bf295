package race

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/strategies"
)

const (
	maxBuyers      = 10_000
	maxConnections = 1000
	minDuration    = 10 * time.Millisecond
	maxDuration    = 5 * time.Minute
)

// Config is the flags of stockade race.
type Config struct {
	// DurableStorage is that of db.Options.
	DurableStorage bool
	// DB is what scratch.With takes.
	DB, Redis           string
	Connections, Buyers int
	// Stock is the supply of each sale that sells out.
	Stock    int64
	Duration time.Duration
	// Workloads and Strategies choose by name. None is all.
	Workloads, Strategies []string
	Version               string
	// Progress gets a line for each heat.
	Progress io.Writer
}

// Plan is a race whose settings are known to be good.
type Plan struct {
	config     Config
	workloads  []Workload
	strategies []engine.Strategy
	wrong      []wrongDesign
	skipped    []Skip
}

// NewPlan checks the settings, and touches no database.
func NewPlan(c Config) (*Plan, error) {
	workloads, badWorkload := choose("workload", allWorkloads, c.Workloads, func(w Workload) string { return w.Name })
	all := slices.Clone(strategies.All)
	for _, w := range wrongDesigns {
		all = append(all, w.Strategy)
	}
	strategies, badStrategy := choose("strategy", all, c.Strategies, func(s engine.Strategy) string { return s.Name })
	if err := cmp.Or(
		badWorkload, badStrategy,
		within("--buyers", c.Buyers, 1, maxBuyers), within("--stock", c.Stock, 1, plenty),
		within("--duration", c.Duration, minDuration, maxDuration), within("--db-connections", c.Connections, 1, maxConnections),
	); err != nil {
		return nil, err
	}
	p := &Plan{config: c, workloads: workloads}
	for _, strategy := range strategies {
		p.enter(strategy)
	}
	return p, nil
}

func (p *Plan) enter(s engine.Strategy) {
	wrong := slices.IndexFunc(wrongDesigns, func(w wrongDesign) bool { return w.Name == s.Name })
	switch {
	case s.NeedsRedis && p.config.Redis == "":
		p.skipped = append(p.skipped, Skip{s.Name, "it needs a Redis server, given as --redis URL"})
	case wrong < 0:
		p.strategies = append(p.strategies, s)
	case len(p.config.Strategies) == 0 && !p.has(wrongDesigns[wrong].workload):
		p.skipped = append(p.skipped, Skip{s.Name, "its fault shows on " + wrongDesigns[wrong].workload.Name + ", which --workloads leaves out"})
	default:
		p.wrong = append(p.wrong, wrongDesigns[wrong])
	}
}

func (p *Plan) has(workload Workload) bool {
	return slices.ContainsFunc(p.workloads, func(w Workload) bool { return w.Name == workload.Name })
}

// HasChart reports whether the race will measure what WriteSVG draws.
func (p *Plan) HasChart() bool { return p.has(hotSKU) && len(p.strategies) > 0 }

func within[N int | int64 | time.Duration](flag string, value, least, most N) error {
	if value < least || value > most {
		return fmt.Errorf("%s must be from %v to %v, not %v", flag, least, most, value)
	}
	return nil
}

// choose returns those that are named, each once and in their usual order.
func choose[T any](kind string, all []T, names []string, nameOf func(T) string) ([]T, error) {
	var known []string
	for _, one := range all {
		known = append(known, nameOf(one))
	}
	wanted := map[string]bool{}
	for _, name := range names {
		if name = strings.TrimSpace(name); !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no %s %q: choose from %s", kind, name, strings.Join(known, ", "))
		}
		wanted[name] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return len(wanted) > 0 && !wanted[nameOf(one)] }), nil
}
