package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

var errSagaFirst = fmt.Errorf("%w: a saga under the same key", db.ErrConflict)

// adoptSagas runs under every strategy. An order that lacks units which are held may be the twin or the
// retry of one whose saga holds them. The cycle then runs again, to finish that saga.
func (c *cycle) adoptSagas(batch db.Batch) error {
	var short []*job
	var keys []string
	for i, j := range c.jobs {
		if _, isOrder := j.Command.(*shop.PlaceOrder); isOrder && j.Key != "" && lacksHeldUnits(c.decisions[i].Err) {
			short, keys = append(short, j), append(keys, j.Key)
		}
	}
	if short == nil {
		return nil
	}
	sagas, err := store.SagasAmong(batch, keys)
	if err != nil || len(sagas) == 0 {
		return err
	}
	for _, j := range short {
		if sagas[j.Key] {
			j.Command, j.guard = shop.FinishSaga{Key: j.Key, Order: j.Command.(*shop.PlaceOrder)}, &Locking
		}
	}
	return errSagaFirst
}

func lacksHeldUnits(err error) bool {
	refusal, refused := errors.AsType[*shop.Refusal](err)
	return refused && refusal.Code == wire.OutOfStock && slices.ContainsFunc(refusal.SKUs, func(p wire.SKUProblem) bool { return *p.Held > 0 })
}

// undoAbandonedSagas is the sweeper's part. The cursor steps over sagas whose rows are stuck.
func (e *Engine) undoAbandonedSagas(ctx context.Context) error {
	for after := ""; ; {
		var undos []shop.Command
		err := e.db.Poll(ctx, func(q db.Querier) error {
			return q.Each(func(row db.Row) error {
				after = row.Text(0)
				undos = append(undos, shop.UndoSaga{Key: after, IfAbandoned: true})
				return nil
			}, "select idempotency_key from sagas where idempotency_key > ? and deadline <= $NOW order by idempotency_key limit ?", after, sweepSize)
		})
		if err == nil {
			err = e.runChores(ctx, undos)
		}
		if err != nil || len(undos) < sweepSize {
			return err
		}
	}
}
