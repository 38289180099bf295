package strategies

import (
	"errors"
	"net/http"
	"slices"

	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/shop"
)

// RedisSaga locks, takes and commits each SKU alone, and then commits the order. A failure puts the
// stock back, and so does any instance's sweeper after a crash. It never has two Redis locks, or two
// connections, at once.
var RedisSaga = onRedis("redis-saga", engine.Locking, workerEach, (*redisLocks).runSaga)

// maxSteps bounds a saga's commits and its row. The order's own transaction takes any further SKUs.
const maxSteps = 64

func (r *redisLocks) runSaga(call engine.Call, skus []string) engine.Result {
	order, isOrder := call.Command.(*shop.PlaceOrder)
	if !isOrder || call.Key == "" {
		return r.lockEach(call, skus)
	}
	finish := shop.FinishSaga{Key: call.Key, Order: order}

	// An order that is bound to fail takes nothing from the others. This look needs no lock or check,
	// because only the last transaction can refuse.
	trial := &rehearsal{Command: finish, skus: skus}
	result, began := call.Run(engine.Step{Command: trial, Interim: true, Control: &engine.Control{}}), false

	for _, reserve := range order.Steps(call.Key)[:min(len(skus), maxSteps)] {
		if result.Changes == nil || !trial.isPlain {
			break
		}
		// If its steps took turns with new orders, a stampede would have every saga half done and none finished.
		result = call.RunUnder(r.taking([]string{reserve.SKU}), engine.Step{Command: reserve, Interim: true, Begun: true})
		began = began || result.Changes != nil || result.IsUnknown()
	}
	if result.Changes != nil || isFinalRefusal(result.Err) {
		result = call.Run(engine.Step{Command: finish, Begun: true})
	}
	if began && result.Changes == nil {
		return compensate(call, result)
	}
	return result
}

// rehearsal refuses as its command would, and changes nothing.
type rehearsal struct {
	shop.Command
	skus []string
	// isPlain says that the order does no more to stock than a saga's steps can. Any other order goes
	// straight to the last transaction, which locks its rows.
	isPlain bool
}

func (r *rehearsal) Decide(v shop.View, env shop.Env) (*shop.Changes, *shop.Refusal) {
	changes, refusal := r.Command.Decide(v, env)
	if refusal != nil {
		return nil, refusal
	}
	r.isPlain = !changes.Unfinished && !slices.ContainsFunc(changes.Rows, r.isUnknown)
	return &shop.Changes{}, nil
}

func (r *rehearsal) isUnknown(row shop.Row) bool {
	switch row := row.(type) {
	case *shop.Movement:
		_, isNamed := slices.BinarySearch(r.skus, row.SKU)
		return !isNamed
	case *shop.Saga, *shop.Order, *shop.SKU, *shop.Product, *shop.PurchaseCount,
		*shop.Wallet, *shop.PointEntry, *shop.Coupon, *shop.Claim, *shop.ClaimCount:
		return false
	}
	return true
}

// compensate undoes a saga that placed no order, even if its caller has gone, and returns the answer.
func compensate(call engine.Call, result engine.Result) engine.Result {
	refused := isFinalRefusal(result.Err)
	undone := call.Cleanup().Run(engine.Step{Command: shop.UndoSaga{Key: call.Key}, Impatient: !refused})
	if undone.Err != nil && refused {
		// A refusal would say that nothing has changed, which is not so until a sweeper has been here.
		return undone
	}
	return result
}

// isFinalRefusal tells the rules' refusals from those that say to try again.
func isFinalRefusal(err error) bool {
	refusal, refused := errors.AsType[*shop.Refusal](err)
	return refused && refusal.Status < http.StatusInternalServerError
}
