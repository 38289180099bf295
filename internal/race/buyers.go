package race

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/wire"
)

// repeats bounds how often a buyer sends a request whose outcome is unknown.
const repeats = 3

// checkout is the operations that buyers call.
type checkout interface {
	PlaceOrder(ctx context.Context, call ops.Call, body wire.OrderRequest) (ops.Made[wire.Order], error)
	CancelOrder(ctx context.Context, actor, id string) (wire.Order, error)
}

// answers is what buyers were told. No counter in the database has a part in it.
type answers struct {
	orders, refusals, cancels, busy, withdrawn int64
	// units is what the orders that stand took of the supply.
	units   int64
	soldOut bool
	members []string
	waits   []time.Duration
}

func (a *answers) add(more *answers) {
	a.orders += more.orders
	a.refusals += more.refusals
	a.cancels += more.cancels
	a.busy += more.busy
	a.withdrawn += more.withdrawn
	a.units += more.units
	a.soldOut = a.soldOut || more.soldOut
	a.members = append(a.members, more.members...)
	a.waits = append(a.waits, more.waits...)
}

// buyer has one request open at a time. Buyers share nothing, so the harness adds no contention.
type buyer struct {
	answers
	checkout checkout
	sale     *sale
	number   int
	// keys starts each of its idempotency keys.
	keys string
}

// timeLimits is how long a stampede lasts. After ordering, buyers only wait for their answers, since the
// longest waits belong in the percentiles. After closing, what is still queued is withdrawn.
type timeLimits struct{ ordering, closing time.Duration }

// stampede lets all the buyers go at once, and ends when each has gone home.
func stampede(ctx context.Context, to checkout, s *sale, id string, buyers int, limit timeLimits) (told answers, took time.Duration, err error) {
	open, closeDoors := context.WithCancel(ctx)
	defer closeDoors()
	group, open := errgroup.WithContext(open)
	crowd, doors := make([]buyer, buyers), make(chan struct{})
	var start time.Time
	for i := range crowd {
		crowd[i] = buyer{checkout: to, sale: s, number: i, keys: id + "-" + strconv.Itoa(i) + "-"}
		group.Go(func() error {
			<-doors
			return crowd[i].shop(open, start.Add(limit.ordering))
		})
	}
	start = time.Now()
	defer time.AfterFunc(limit.closing, closeDoors).Stop()
	close(doors)
	err = group.Wait()
	took = time.Since(start)
	if ctx.Err() != nil {
		return told, took, ctx.Err()
	}
	for i := range crowd {
		told.add(&crowd[i].answers)
	}
	return told, took, err
}

func (b *buyer) shop(ctx context.Context, lastOrders time.Time) error {
	for n := 0; ctx.Err() == nil && !b.soldOut && (n == 0 || time.Until(lastOrders) > 0); n++ {
		call, body, start := ops.Call{Key: b.keys + strconv.Itoa(n)}, b.sale.order(b.number, n), time.Now()
		made, refusal, err := ask(ctx, func(ctx context.Context) (ops.Made[wire.Order], error) { return b.checkout.PlaceOrder(ctx, call, body) })
		switch {
		case err != nil:
			return err
		case refusal == nil:
		case refusal.Code == wire.Busy && ctx.Err() != nil:
			b.withdrawn++
		case refusal.Code == wire.Busy:
			b.busy++
		case refusal.Code == b.sale.soldOutCode, refusal.Code == b.sale.onceOnlyCode:
			b.refusals++
			b.soldOut = refusal.Code == b.sale.soldOutCode
		default:
			return fmt.Errorf("an order was refused with %s: %w", refusal.Code, refusal)
		}
		b.waits = append(b.waits, time.Since(start))
		if refusal == nil {
			if err := b.record(ctx, &made.Resource, n); err != nil {
				return err
			}
		}
	}
	return nil
}

// record counts an order, and cancels it if its turn has come.
func (b *buyer) record(ctx context.Context, order *wire.Order, n int) error {
	b.orders++
	b.units += b.sale.units(order)
	if b.sale.onceOnlyCode != "" {
		b.members = append(b.members, order.Member)
	}
	if every := b.sale.cancelEvery; every == 0 || (b.number/2+n)%every != 0 {
		return nil
	}
	_, refusal, err := ask(ctx, func(ctx context.Context) (wire.Order, error) { return b.checkout.CancelOrder(ctx, "", order.ID) })
	switch {
	case err != nil:
		return err
	case refusal == nil:
		b.cancels++
		b.units -= b.sale.units(order)
	case refusal.Code != wire.Busy:
		return fmt.Errorf("a cancel was refused with %s: %w", refusal.Code, refusal)
	case ctx.Err() == nil:
		b.busy++
	}
	return nil
}

// ask returns a request's resource, or a refusal that changed nothing. Like a real client it repeats a
// request whose outcome is unknown, also past the end of the heat, since the count must be exact.
func ask[T any](ctx context.Context, send func(context.Context) (T, error)) (resource T, refusal *wire.Problem, err error) {
	for attempt := range repeats {
		if resource, err = send(ctx); err == nil {
			return resource, nil, nil
		}
		// Busy says nothing of what an earlier attempt did.
		if refusal, ok := errors.AsType[*wire.Problem](err); ok && (refusal.Status < http.StatusInternalServerError || refusal.Code == wire.Busy && attempt == 0) {
			return resource, refusal, nil
		}
		ctx = context.WithoutCancel(ctx)
	}
	return resource, nil, err
}
