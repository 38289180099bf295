package strategies

import (
	"context"
	"sync"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
)

// WrongDesigns are common mistakes. They run on scratch data alone, as proof that the checks can fail.
var WrongDesigns = []engine.Strategy{NoLock, UnlockBeforeCommit, UnorderedLocks}

// NoLock reads, decides and writes with no guard, so two buyers can each take the same unit.
var NoLock = engine.Strategy{Name: "no-lock", Workers: severalWorkers, BatchWeight: 1}

// UnlockBeforeCommit locks each SKU around the work but not around the commit, as a lock inside a
// transactional method does. The next to get the lock reads stock that is about to change.
var UnlockBeforeCommit = engine.Strategy{
	Name:        "unlock-before-commit",
	Workers:     severalWorkers,
	BatchWeight: 1,
	NewWrapper:  func(*db.DB, engine.Options) (engine.Wrapper, error) { return &mutexes{}, nil },
}

// mutexes keeps one for every SKU that it has seen, which only scratch data can afford.
type mutexes struct{ bySKU sync.Map }

func (*mutexes) Close() {}

func (m *mutexes) Wrap(request engine.Request) func(engine.Call) engine.Result {
	return ifSKUsNamed(request, func(call engine.Call, skus []string) engine.Result {
		return call.RunUnder(func(_ context.Context, step *engine.Step) (func(), error) {
			step.Decided = m.lock(skus)
			return step.Decided, nil
		}, engine.Step{Command: call.Command})
	})
}

func (m *mutexes) lock(skus []string) (unlock func()) {
	var held []*sync.Mutex
	for _, sku := range skus {
		stored, _ := m.bySKU.LoadOrStore(sku, &sync.Mutex{})
		mutex := stored.(*sync.Mutex)
		mutex.Lock()
		held = append(held, mutex)
	}
	return sync.OnceFunc(func() {
		for _, mutex := range held {
			mutex.Unlock()
		}
	})
}

// UnorderedLocks locks an order's SKUs as its lines name them. Its counts stay right, but carts of
// [A, B] and [B, A] each wait for the other until the database ends one.
var UnorderedLocks = engine.Strategy{
	Name: "unordered-locks",
	// PostgreSQL looks for a deadlock only after a second.
	Control:       engine.Control{Lock: true, BeforeLoad: lockAsListed, LockWait: db.LockWait},
	Workers:       workerEach,
	BatchWeight:   1,
	NeedsRowLocks: true,
}

func lockAsListed(c *engine.Cycle, batch db.Batch) error {
	order, isOrder := c.Command().(*shop.PlaceOrder)
	if !isOrder {
		return nil
	}
	for _, line := range order.Request.Lines {
		if line.SKU == "" {
			continue
		}
		c.TraceLock(engine.Awaiting, line.SKU)
		if err := store.LockSKU(batch, line.SKU); err != nil {
			return err
		}
		c.TraceLock(engine.Locked, line.SKU)
	}
	return nil
}
