// Package race runs the strategies against each other, on the real engine and scratch data, and checks
// what buyers were told against what the database holds.
package race

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/scratch"
	"github.com/stockade/stockade/internal/engine"
)

// Run runs the heats one after another. However it ends, it leaves no scratch data.
func (p *Plan) Run(ctx context.Context) (*Report, error) {
	report, err := p.run(ctx)
	if err != nil && ctx.Err() != nil && !errors.Is(err, scratch.ErrLeftBehind) {
		err = errors.New("the race was interrupted, and its scratch data is removed")
	}
	return report, err
}

func (p *Plan) run(ctx context.Context) (*Report, error) {
	c := &p.config
	report := &Report{Passed: true, Skipped: slices.Clone(p.skipped), Setup: Setup{
		Version: c.Version, StartedAt: time.Now().UTC().Truncate(time.Second), Hardware: hardware(),
		Buyers: c.Buyers, Stock: c.Stock, Seconds: c.Duration.Seconds(),
	}}
	if err := c.withDatabase(ctx, func(database *db.DB) error { return p.survey(ctx, database, report) }); err != nil {
		return nil, err
	}
	wrong := slices.DeleteFunc(slices.Clone(p.wrong), func(w wrongDesign) bool {
		reason := w.cannotShow(report.Setup)
		if reason != "" {
			report.Skipped = append(report.Skipped, Skip{w.Name, reason})
		}
		return reason != ""
	})
	if len(p.strategies) > 0 {
		report.Workloads = p.workloads
	}
	shown := progress{to: c.Progress, heats: len(p.workloads)*len(p.strategies) + len(wrong)}
	if shown.heats == 0 {
		return nil, nothingToRace(report.Skipped)
	}
	fmt.Fprintf(c.Progress, "Racing on scratch data in %s at %s: %s.\n", report.Database, p.servers(), report.Load())

	for _, workload := range report.Workloads {
		for _, strategy := range p.strategies {
			shown.begin(workload, strategy)
			result, err := heat{Config: c, workload: workload, options: engine.Options{Strategy: strategy}}.run(ctx)
			if shown.end(result, err); err != nil {
				return nil, err
			}
			report.Results, report.Passed = append(report.Results, result), report.Passed && len(result.Faults) == 0
		}
	}
	for _, w := range wrong {
		shown.begin(w.workload, w.Strategy)
		exhibit, err := w.exhibit(ctx, c)
		if shown.end(exhibit.Result, err); err != nil {
			return nil, err
		}
		report.WrongDesigns = append(report.WrongDesigns, exhibit)
	}
	return report, nil
}

// servers names those that get the load, as a variable may have chosen them unnoticed.
func (p *Plan) servers() string {
	where := scratch.Where(p.config.DB)
	if slices.ContainsFunc(p.strategies, needsRedis) {
		where += ", with locks at " + scratch.Where(p.config.Redis)
	}
	return where
}

func needsRedis(s engine.Strategy) bool { return s.NeedsRedis }

// survey describes the database, and finds out before the first heat whether Redis answers.
func (p *Plan) survey(ctx context.Context, database *db.DB, report *Report) (err error) {
	if i := slices.IndexFunc(p.strategies, needsRedis); i >= 0 {
		e, err := engine.Start(database, engine.Options{Strategy: p.strategies[i], Redis: p.config.Redis, NoExpiry: true})
		if err != nil {
			return err
		}
		e.Close()
	}
	report.Connections = database.Writers()
	report.Database, err = databaseRelease(ctx, database)
	return err
}

func nothingToRace(skipped []Skip) error {
	var reasons []string
	for _, skip := range skipped {
		reasons = append(reasons, skip.Strategy+" is skipped: "+skip.Reason)
	}
	return fmt.Errorf("there is nothing to race; %s", strings.Join(reasons, "; "))
}
