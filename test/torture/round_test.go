//go:build unix

package torture

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/wire"
)

const sagaStrategy = "redis-saga"

// plan describes a round.
type plan struct {
	program    string
	engine     db.Engine
	strategies [instanceCount]string
	seed       uint64
	// faultsEach is how often each fault is injected, and longestFault bounds how long one lasts.
	faultsEach   int
	longestFault time.Duration
	// writesBetween is how many writes each instance must do before, between and after the faults.
	writesBetween int64
	// sweptWithin bounds the wait for holds and sagas to end, which in a broken build they may never do.
	sweptWithin time.Duration
}

// summary is what rounds did.
type summary struct {
	rounds, shops, events int
	loaded                time.Duration
	outcomes              map[outcome]int
	// commands counts those that were done, and codes the refusals.
	commands, faults map[string]int
	codes            map[wire.Code]int
	// made and voided count how the keys with an unknown outcome were settled.
	made, voided int
}

func newSummary() *summary {
	return &summary{outcomes: map[outcome]int{}, commands: map[string]int{}, faults: map[string]int{}, codes: map[wire.Code]int{}}
}

// round is one life of a cluster, from an empty database to the checks.
type round struct {
	*cluster
	plan
	summary *summary
	found   findings

	shops    []*shop
	follower *follower
	// recovered is when no unfinished saga was left.
	recovered instant
}

func runRound(t *testing.T, p plan, summary *summary) findings {
	r := &round{cluster: startCluster(t, p), plan: p, summary: summary}
	ctx := t.Context()
	must(t, errorOf(r.client(0).PutLocation(ctx, locationIDs[east], wire.LocationFields{Name: wire.Set("East"), Priority: wire.Set[int64](east)})))
	r.follower = follow(ctx, r.cluster)
	defer r.follower.stop()
	r.torture(ctx)
	r.settle(ctx)
	r.check(ctx)
	return r.found
}

func (r *round) torture(ctx context.Context) {
	l, start := startLoad(ctx, r.cluster, r.seed), time.Now()
	defer l.stop()
	random, faults := rand.New(rand.NewPCG(r.seed, r.seed)), r.faults()
	l.awaitWrites(r.writesBetween, "the start")
	for range r.faultsEach {
		for _, i := range random.Perm(len(faults)) {
			// Most faults are brief, and a few outlast the timeouts.
			faults[i].inject(random, time.Duration(random.Float64()*random.Float64()*float64(r.longestFault)))
			r.summary.faults[faults[i].name] += faults[i].count
			l.awaitWrites(r.writesBetween, faults[i].name)
		}
	}
	l.stop()
	r.shops = l.shops
	r.summary.loaded += time.Since(start)
}

// settle ends every doubt, and every change that may still be on its way, and reads what is left.
func (r *round) settle(ctx context.Context) {
	r.performAll(ctx, func(s *shop) []*call { return s.unsettled() })
	r.killAll()
	r.startAll()
	var stuck string
	if !comesToHold(r.sweptWithin, func() bool { stuck = r.unswept(ctx); return stuck == "" }) {
		r.found.add(inRecovery, "after %v, %s", r.sweptWithin, stuck)
	}
	r.recovered = now()
	r.performAll(ctx, (*shop).readAll)
	must(r.t, errorOf(r.client(0).AdjustPoints(ctx, "", "referee", wire.PointsAdjustment{Delta: 1, Reason: lastWord})))
	await(r.t, "the feed to end", r.follower.ended.Load)
	r.follower.stop()
}

// unswept names a short hold that has not expired, or a SKU whose units a saga has not given back.
func (r *round) unswept(ctx context.Context) string {
	held := map[string]int64{}
	for order, err := range r.client(0).Orders(ctx, client.OrderFilter{Status: wire.Held}) {
		must(r.t, err)
		if time.Until(*order.ExpiresAt) <= shortHold*time.Second+time.Duration(clockSlack) {
			return order.ID + " is still held"
		}
		for _, line := range order.Lines {
			for _, a := range line.Allocations {
				held[allocatedSKU(line, a)] += a.Quantity
			}
		}
	}
	for sku, err := range r.client(0).SKUs(ctx, client.SKUFilter{}) {
		if must(r.t, err); sku.Held > held[sku.SKU] {
			return sku.SKU + " has units held for no order"
		}
	}
	return ""
}

// performAll gets an answer to each of every shop's calls. The calls must be safe to repeat.
func (r *round) performAll(ctx context.Context, calls func(*shop) []*call) {
	var group errgroup.Group
	group.SetLimit(openShops)
	for n, s := range r.shops {
		group.Go(func() error {
			for _, c := range calls(s) {
				if s.perform(ctx, r.client(n), n%instanceCount, c); c.outcome != done && c.outcome != refused {
					return fmt.Errorf("after healing: %v", c)
				}
			}
			return nil
		})
	}
	must(r.t, group.Wait())
}

func (r *round) check(ctx context.Context) {
	orders, err := client.Collect(r.client(0).Orders(ctx, client.OrderFilter{}))
	must(r.t, err)
	refunds, err := client.Collect(r.client(1).Refunds(ctx, client.Period{}))
	must(r.t, err)
	shipments, err := client.Collect(r.client(1).Shipments(ctx, client.Period{}))
	must(r.t, err)
	var replayed []wire.Event
	for event, err := range r.client(2).Follow(ctx, 0) {
		must(r.t, err)
		if replayed = append(replayed, event); event.Seq >= r.follower.events[len(r.follower.events)-1].Seq {
			break
		}
	}
	r.killAll()

	feed := sortFeed(r.follower, &r.found)
	for _, s := range r.shops {
		s.learn(&r.found)
		r.count(s)
		s.addExpiries(feed)
		history := s.history()
		s.lend(history, func(i int) bool { return r.strategies[i] == sagaStrategy }, r.recovered)
		// A few are evidence enough, and a history that is wrong takes the longest to decide.
		if len(r.found.by[inHistory])+len(r.found.by[inTime]) < 3 {
			s.checkHistory(history, patience, r.logs, &r.found)
		}
	}
	checkMade(r.shops, orders, refunds, shipments, &r.found)

	audit := exec.CommandContext(ctx, r.plan.program, "audit", "--db", r.location)
	if output, err := audit.CombinedOutput(); err != nil {
		r.found.add(inAudit, "%v: %.2000s", err, output)
	}

	checkReplay(r.follower.events, replayed, &r.found)
	feed.checkOrders(orders, &r.found)
	for _, s := range r.shops {
		feed.checkShop(s, &r.found)
		feed.checkCounts(s, &r.found)
	}
	r.summary.events += len(replayed)
}

func (r *round) count(s *shop) {
	r.summary.shops++
	for _, c := range s.calls {
		switch r.summary.outcomes[c.outcome]++; {
		case c.code == wire.InternalError:
			r.found.add(inAnswers, "a fault is no reason for a 500: %v", c)
		case c.outcome == done:
			r.summary.commands[c.name()]++
		case c.outcome == refused:
			r.summary.codes[c.code]++
		}
	}
	for _, c := range s.unsettled() {
		if c.key.voided {
			r.summary.voided++
		} else {
			r.summary.made++
		}
	}
}

// report fails the test with the first few findings of each check.
func (f findings) report(t *testing.T) {
	t.Helper()
	for _, by := range slices.Sorted(maps.Keys(f.by)) {
		for i, finding := range f.by[by][:min(3, len(f.by[by]))] {
			t.Errorf("%s, %d of %d: %s", by, i+1, len(f.by[by]), finding)
		}
	}
}
