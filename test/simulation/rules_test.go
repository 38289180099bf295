// Package simulation plays seeded random commands, with a clock, against an independent model of the
// contract, and then through the engine in random batches. The model has real shelves apart from its
// books, and nothing may be promised beyond what their counts allow.
//
// For a longer run on other seeds: go test ./test/simulation -run Model -rapid.seed=0 -rapid.checks=10000
package simulation

import (
	"encoding/json"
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
	set           *store.Set
	rows          shop.View
	played        []played
	countStatuses []wire.CountStatus
}

// world is what the simulations that share a database find there, for the rules and for the model.
type world struct {
	set *store.Set
	*company
}

func newWorld() world {
	set := store.NewWholeSet()
	set.PutLocation(&shop.Location{
		ID: wire.DefaultLocation, LocationTerms: shop.LocationTerms{Name: "Default", Status: wire.Active}, Versioned: shop.Versioned{Version: 1},
	})
	return world{set, &company{locations: map[string]*location{wire.DefaultLocation: {status: wire.Active}}}}
}

// habit is whether a shop reports its shipments.
type habit int

const (
	neverReports habit = iota
	startsToReport
	alwaysReports
	habits
)

// simulate plays the nth simulation, whose names and times are its own. They lie ahead, so that
// the database's clock ends no claim before the simulated one does.
func simulate(t *rapid.T, w world, n, length int, h habit) *simulation {
	m := &model{
		now:  time.Date(2090, 1, 1+n, 0, 0, 0, 0, time.UTC).UnixMicro(),
		skus: map[string]*sku{}, products: map[string]*product{}, coupons: map[string]*coupon{}, credited: map[string]int64{},
		sagas: map[string]saga{}, company: w.company, reporting: h == alwaysReports,
		received: map[spot]int64{}, shelves: map[spot]*shelf{}, presumed: map[spot]int64{},
	}
	s := &simulation{dice: dice{T: t, model: m, prefix: fmt.Sprint(n, "-")}, set: w.set, rows: w.set.View()}
	s.oneLocation = s.oneIn(3)
	s.open()
	for step := range length {
		if h == startsToReport && step == length*2/3 {
			s.startReporting()
		}
		if s.oneIn(2) {
			s.inTheWarehouse()
		}
		s.play(s.next)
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
	_, _ = move.command.Decide(blinkered{s.rows, among(&s.dice, s.bundleOrSKU(3), s.code(), s.member(), s.product())}, at)
	changes, refusal := move.command.Decide(s.rows, at)
	s.played = append(s.played, played{move.command, at, changes, refusal})
	s.Logf("at %d: %T %s: %v", s.now, move.command, asJSON{move.command}, refusal)
	if order, ok := move.command.(purchase); ok {
		quote, _ := order.quote.Quote(s.rows, at)
		s.checkQuote(quote, changes, refusal)
	}
	s.compare("deciding alone changed something")

	if s.mayHaveLeft(move.command, refusal) {
		return
	}
	before := s.promises()
	switch faults := move.onModel(); {
	case refusal == nil && faults != nil:
		s.Fatalf("accepted, and the model has %v", faults)
	case refusal == nil:
		s.set.Apply(changes)
		s.checkPromises(before, changes)
	case !slices.Contains(faults, refusal.Code):
		s.Fatalf("refused with %v, and the model has %v", refusal, faults)
	}
	s.compare("the rules and the model differ")
}

// mayHaveLeft accepts a refusal to cancel an order whose units a count may have presumed shipped.
func (s *simulation) mayHaveLeft(command shop.Command, refusal *shop.Refusal) bool {
	end, ends := command.(shop.EndOrder)
	if !ends || refusal == nil || refusal.Code != wire.OrderShipped {
		return false
	}
	o := s.orders[slices.IndexFunc(s.orders, func(o *order) bool { return o.id == int64(end.ID) })]
	for at, units := range o.openUnits() {
		if units > 0 && s.presumed[at] > 0 {
			return true
		}
	}
	return false
}

// asJSON is encoded only if a failure is shown.
type asJSON struct{ command shop.Command }

func (a asJSON) String() string { return string(must(json.Marshal(a.command))) }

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

// comparison fails unless some figures are the model's, and none is below 0.
type comparison func(what, which string, got []int64, want ...int64)

func (s *simulation) compare(complaint string) {
	same := func(what, which string, got []int64, want ...int64) {
		if !slices.Equal(got, want) || slices.Min(got) < 0 {
			s.Fatalf("%s: %s of %s are %v, and in the model %v", complaint, what, which, got, want)
		}
	}
	s.compareStock(same)
	s.compareLimits(same)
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
			same("a line's quantity, price, discount, points, refunded and shipped", got.ID,
				[]int64{line.Quantity, line.UnitPrice, line.Discount, line.Points, line.RefundedQuantity, line.ShippedQuantity},
				l.quantity, l.price, l.discount, l.points, l.refunded, l.shipped)
			s.compareAllocations(line, l)
			p, m := l.repaid()
			points, pointsBack, moneyBack = points+l.points, pointsBack+p, moneyBack+m
		}
		same("deadline, total, amount_due and refunds", string(got.Status)+" "+got.ID,
			[]int64{int64(row.ExpiresAt), got.Total, got.AmountDue, got.RefundedPoints, got.RefundedAmount, only(got.Status == o.status, 1)},
			o.deadline, o.total(), o.total()-points, pointsBack, moneyBack, 1)
	}
}

// unwind cancels or refunds every order, and undoes every saga, after which nothing may be lost or gained.
func (s *simulation) unwind() {
	for _, key := range slices.Sorted(maps.Keys(s.sagas)) {
		s.play(func() move { return s.undoSaga(key, false) })
	}
	for _, o := range s.orders {
		s.play(func() move { return s.undoOrder(o) })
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
	for id := range s.skus {
		known := sum(s.spots(id), func(at spot) int64 { return s.shelf(at).known() })
		if got := s.rows.SKU(id).Resource(); got.Available-got.Short != known || got.OnHand != known || got.Held != 0 || got.Shipped != got.Sold {
			s.Fatalf("%+v has %d on its shelves", got, known)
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
	for _, status := range []wire.CountStatus{wire.CountChanged, wire.CountUnchanged, wire.CountStale} {
		unseen[string(status)] = true
	}
	rapid.Check(t, func(t *rapid.T) {
		d := dice{T: t}
		s := simulate(t, newWorld(), 0, d.even(300), habit(d.even(int(habits))))
		for _, status := range s.countStatuses {
			delete(unseen, string(status))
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
