package race

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/connect"
	"github.com/stockade/stockade/internal/db/scratch"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/ops"
)

const (
	// overtime lets the queue empty, or a scarce sale sell out, after the duration. A longer heat gets
	// its own length again. It is short so that a default race takes under a minute on a slow disk.
	overtime = 1500 * time.Millisecond
	warmUp   = 100 * time.Millisecond
)

// heat is one strategy on one workload.
type heat struct {
	*Config
	workload Workload
	options  engine.Options
	// cold skips the warm-up, in which a wrong design would already do damage.
	cold bool
}

// withDatabase runs do on a new scratch database, so that no heat inherits another's rows.
func (c *Config) withDatabase(ctx context.Context, do func(*db.DB) error) error {
	return scratch.With(ctx, c.DB, func(location string) (err error) {
		// A migration that is interrupted could still be running when its database is dropped.
		database, err := connect.Open(context.WithoutCancel(ctx), location, db.Options{Connections: c.Connections, DurableStorage: c.DurableStorage})
		if err != nil {
			return fmt.Errorf("opening the scratch database: %w", err)
		}
		defer func() { err = errors.Join(err, database.Close()) }()
		return do(database)
	})
}

func (h heat) run(ctx context.Context) (Result, error) {
	result := Result{Workload: h.workload.Name, Strategy: h.options.Strategy.Name}
	err := h.withDatabase(ctx, func(database *db.DB) error {
		if err := h.drive(ctx, database, &result); err != nil {
			return err
		}
		return result.judge(ctx, database)
	})
	if err != nil {
		err = fmt.Errorf("%s on %s: %w", result.Strategy, result.Workload, err)
	}
	return result, err
}

func (h heat) drive(ctx context.Context, database *db.DB, result *Result) error {
	// What an engine would log is in the result, or in the error.
	h.options.Log, h.options.Redis = slog.New(slog.DiscardHandler), h.Redis
	racer, err := engine.Start(database, h.options)
	if err != nil {
		return err
	}
	defer racer.Close()
	stocking, err := engine.Start(database, engine.Options{NoExpiry: true, Log: h.options.Log})
	if err != nil {
		return err
	}
	defer stocking.Close()

	office, service := &backOffice{ops.New(database, stocking)}, ops.New(database, racer)
	if err := h.prepare(ctx, office, service); err != nil {
		return err
	}
	before := racer.Stats()
	if err := h.sell(ctx, office, service, result); err != nil {
		return err
	}
	after := racer.Stats()
	result.Transactions, result.Retries, result.Deadlocks = after.Transactions-before.Transactions, after.Retries-before.Retries, after.Deadlocks
	return nil
}

// prepare keeps one-time costs out of the timing: stocking, connecting and preparing statements.
func (h heat) prepare(ctx context.Context, office *backOffice, to checkout) error {
	defer runtime.GC()
	if h.workload.usesShelf {
		if err := office.stock(ctx, shelf, plenty); err != nil {
			return err
		}
	}
	if h.cold {
		return nil
	}
	s, err := openHotSKU(ctx, office, "warm-up", 0)
	if err == nil {
		_, _, err = stampede(ctx, to, s, "warm-up", min(h.Buyers, 2*h.Connections), timeLimits{min(warmUp, h.Duration), overtime})
	}
	return err
}

// sell runs one sale after another until the duration is used up. Only the stampedes are timed.
func (h heat) sell(ctx context.Context, office *backOffice, to checkout, result *Result) error {
	var all answers
	var timed time.Duration
	for start := time.Now(); result.Rounds == 0 || time.Since(start) < h.Duration; {
		result.Rounds++
		id := strconv.Itoa(result.Rounds)
		s, err := h.workload.open(ctx, office, id, h.Stock)
		if err != nil {
			return err
		}
		limit := timeLimits{h.Duration - timed, h.Duration - timed + max(overtime, h.Duration)}
		if s.soldOutCode != "" {
			limit.ordering = limit.closing
		}
		told, took, err := stampede(ctx, to, s, id, h.Buyers, limit)
		if err != nil {
			return err
		}
		left, err := s.left(ctx)
		if err != nil {
			return err
		}
		result.reconcile(s, &told, left)
		all.add(&told)
		timed += took
	}
	result.measure(&all, timed)
	return nil
}

func (r *Result) measure(told *answers, took time.Duration) {
	r.Orders, r.Refusals, r.Cancels, r.Timeouts, r.Withdrawn = told.orders, told.refusals, told.cancels, told.busy, told.withdrawn
	r.Seconds, r.OrdersPerSecond = took.Seconds(), math.Round(float64(told.orders)/took.Seconds()*10)/10
	slices.Sort(told.waits)
	r.P50, r.P99 = milliseconds(percentile(told.waits, 50)), milliseconds(percentile(told.waits, 99))
}

// percentile is by nearest rank, so it is always a wait that a buyer had.
func percentile(sorted []time.Duration, p int) time.Duration {
	if len(sorted) == 0 {
		return 0
	}
	return sorted[(len(sorted)*p+99)/100-1]
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
