package engine_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/strategies"
	"github.com/stockade/stockade/wire"
)

// raiseCount changes a child row, and nothing else.
type raiseCount shop.CouponMember

func (r raiseCount) Needs(v shop.View) { v.ClaimCount(shop.CouponMember(r)) }

func (r raiseCount) Decide(v shop.View, _ shop.Env) (*shop.Changes, *shop.Refusal) {
	count := shop.ClaimCount{CouponMember: shop.CouponMember(r)}
	if stored := v.ClaimCount(count.CouponMember); stored != nil {
		count = *stored
	}
	count.Claims++
	count.Version++
	return &shop.Changes{Rows: []shop.Row{&count}}, nil
}

func TestACommandThatChangesOnlyAChildRowIsWritten(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		eachStrategy(t, location, func(in *instance, name string) {
			in.do(raiseCount{Coupon: "ten", Member: name})
			in.do(raiseCount{Coupon: "ten", Member: name})
			if got := in.text("select claims from claim_counts where member_id = '" + name + "'"); got != "2" {
				in.t.Errorf("the count is %q, want 2", got)
			}
		})
	})
}

// together makes one command of several, each of which sees the changes of those before it.
type together []shop.Command

func (all together) Needs(v shop.View) {
	for _, command := range all {
		command.Needs(v)
	}
}

func (all together) Decide(v shop.View, env shop.Env) (*shop.Changes, *shop.Refusal) {
	sum := &shop.Changes{MoreIDs: shop.ID(len(all) - 1)}
	for _, command := range all {
		changes, refusal := command.Decide(changedView{v, sum}, env)
		if refusal != nil {
			return nil, refusal
		}
		sum.Rows = append(sum.Rows, changes.Rows...)
		env.ID++
	}
	return sum, nil
}

type changedView struct {
	shop.View
	changes *shop.Changes
}

func latest[K comparable, R any, P shop.Changeable[K, R]](changes *shop.Changes, key K, row P) P {
	for changed := range shop.RowsOf[P](changes) {
		if changed.RowKey() == key {
			row = changed
		}
	}
	return row
}

func (v changedView) Wallet(member string) *shop.Wallet {
	return latest(v.changes, member, v.View.Wallet(member))
}

func (v changedView) Coupon(key string) *shop.Coupon {
	return latest(v.changes, key, v.View.Coupon(key))
}

func (v changedView) ClaimCount(of shop.CouponMember) *shop.ClaimCount {
	return latest(v.changes, of, v.View.ClaimCount(of))
}

// coupon makes or edits a coupon of which a member may have many claims.
func (in *instance) coupon(code string, fields wire.CouponFields) {
	fields.LimitPerMember = wire.Set[int64](1000)
	_, absent := in.Coupon(in.t.Context(), code)
	must(in.EditCoupon(in.t.Context(), code, shop.Edit{Replace: absent != nil}, fields))
}

func claim(code, member string) shop.Command {
	return must(shop.NewClaimCoupon(code, wire.ClaimRequest{Member: member}))
}

func TestOneCommandWritesSeveralRowsOfAKind(t *testing.T) {
	t.Parallel()
	credit := func(member string, points int64) shop.Command {
		return must(shop.NewAdjustPoints(member, wire.PointsAdjustment{Delta: points}))
	}
	dbtest.Each(t, func(t *testing.T, location string) {
		eachStrategy(t, location, func(in *instance, name string) {
			a, b := name+"-a", name+"-b"
			in.coupon(a, wire.CouponFields{AmountOff: wire.Set[int64](1)})
			in.coupon(b, wire.CouponFields{AmountOff: wire.Set[int64](1)})
			repeat(in.t, in.engine, 3, together{claim(b, a), claim(a, a), claim(a, a), credit(b, 1), credit(a, 10), credit(a, 100)})

			claims := in.text("select count(*) from claims where member_id = '" + a + "'")
			ofA, ofB := must(in.Points(t.Context(), a)).Balance, must(in.Points(t.Context(), b)).Balance
			if retries := in.engine.Stats().Retries; claims != "9" || ofA != 330 || ofB != 3 || retries != 0 {
				in.t.Errorf("%s claims, balances of %d and %d, and %d retries", claims, ofA, ofB, retries)
			}
		})
		audittest.Check(t, location)
	})
}

func TestAnUpdateOfAnOrderKeepsFieldsThatALaterReleaseStored(t *testing.T) {
	t.Parallel()
	const later = `"gift":{"wrap":[1,2]}`
	dbtest.Each(t, func(t *testing.T, location string) {
		in := start(t, location, engine.Options{})
		in.stock(2, "a", "b")
		hold := cart("a", "b")
		hold.HoldSeconds = new(int64(600))
		id := want(t, in.send(t.Context(), "hold", hold), placed)
		in.exec(`update orders set line_items = replace(line_items, '"quantity"', '` + later + `,"quantity"')`)

		must(in.ExtendHold(t.Context(), "", id, wire.ExtendRequest{HoldSeconds: 900}))
		must(in.ConfirmOrder(t.Context(), "", id, wire.ConfirmRequest{}))
		must(in.RefundOrder(t.Context(), ops.Call{Key: "refund"}, id, fromJSON[wire.RefundRequest](`{"lines": [{"line": 1, "quantity": 1, "restock": true}]}`)))
		must(in.CancelOrder(t.Context(), "", id))
		if lines := in.text("select line_items from orders"); strings.Count(lines, later) != 2 || strings.Count(lines, `"refunded":1`) != 2 {
			t.Errorf("the lines are %s", lines)
		}
		audittest.Check(t, location)
	})
}

// Deltas know nothing of purchase counts.
func TestAtomicLocksRowsThatDeltasCannotGuard(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		var fallbacks atomic.Int64
		in := start(t, location, engine.Options{Strategy: strategies.Atomic, Observer: counting(&fallbacks, engine.ErrNeedsLocks)})
		in.stock(5, "plain", "limited")
		must(in.EditSKU(t.Context(), "limited", shop.Edit{}, wire.SKUFields{LimitPerMember: wire.Set[int64](1)}))
		if want(t, in.buy("plain", "plain"), placed); fallbacks.Load() != 0 {
			t.Error("a plain order took locks")
		}
		slow := in.overtaken("slow", cart("limited"), func() { want(t, in.buy("quick", "limited"), placed) })
		if want(t, slow, wire.PurchaseLimit); fallbacks.Load() != 2 {
			t.Errorf("%d orders took locks, want both", fallbacks.Load())
		}
		audittest.Check(t, location)
	})
}
