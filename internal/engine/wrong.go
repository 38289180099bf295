package engine

import (
	"context"
	"sync"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
)

// WrongDesigns are common mistakes. They run on scratch data alone, as proof that the checks can fail.
var WrongDesigns = []Strategy{NoLock, UnlockBeforeCommit, UnorderedLocks}

// NoLock reads, decides and writes with no guard, so two buyers can each take the same unit.
var NoLock = Strategy{
	Name:        "no-lock",
	Lanes:       overlappingLanes,
	BatchWeight: 1,
	Attempts:    20,
}

// UnlockBeforeCommit locks each SKU around the work but not around the commit, as a lock inside a
// transactional method does. The next holder reads stock that is about to change.
var UnlockBeforeCommit = Strategy{
	Name:        "unlock-before-commit",
	Lanes:       overlappingLanes,
	BatchWeight: 1,
	Attempts:    20,
	wrap: func(e *Engine, j job, skus []string) Result {
		return e.underLocks(j, func(_ context.Context, step *job) (func(), error) {
			step.decided = e.lockInProcess(skus)
			return step.decided, nil
		})
	},
}

// lockInProcess keeps a mutex for every SKU that it has seen, which only scratch data can afford.
func (e *Engine) lockInProcess(skus []string) (unlock func()) {
	var held []*sync.Mutex
	for _, sku := range skus {
		stored, _ := e.inProcess.LoadOrStore(sku, &sync.Mutex{})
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
var UnorderedLocks = Strategy{
	Name:          "unordered-locks",
	Guard:         Guard{Lock: true, unordered: true},
	Lanes:         laneEach,
	BatchWeight:   1,
	Attempts:      20,
	NeedsRowLocks: true,
}

func (c *cycle) lockAsListed(batch db.Batch) error {
	order, isOrder := c.jobs[0].Command.(*shop.PlaceOrder)
	if !isOrder {
		return nil
	}
	for _, line := range order.Request.Lines {
		if line.SKU == "" {
			continue
		}
		c.traceLock(Awaiting, line.SKU)
		if err := store.LockSKU(batch, line.SKU); err != nil {
			return err
		}
		c.traceLock(Locked, line.SKU)
	}
	return nil
}
