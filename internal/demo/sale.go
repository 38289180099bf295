package demo

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/internal/background"
	"github.com/stockade/stockade/wire"
)

const (
	// buyersPerUnit makes the drop sell out with about a quarter of the crowd still to come.
	buyersPerUnit = 1.6
	// mostAtOnce bounds the buyers in checkout. On a slow machine the rest arrive later.
	mostAtOnce = 256
	// lastCall bounds the wait for the last holds, as someone may have paused or restocked the drop.
	lastCall = 30 * time.Second
)

// sale is a crowd of buyers, who use nothing but the public API.
type sale struct {
	Options
	api                            *client.Client
	confirmed, givenUp, turnedAway atomic.Int64
}

// run returns the drop's SKUs once the crowd has gone.
func (s *sale) run(ctx context.Context) ([]wire.SKU, error) {
	crowd, crowdCtx := errgroup.WithContext(ctx)
	crowd.SetLimit(mostAtOnce)
	buyers, start := int(float64(s.Units)*buyersPerUnit), time.Now()
	for n := range buyers {
		if !background.Pause(crowdCtx, time.Until(start.Add(s.arrival(n, buyers)))) {
			break
		}
		crowd.Go(func() error { return unlessRefused(s.buy(crowdCtx, n)) })
	}
	if err := crowd.Wait(); err != nil {
		return nil, err
	}
	return s.sellTheRest(ctx, buyers)
}

// arrival returns when a buyer comes. The crowd builds up, peaks a third of the way in, and thins out.
func (s *sale) arrival(n, buyers int) time.Duration {
	share := (float64(n) + 30*rand.Float64()) / (float64(buyers) + 30)
	return time.Duration(float64(s.Length) * math.Pow(1-math.Pow(1-share, 1/2.2), 1/1.6))
}

// buy is one visit: a hold, then a payment that succeeds, fails or never comes.
func (s *sale) buy(ctx context.Context, n int) error {
	order, err := s.hold(ctx, n)
	if err != nil {
		return err
	}
	luck := rand.N(100)
	background.Pause(ctx, s.Length/60+rand.N(s.Length/20))
	switch {
	case luck < 4: // the hold runs out
		s.givenUp.Add(1)
		return nil
	case luck < 14:
		s.givenUp.Add(1)
		_, err = s.api.ReleaseHold(ctx, order.ID)
		return err
	}
	if _, err = s.api.ConfirmOrder(ctx, order.ID, wire.ConfirmRequest{PaymentReference: fmt.Sprint("pay-", 70_000+n)}); err != nil {
		s.givenUp.Add(1)
		return err
	}
	s.confirmed.Add(1)
	if luck >= 98 {
		_, err = s.api.RefundOrder(ctx, "", order.ID, wire.RefundRequest{
			Lines: []wire.RefundLineRequest{{Line: 1, Quantity: 1, Restock: new(true)}}, Reason: "Ordered the wrong size",
		})
	}
	return err
}

func (s *sale) hold(ctx context.Context, n int) (wire.Order, error) {
	order := s.cart(n)
	if n%loyalEvery == 0 {
		if _, err := s.api.AdjustPoints(ctx, "", order.Member, wire.PointsAdjustment{Delta: openingPoints, Reason: "Welcome bonus"}); err != nil {
			return wire.Order{}, err
		}
		order.Points = 500 * (1 + rand.N[int64](6)) // at times more than there are
	}
	// A buyer whose coupon or points are refused orders without them.
	for {
		held, err := s.api.PlaceOrder(ctx, "", order)
		if err == nil {
			return held, nil
		}
		s.turnedAway.Add(1)
		switch code := client.Code(err); {
		case code == wire.CouponSoldOut && order.Coupon != "":
			order.Coupon = ""
		case code == wire.InsufficientPoints && order.Points != 0:
			order.Points = 0
		default:
			return held, err
		}
	}
}

func (s *sale) cart(n int) wire.OrderRequest {
	units := int64(1)
	if luck := rand.N(100); luck < 2 {
		units = dropLimit + 1
	} else if luck < 8 {
		units = dropLimit
	}
	order := wire.OrderRequest{
		Member: member(n), Reference: fmt.Sprint("web-", 50_000+n), HoldSeconds: new(int64(max(time.Second, s.Length/8).Seconds())),
		Lines: []wire.LineRequest{wire.Item(drop[rand.N(len(drop))].sku, units)},
	}
	if rand.N(100) < 30 {
		order.Lines = append(order.Lines, wire.Item(extras[rand.N(len(extras))].sku, 1))
	}
	if rand.N(100) < 25 {
		order.Coupon = couponCode
	}
	order.Lines = append(order.Lines, wire.Charge("Shipping", 4_90))
	return order
}

// sellTheRest sends another buyer for each unit that comes back, until none is available or held.
func (s *sale) sellTheRest(ctx context.Context, n int) ([]wire.SKU, error) {
	for end := time.Now().Add(lastCall); ; {
		skus, err := client.Collect(s.api.SKUs(ctx, client.SKUFilter{Product: new(dropProduct)}))
		if err != nil || soldOut(skus) || time.Now().After(end) {
			return skus, err
		}
		for _, sku := range skus {
			if sku.Available == 0 {
				continue
			}
			n++
			_, err := s.api.PlaceOrder(ctx, "", wire.OrderRequest{Member: member(n), Lines: []wire.LineRequest{wire.Item(sku.SKU, 1)}})
			if err == nil {
				s.confirmed.Add(1)
			} else if s.turnedAway.Add(1); unlessRefused(err) != nil {
				return nil, err
			}
		}
		background.Pause(ctx, 100*time.Millisecond)
	}
}

func soldOut(skus []wire.SKU) bool {
	var unsold int64
	for _, sku := range skus {
		unsold += sku.Available + sku.Held
	}
	return unsold == 0
}

// unlessRefused drops the refusals that a sale is made of, and keeps real failures.
func unlessRefused(err error) error {
	if problem, ok := errors.AsType[*wire.Problem](err); ok && problem.Status == http.StatusConflict {
		return nil
	}
	return err
}
