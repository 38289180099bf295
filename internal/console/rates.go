package console

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/stockade/stockade/internal/metrics"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

const (
	// chartSeconds is how far back the overview looks.
	chartSeconds = 90
	// An order's id is drawn just before its commit, so a second's count can still rise for this long.
	settling = 2 * shop.Second
	// One visit counts secondsAtOnce a query, and stops past ordersAtOnce. Later visits count the rest.
	secondsAtOnce = 5
	ordersAtOnce  = 20_000
)

// orderRate is the whole shop's orders a second. It counts each second once, however many people watch.
type orderRate struct {
	mu      sync.Mutex
	settled map[shop.Time]int64
}

// recent returns the orders of each whole second before now, newest first. It returns fewer than
// chartSeconds while there are too many orders to count in one visit.
func (o *orderRate) recent(ctx context.Context, reader *query.Reader, now shop.Time) ([]int64, error) {
	starts := make([]shop.Time, chartSeconds)
	for age := range starts {
		starts[age] = now - now%shop.Second - shop.Time(age+1)*shop.Second
	}
	o.mu.Lock()
	counts := map[shop.Time]int64{}
	maps.Copy(counts, o.settled)
	o.mu.Unlock()

	missing := slices.DeleteFunc(slices.Clone(starts), func(start shop.Time) bool {
		_, known := counts[start]
		return known
	})
	var counted int64
	for some := range slices.Chunk(missing, secondsAtOnce) {
		found, err := reader.OrdersPlaced(ctx, some)
		if err != nil {
			return nil, err
		}
		for i, n := range found {
			counts[some[i]] = n
			counted += n
		}
		if counted > ordersAtOnce {
			break
		}
	}

	var series []int64
	for _, start := range starts {
		n, known := counts[start]
		if !known {
			break
		}
		series = append(series, n)
	}
	maps.DeleteFunc(counts, func(start shop.Time, _ int64) bool {
		return start < starts[chartSeconds-1] || start+shop.Second+settling > now
	})
	o.mu.Lock()
	o.settled = counts
	o.mu.Unlock()
	return series, nil
}

// refusalRate is this instance's refusals a second. A refusal stores nothing, so only the instance knows of it.
type refusalRate struct {
	mu sync.Mutex
	// totals has the counters at each of the last seconds' ends, newest first.
	totals []map[wire.Code]int64
}

func (r *refusalRate) watch(ctx context.Context, from *metrics.Metrics) {
	for {
		r.record(from.Snapshot().Refusals)
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Until(time.Now().Truncate(time.Second).Add(time.Second))):
		}
	}
}

func (r *refusalRate) record(totals map[wire.Code]int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.totals = slices.Insert(r.totals[:min(len(r.totals), chartSeconds)], 0, totals)
}

// recent returns the refusals of each whole second, newest first, and all of those by their code.
func (r *refusalRate) recent() (series []int64, byCode map[wire.Code]int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	byCode = map[wire.Code]int64{}
	for age := range len(r.totals) - 1 {
		series = append(series, 0)
		for code, total := range r.totals[age] {
			if n := total - r.totals[age+1][code]; n > 0 {
				series[age] += n
				byCode[code] += n
			}
		}
	}
	return series, byCode
}
