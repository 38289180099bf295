package main

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// errBusy is an answer of 503, which is counted and fails nothing.
var errBusy = errors.New("busy")

// An operation does one timed thing, and returns how many orders, or the like, that was.
type operation func() (int, error)

// load is workers that each repeat an operation, the next as soon as the last is answered.
type load struct {
	workers int
	prepare func(worker int) (operation, error)
	warmUp  time.Duration
	// meanwhile returns when the measuring is over.
	meanwhile func(context.Context) error
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

func timed(d time.Duration, workers int, prepare func(int) (operation, error)) load {
	return load{workers, prepare, d / 4, func(ctx context.Context) error { return sleep(ctx, d) }}
}

// workDone is what a worker has done.
type workDone struct {
	done, measured, busy int
	latencies            []time.Duration
	// unmeasured is the latency of the last operation that ended outside the measuring.
	unmeasured time.Duration
}

func (l load) run(ctx context.Context) (result, error) {
	operations := make([]operation, l.workers)
	for i := range operations {
		var err error
		if operations[i], err = l.prepare(i); err != nil {
			return result{}, err
		}
	}
	var measuring, over atomic.Bool
	var answered sync.Once
	flowing, byWorker := make(chan struct{}), make([]workDone, l.workers)
	group, ctx := errgroup.WithContext(ctx)
	for i, do := range operations {
		group.Go(func() error {
			for t := &byWorker[i]; !over.Load(); answered.Do(func() { close(flowing) }) {
				if err := t.record(do, &measuring); err != nil {
					return err
				}
			}
			return nil
		})
	}
	var took time.Duration
	group.Go(func() error {
		defer over.Store(true)
		select {
		case <-flowing:
		case <-ctx.Done():
		}
		if err := sleep(ctx, l.warmUp); err != nil {
			return err
		}
		start := time.Now()
		measuring.Store(true)
		err := l.meanwhile(ctx)
		measuring.Store(false)
		took = time.Since(start)
		return err
	})
	err := group.Wait()
	return summarize(byWorker, took), err
}

func (t *workDone) record(do operation, measuring *atomic.Bool) error {
	start := time.Now()
	n, err := do()
	switch {
	case errors.Is(err, errBusy):
		t.busy++
		return nil
	case measuring.Load():
		t.measured += n
		t.latencies = append(t.latencies, time.Since(start))
	default:
		t.unmeasured = time.Since(start)
	}
	t.done += n
	return err
}

func summarize(byWorker []workDone, took time.Duration) (r result) {
	var latencies []time.Duration
	for _, t := range byWorker {
		r.PerSecond += float64(t.measured) / took.Seconds()
		r.done, r.Busy, latencies = r.done+t.done, r.Busy+t.busy, append(latencies, t.latencies...)
	}
	if len(latencies) == 0 { // an operation outlasted the measuring, and that must still show
		for _, t := range byWorker {
			latencies = append(latencies, t.unmeasured)
		}
	}
	slices.Sort(latencies)
	r.Median, r.P99 = 1000*latencies[len(latencies)/2].Seconds(), 1000*latencies[len(latencies)*99/100].Seconds()
	return r
}

const pollEvery = 50 * time.Millisecond

// until makes a load last until done says so.
func (l load) until(done func() (bool, error)) load {
	l.warmUp, l.meanwhile = 0, func(ctx context.Context) error {
		for {
			if finished, err := done(); finished || err != nil {
				return err
			}
			if err := sleep(ctx, pollEvery); err != nil {
				return err
			}
		}
	}
	return l
}
