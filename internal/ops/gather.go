package ops

import (
	"sync"
	"time"

	"github.com/stockade/stockade/wire"
)

const (
	mostGathered = 500
	// gatherWithin bounds the wait for the groups ahead.
	gatherWithin = 10 * time.Second
)

// gatherer is batching for work outside the cycle: the calls that come while one group runs form the
// next. Nothing waits on a timer, so a lone call goes straight through.
type gatherer[In, Out any] struct {
	// run returns an answer for each input.
	run func([]In) ([]Out, error)
	// running is full while a group runs.
	running chan struct{}

	mu   sync.Mutex
	open *group[In, Out]
}

type group[In, Out any] struct {
	inputs  []In
	answers []Out
	err     error
	done    chan struct{}
}

func newGatherer[In, Out any](run func([]In) ([]Out, error)) *gatherer[In, Out] {
	return &gatherer[In, Out]{run: run, running: make(chan struct{}, 1)}
}

// do has a group's first caller run it.
func (g *gatherer[In, Out]) do(input In) (answer Out, err error) {
	g.mu.Lock()
	if g.open == nil || len(g.open.inputs) == mostGathered {
		g.open = &group[In, Out]{done: make(chan struct{}), err: errNotRun}
	}
	own, position := g.open, len(g.open.inputs)
	own.inputs = append(own.inputs, input)
	g.mu.Unlock()

	if position == 0 {
		g.lead(own)
	}
	<-own.done
	if own.err != nil {
		return answer, own.err
	}
	return own.answers[position], nil
}

var errNotRun = wire.Problemf(wire.Busy, "The request waited too long for its turn. Send it again.")

func (g *gatherer[In, Out]) lead(own *group[In, Out]) {
	defer close(own.done)
	select {
	case g.running <- struct{}{}:
		defer func() { <-g.running }()
		g.seal(own)
		own.answers, own.err = g.run(own.inputs)
	case <-time.After(gatherWithin):
		g.seal(own)
	}
}

func (g *gatherer[In, Out]) seal(own *group[In, Out]) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.open == own {
		g.open = nil
	}
}
