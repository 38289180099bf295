//go:build unix

package torture

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"
)

// The load is at most openShops × callers requests a tick.
const (
	openShops = 8
	callers   = 4
	tick      = 40 * time.Millisecond

	// A shop closes after so many requests of each caller, or so many unknown outcomes: each of those
	// can double the work of checking its history.
	requestsPerCaller = 40
	mostUnknowns      = 6
)

// load keeps some shops open and busy, until it is stopped.
type load struct {
	cluster *cluster
	seed    uint64
	// writes counts the keyed calls that each instance has done.
	writes [instanceCount]atomic.Int64

	stopping atomic.Bool
	running  sync.WaitGroup
	mu       sync.Mutex
	shops    []*shop
}

func startLoad(ctx context.Context, c *cluster, seed uint64) *load {
	l := &load{cluster: c, seed: seed}
	for stall := range openShops {
		l.running.Go(func() {
			for n := 0; !l.stopping.Load(); n++ {
				l.runShop(ctx, stall+n*openShops)
			}
		})
	}
	return l
}

func (l *load) stop() {
	l.stopping.Store(true)
	l.running.Wait()
}

func (l *load) runShop(ctx context.Context, number int) {
	r := rand.New(rand.NewPCG(l.seed, uint64(number)))
	s := newShop(fmt.Sprint("shop ", number), r)
	if to := l.cluster.instances[r.IntN(instanceCount)].clients.Load(); to == nil || s.open(ctx, to.once) != nil {
		time.Sleep(tick)
		return
	}
	l.mu.Lock()
	l.shops = append(l.shops, s)
	l.mu.Unlock()
	var calling sync.WaitGroup
	for caller := range callers {
		random := rand.New(rand.NewPCG(r.Uint64(), r.Uint64()))
		calling.Go(func() { l.call(ctx, s, (number+caller)%instanceCount, random) })
	}
	calling.Wait()
}

// call keeps to one instance, so that a frozen one holds up only its own callers. It takes a request
// with an unknown outcome to another, as a shop behind a load balancer would.
func (l *load) call(ctx context.Context, s *shop, own int, r *rand.Rand) {
	for range requestsPerCaller {
		// Everybody wakes together, to race within a shop and to share batches across shops.
		time.Sleep(tick - time.Since(epoch)%tick)
		if l.stopping.Load() || s.inDoubt() {
			return
		}
		if first := l.send(ctx, s, own, s.draw(r)); first.outcome == unknown && chance(r, 60) {
			l.send(ctx, s, (own+1+r.IntN(instanceCount-1))%instanceCount, []*call{{command: first.command, key: first.key}})
		}
	}
}

func (l *load) send(ctx context.Context, s *shop, instance int, calls []*call) *call {
	if to := l.cluster.instances[instance].clients.Load(); to != nil {
		s.perform(ctx, to.once, instance, calls...)
	}
	if calls[0].outcome == done && calls[0].key != nil {
		l.writes[instance].Add(1)
	}
	return calls[0]
}

func (s *shop) inDoubt() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.unknowns >= mostUnknowns
}

// awaitWrites waits until every instance has done n more, which shows that each has recovered by itself.
func (l *load) awaitWrites(n int64, after string) {
	var targets [instanceCount]int64
	for i := range targets {
		targets[i] = l.writes[i].Load() + n
	}
	for i, target := range targets {
		what := fmt.Sprintf("instance %d (%s) to write again after %s", i, l.cluster.instances[i].strategy, after)
		await(l.cluster.t, what, func() bool { return l.writes[i].Load() >= target })
	}
}
