// Package simulation plays seeded random commands, with a clock, against an independent model of the
// contract, and then through the engine in random batches.
//
// For a longer run on other seeds: go test ./test/simulation -run Model -rapid.seed=0 -rapid.checks=10000
package simulation

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

func TestMain(m *testing.M) {
	// These are only defaults: the command line is parsed later.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	daemon.Main(m)
}

// played is a command with what came of it.
type played struct {
	command shop.Command
	at      shop.Env
	changes *shop.Changes
	refusal *shop.Refusal
}

// simulation is the rules and the model, side by side.
type simulation struct {
	dice
	set    *store.Set
	rows   shop.View
	played []played
}

// newSimulation returns the nth simulation, whose names and times are its own. They lie ahead, so that
// the database's clock ends no claim before the simulated one does.
func newSimulation(t *rapid.T, n int) *simulation {
	m := &model{
		now:  time.Date(2090, 1, 1+n, 0, 0, 0, 0, time.UTC).UnixMicro(),
		skus: map[string]*sku{}, products: map[string]*product{}, coupons: map[string]*coupon{}, credited: map[string]int64{},
		sagas: map[string]saga{},
	}
	s := &simulation{dice: dice{T: t, model: m, prefix: fmt.Sprint(n, "-")}, set: store.NewWholeSet()}
	s.rows = s.set.View()
	for _, move := range s.opening() {
		s.play(move)
	}
	return s
}

// tick moves the clock on: by a microsecond, or to an instant where something may end, or to just before one.
func (s *simulation) tick() {
	next := s.now + 1
	switch s.even(10) {
	case 0:
		next = s.instant(1, 1) - s.upTo(0, 1)
	case 1:
		if len(s.orders) > 0 {
			next = among(&s.dice, s.orders[max(0, len(s.orders)-3):]...).deadline - s.sometimes(3, 1)
		}
	}
	s.now = max(next, s.now+1)
	s.id = shop.FirstID(shop.Time(s.now))
}

func (s *simulation) play(draw func() move) {
	s.tick()
	move, at := draw(), shop.Env{Now: shop.Time(s.now), ID: s.id}
	// A command must outlive any row being missing, as one is while somebody else keeps it locked.
	_, _ = move.command.Decide(blinkered{s.rows, among(&s.dice, s.sku(), s.code(), s.member(), s.product())}, at)
	changes, refusal := move.command.Decide(s.rows, at)
	s.played = append(s.played, played{move.command, at, changes, refusal})
	s.Logf("at %d: %T: %v", s.now, move.command, refusal)
	if order, ok := move.command.(purchase); ok {
		quote, _ := order.quote.Quote(s.rows, at)
		s.checkQuote(quote, changes, refusal)
	}
	s.compare("deciding alone changed something")

	switch faults := move.onModel(); {
	case refusal == nil && faults != nil:
		s.Fatalf("accepted, and the model has %v", faults)
	case refusal == nil:
		s.set.Apply(changes)
	case !slices.Contains(faults, refusal.Code):
		s.Fatalf("refused with %v, and the model has %v", refusal, faults)
	}
	s.compare("the rules and the model differ")
}

func (s *simulation) checkQuote(quote wire.Quote, changes *shop.Changes, refusal *shop.Refusal) {
	if refusal != nil && (len(quote.Problems) == 0 || quote.Problems[0].Code != refusal.Code) ||
		refusal == nil && (len(quote.Problems) > 0 || quote.Totals != shop.ResultOf[*shop.Order](changes).Resource().Totals) {
		s.Fatalf("the quote was %+v, and the order's refusal %v", quote, refusal)
	}
}

// blinkered is a view without the rows of one name.
type blinkered struct {
	shop.View
	hidden string
}

func unless[R any](hidden bool, row *R) *R {
	if hidden {
		return nil
	}
	return row
}

func (b blinkered) SKU(id string) *shop.SKU { return unless(id == b.hidden, b.View.SKU(id)) }
func (b blinkered) Product(id string) *shop.Product {
	return unless(id == b.hidden, b.View.Product(id))
}
func (b blinkered) Coupon(id string) *shop.Coupon { return unless(id == b.hidden, b.View.Coupon(id)) }
func (b blinkered) Wallet(id string) *shop.Wallet { return unless(id == b.hidden, b.View.Wallet(id)) }

func (s *simulation) compare(complaint string) {
	same := func(what, which string, got []int64, want ...int64) {
		if !slices.Equal(got, want) || slices.Min(got) < 0 {
			s.Fatalf("%s: %s of %s are %v, and in the model %v", complaint, what, which, got, want)
		}
	}
	for id := range s.skus {
		row := s.rows.SKU(id)
		units := func(paid, unlimited bool) int64 {
			return s.units(func(o *order, l line) bool { return l.sku == id && o.paid == paid && l.unlimited == unlimited })
		}
		same("available, held, sold and sold_unlimited", id, []int64{row.Available, row.Held, row.Sold, row.SoldUnlimited},
			s.available(id), units(false, false)+s.reserved(id), units(true, false), units(true, true))
	}
	for member := range s.credited {
		row := s.rows.Wallet(member)
		held := sum(s.orders, func(o *order) int64 { return only(o.member == member && !o.paid, o.pointsOut()) })
		same("balance and held", member, []int64{row.Balance, row.Held}, s.balance(member), held)
	}
	for code := range s.coupons {
		row := s.rows.Coupon(code)
		used := s.countClaims(func(c *claim) bool { return c.code == code && c.usedBy != nil })
		same("claimed and used", code, []int64{row.Claimed, row.Used}, s.claimed(code), used)
	}
	for _, o := range s.orders {
		row := s.rows.Order(shop.ID(o.id))
		got := row.Resource()
		var points, pointsBack, moneyBack int64
		for i, l := range o.lines {
			line := got.Lines[i]
			same("a line's quantity, price, discount, points and refunded", got.ID,
				[]int64{line.Quantity, line.UnitPrice, line.Discount, line.Points, line.RefundedQuantity}, l.quantity, l.price, l.discount, l.points, l.refunded)
			p, m := l.repaid()
			points, pointsBack, moneyBack = points+l.points, pointsBack+p, moneyBack+m
		}
		same("deadline, total, amount_due and refunds", string(got.Status)+" "+got.ID,
			[]int64{int64(row.ExpiresAt), got.Total, got.AmountDue, got.RefundedPoints, got.RefundedAmount, only(got.Status == o.status, 1)},
			o.deadline, o.total(), o.total()-points, pointsBack, moneyBack, 1)
	}
}

// unwind cancels every order, and undoes every saga, after which nothing may be lost or gained.
func (s *simulation) unwind() {
	for _, key := range slices.Sorted(maps.Keys(s.sagas)) {
		s.play(func() move { return s.undoSaga(key, false) })
	}
	for _, o := range s.orders {
		s.play(func() move {
			return move{shop.EndOrder{ID: shop.ID(o.id), Cause: wire.ByCancel}, func() faults { return s.end(o, wire.ByCancel) }}
		})
		var refunds []*shop.Refund
		for _, p := range s.played {
			if p.changes != nil {
				refunds = slices.AppendSeq(refunds, shop.RowsOf[*shop.Refund](p.changes))
			}
		}
		got := s.rows.Order(shop.ID(o.id)).Resource()
		points := sum(refunds, func(r *shop.Refund) int64 { return only(int64(r.Order) == o.id, r.Points) })
		money := sum(refunds, func(r *shop.Refund) int64 { return only(int64(r.Order) == o.id, r.Amount) })
		if paid := got.ConfirmedAt != nil; points != only(paid, got.Points) || money != only(paid, got.AmountDue) {
			s.Fatalf("the refunds add up to %d points and %d, of %+v", points, money, got)
		}
	}
	for member, credited := range s.credited {
		if wallet := s.rows.Wallet(member); wallet.Balance != credited || wallet.Held != 0 {
			s.Fatalf("%+v was credited %d", wallet, credited)
		}
	}
	for id, sku := range s.skus {
		if row := s.rows.SKU(id); row.Available+row.Sold != sku.adjusted || row.Held != 0 {
			s.Fatalf("%+v was adjusted by %d", row, sku.adjusted)
		}
	}
}

func TestRulesAgreeWithTheModel(t *testing.T) {
	unseen := map[string]bool{}
	for code, status := range wire.Statuses {
		unseen[string(code)] = status == 409 || status == 422
	}
	unseen[string(wire.IdempotencyKeyReused)], unseen[string(wire.IdempotencyKeyVoided)] = false, false // the engine's
	for _, event := range wire.EventTypes {
		unseen[string(event)] = true
	}
	// The model has no locations, counts or shipments yet.
	for _, name := range []string{
		"unknown_location", "unshipped_required", "order_shipped", "shipment_exceeds_order",
		"order.shipped", "stock.short", "stock.transferred", "location.updated",
	} {
		unseen[name] = false
	}
	rapid.Check(t, func(t *rapid.T) {
		s := newSimulation(t, 0)
		for range s.even(300) {
			s.play(s.next)
		}
		s.unwind()
		for _, p := range s.played {
			if p.refusal != nil {
				delete(unseen, string(p.refusal.Code))
				continue
			}
			for _, event := range p.changes.Events {
				delete(unseen, string(event.Type))
			}
		}
	})
	if maps.DeleteFunc(unseen, func(_ string, wanted bool) bool { return !wanted }); len(unseen) > 0 {
		t.Errorf("the commands never led to %v", slices.Sorted(maps.Keys(unseen)))
	}
}
