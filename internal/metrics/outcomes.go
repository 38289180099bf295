package metrics

import (
	"log/slog"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// outcomes counts the answers to one operation. Every code has its series from the start, so that a
// rate sees the first of a kind too.
type outcomes struct {
	made, replayed atomic.Int64
	refused        map[wire.Code]*atomic.Int64
}

func (m *Metrics) newOutcomes(name, help string) *outcomes {
	o := &outcomes{refused: map[wire.Code]*atomic.Int64{}}
	export := func(code string, count *atomic.Int64) {
		m.add.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help, ConstLabels: prometheus.Labels{"code": code}},
			func() float64 { return float64(count.Load()) })
	}
	export(success, &o.made)
	export("replayed", &o.replayed)
	for code := range wire.Statuses {
		o.refused[code] = new(atomic.Int64)
		export(string(code), o.refused[code])
	}
	return o
}

// silent leaves the logging of an error to the interface that answers with it.
var silent = slog.New(slog.DiscardHandler)

// Outcome records the answer to an order or a claim.
func (m *Metrics) Outcome(kind shop.Kind, replayed bool, err error) {
	o := m.orders
	if kind == shop.KindClaim {
		o = m.claims
	}
	switch {
	case err != nil:
		o.refused[ops.Explain(silent, err).Code].Add(1)
	case replayed:
		o.replayed.Add(1)
	default:
		o.made.Add(1)
	}
}

// Snapshot is how this instance has answered orders since it started, over every interface.
type Snapshot struct {
	// Placed leaves out the repeats of an idempotency key.
	Placed int64
	// Refusals has only the codes that have occurred.
	Refusals map[wire.Code]int64
}

// Snapshot needs no database.
func (m *Metrics) Snapshot() Snapshot {
	snapshot := Snapshot{Placed: m.orders.made.Load(), Refusals: map[wire.Code]int64{}}
	for code, count := range m.orders.refused {
		if n := count.Load(); n > 0 {
			snapshot.Refusals[code] = n
		}
	}
	return snapshot
}
