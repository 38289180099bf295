package simulation

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// move is one random command, and the same thing done to the model, which it changes unless it finds faults.
type move struct {
	command shop.Command
	onModel func() faults
}

// dice draws the moves of one simulation. Few names and small numbers make commands meet.
type dice struct {
	*rapid.T
	*model
	// prefix keeps apart the simulations that share a database.
	prefix string
	// id is the next command's.
	id shop.ID
	// oneLocation keeps all the stock at the default location.
	oneLocation bool
}

func (d *dice) upTo(low, high int64) int64 { return rapid.Int64Range(low, high).Draw(d.T, "n") }

// even draws from 0 to n-1 alike, where rapid's own draws favour small numbers.
func (d *dice) even(n int) int {
	const scatter = 0x9e3779b97f4a7c15
	return int(rapid.Uint64().Draw(d.T, "roll") * scatter >> 33 % uint64(n))
}

func (d *dice) oneIn(n int) bool { return d.even(n) == n-1 }

func among[T any](d *dice, choices ...T) T { return choices[d.even(len(choices))] }

func (d *dice) member() string  { return d.prefix + among(d, "ann", "bob") }
func (d *dice) sku() string     { return d.prefix + among(d, "a", "b", "c") }
func (d *dice) product() string { return d.prefix + among(d, "p", "q") }
func (d *dice) code() string    { return d.prefix + among(d, "x", "y") }

// bundleOrSKU names, one time in n, a SKU that usually has components.
func (d *dice) bundleOrSKU(n int) string {
	if d.oneIn(n) {
		return d.prefix + among(d, "set", "kit")
	}
	return d.sku()
}

// money is mostly small and awkward to divide, and now and then too large to multiply in 64 bits.
func (d *dice) money() int64 {
	if d.oneIn(10) {
		return d.upTo(1<<40, 1<<42)
	}
	return d.upTo(0, 1000)
}

// instant is on a whole second near now, where the clock can land exactly.
func (d *dice) instant(from, to int64) int64 { return (d.now/second + d.upTo(from, to)) * second }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func numberField(n int64) wire.Optional[int64] {
	return wire.Optional[int64]{Sent: true, Null: n == 0, Value: n}
}

func timeField(micros int64) wire.Optional[time.Time] {
	return wire.Optional[time.Time]{Sent: true, Null: micros == 0, Value: time.UnixMicro(micros)}
}

func statusField(paused bool) wire.Optional[wire.Status] {
	if paused {
		return wire.Set(wire.Paused)
	}
	return wire.Set(wire.Active)
}

// sometimes returns a value one time in n, and otherwise none.
func (d *dice) sometimes(n int, value int64) int64 { return only(d.oneIn(n), value) }

// editOf creates by PUT, and changes by PUT or PATCH.
func (d *dice) editOf(exists bool) shop.Edit {
	if exists {
		return shop.Edit{Replace: d.oneIn(2), IfMatch: []string{"*"}}
	}
	return shop.Edit{Replace: true}
}

// limit returns a new limit, and its start if the edit names one.
func (d *dice) limit(old limit, edit shop.Edit) (next limit, since wire.Optional[time.Time]) {
	next = limit{most: d.sometimes(3, among[int64](d, 2, 5, 12, 25)), setAt: cmp.Or(old.setAt, d.now)}
	switch {
	case next.most == 0:
		return limit{}, since
	case d.oneIn(2):
		next.since = d.instant(-30, 1)
		since = timeField(next.since)
	case old.most > 0 && !edit.Replace:
		next.since = old.since
	default:
		next.since = next.setAt
	}
	return next, since
}

func (d *dice) editSKU(id string) move {
	old, exists := d.skus[id]
	if !exists {
		old = &sku{}
	}
	s := &sku{
		product: d.product(), price: d.money(), opens: d.sometimes(12, d.instant(0, 2)), closes: d.sometimes(20, d.instant(3, 20)),
		paused: d.oneIn(30), unlimited: d.oneIn(5), fullPrice: d.oneIn(4),
	}
	var components wire.Optional[[]wire.Component]
	if s.components, components = d.components(id); s.components == nil || d.oneIn(20) {
		s.backorders = d.sometimes(3, among[int64](d, 1, 3, 9))
	} else {
		s.unlimited = false
	}
	fields := wire.SKUFields{
		BackorderLimit: wire.Set(s.backorders), Components: components,
		Price: wire.Set(s.price), Product: wire.Set(s.product), Status: statusField(s.paused), Unlimited: wire.Set(s.unlimited),
		Discountable: wire.Set(!s.fullPrice), SaleStartsAt: timeField(s.opens), SaleEndsAt: timeField(s.closes),
	}
	edit := d.editOf(exists)
	s.limit, fields.LimitSince = d.limit(old.limit, edit)
	fields.LimitPerMember = numberField(s.most)
	return move{must(shop.NewEditSKU(id, edit, fields)), func() faults {
		if f := d.bundleFaults(id, s); f != nil {
			return f
		}
		if d.skus[id] = s; d.products[s.product] == nil {
			d.products[s.product] = &product{}
		}
		return nil
	}}
}

func (d *dice) editProduct() move {
	id, p := d.product(), &product{paused: d.oneIn(20)}
	old, exists := d.products[id]
	if !exists {
		old = &product{}
	}
	fields := wire.ProductFields{Name: wire.Set("Goods"), Status: statusField(p.paused)}
	edit := d.editOf(exists)
	p.limit, fields.LimitSince = d.limit(old.limit, edit)
	fields.LimitPerMember = numberField(p.most)
	return move{must(shop.NewEditProduct(id, edit, fields)), func() faults {
		d.products[id] = p
		return nil
	}}
}

func (d *dice) editCoupon(code string) move {
	c := &coupon{
		offer:    offer{cap: d.sometimes(4, d.money()), minimum: d.sometimes(5, d.upTo(1, 2000)), starts: d.sometimes(8, d.instant(0, 2)), ends: d.sometimes(2, d.instant(3, 30))},
		quantity: among[int64](d, 1, 3, 99), perMember: among[int64](d, 1, 2, 9), claimsEnd: d.sometimes(6, d.instant(3, 9)), paused: d.oneIn(12), typed: d.oneIn(2),
	}
	if d.oneIn(2) {
		c.amount = 1 + d.money()
	} else {
		c.percent = d.upTo(1, 100)
	}
	fields := wire.CouponFields{
		AmountOff: numberField(c.amount), PercentOff: numberField(c.percent), MaxDiscount: numberField(c.cap), MinSubtotal: numberField(c.minimum),
		Quantity: wire.Set(c.quantity), LimitPerMember: wire.Set(c.perMember), ClaimOnOrder: wire.Set(c.typed), Status: statusField(c.paused),
		StartsAt: timeField(c.starts), EndsAt: timeField(c.ends), ClaimEndsAt: timeField(c.claimsEnd),
	}
	return move{must(shop.NewEditCoupon(strings.ToUpper(code), d.editOf(d.coupons[code] != nil), fields)), func() (f faults) {
		if f.when(c.quantity < d.claimed(code), wire.InvalidRequest); f == nil {
			d.coupons[code] = c
		}
		return f
	}}
}

func (d *dice) adjustPoints(member string, delta int64) move {
	return move{must(shop.NewAdjustPoints(member, wire.PointsAdjustment{Delta: delta})), func() (f faults) {
		if f.when(d.balance(member)+delta < 0, wire.InsufficientPoints); f == nil {
			d.credited[member] += delta
		}
		return f
	}}
}

func (d *dice) claim() move {
	code, member := d.code(), d.member()
	return move{must(shop.NewClaimCoupon(code, wire.ClaimRequest{Member: member})), func() faults {
		c, f := d.newClaim(code, member)
		if f == nil {
			d.claims = append(d.claims, c)
		}
		return f
	}}
}

// purchase is an order, with the quote for it.
type purchase struct {
	*shop.PlaceOrder
	quote *shop.QuoteOrder
}

func (d *dice) buy() move {
	r := wire.OrderRequest{Member: d.member(), PayInPoints: d.oneIn(8), Locations: d.preferredLocations()}
	for range among(d, 1, 1, 2, 2, 3, 4) {
		l := wire.Item(d.bundleOrSKU(4), among[int64](d, 1, 1, 2, 3))
		if d.oneIn(6) {
			l = wire.LineRequest{Name: "Tax", UnitPrice: new(d.money()), Quantity: l.Quantity}
		} else if d.oneIn(150) {
			l.SKU = "unknown"
		}
		r.Lines = append(r.Lines, l)
	}
	if !r.PayInPoints {
		r.Points = d.sometimes(2, d.upTo(1, 500))
	}
	if d.oneIn(2) {
		r.HoldSeconds = new(d.upTo(1, 4))
	}
	if d.oneIn(3) {
		r.Coupon = d.code()
	} else if d.oneIn(40) {
		r.Coupon = "unknown"
	}
	if first := d.skus[r.Lines[0].SKU]; first != nil && d.oneIn(16) {
		r.ExpectedTotal = new(first.price * *r.Lines[0].Quantity)
	}
	id := int64(d.id)
	return move{purchase{must(shop.NewPlaceOrder(r)), must(shop.NewQuoteOrder(r))}, func() faults { return d.place(id, r) }}
}

// recentOrder favours the latest orders, which are still open.
func (d *dice) recentOrder() *order {
	return among(d, d.orders[max(0, len(d.orders)-among(d, 2, 4, 99)):]...)
}

// orderWith mostly returns a confirmed order that has such a line, if there is one.
func (d *dice) orderWith(wanted func(line) bool) *order {
	fitting := slices.DeleteFunc(slices.Clone(d.orders), func(o *order) bool {
		return o.status != wire.Confirmed || !slices.ContainsFunc(o.lines, wanted)
	})
	if len(fitting) == 0 || d.oneIn(6) {
		return d.recentOrder()
	}
	return among(d, fitting...)
}

func (d *dice) changeOrder() move {
	o := d.recentOrder()
	id := shop.ID(o.id)
	kind := among(d, "confirm", "confirm", "extend", "release", "cancel", "expiry", "expiry", "refund", "refund", "refund")
	if kind == "cancel" && o.sentSilently {
		kind = "refund" // to cancel is to say that nothing has left
	}
	switch kind {
	case "confirm":
		again := d.oneIn(2) || o.status == wire.Expired && d.oneIn(2)
		r := wire.ConfirmRequest{Reacquire: again, PaymentReference: among(d, "", "card", "card", "cash")}
		return move{must(shop.NewConfirmOrder(id, r)), func() faults { return d.confirm(o, again, r.PaymentReference) }}
	case "extend":
		seconds := d.upTo(1, 4)
		return move{must(shop.NewExtendHold(id, wire.ExtendRequest{HoldSeconds: seconds})), func() faults { return d.extend(o, seconds) }}
	case "refund":
		if !d.oneIn(3) {
			o = d.orderWith(func(l line) bool { return l.out() > 0 && l.left() > 0 || !d.reporting })
		}
		return d.refundOrder(o)
	default:
		return move{shop.EndOrder{ID: id, Cause: wire.Cause(kind)}, func() faults { return d.end(o, wire.Cause(kind)) }}
	}
}

// undoOrder cancels an order, or refunds the rest of it if some has left.
func (d *dice) undoOrder(o *order) move {
	if o.status != wire.Confirmed || !o.hasShipment() && !o.sentSilently {
		return move{shop.EndOrder{ID: shop.ID(o.id), Cause: wire.ByCancel}, func() faults { return d.end(o, wire.ByCancel) }}
	}
	var returns []wire.RefundLineRequest
	for i, l := range o.lines {
		if l.refunded < l.quantity {
			returns = append(returns, wire.RefundLineRequest{Line: int64(i + 1), Quantity: l.quantity - l.refunded, Restock: new(true)})
		}
	}
	return move{must(shop.NewRefundOrder(shop.ID(o.id), wire.RefundRequest{Lines: returns})), func() faults { return d.refund(o, returns) }}
}

// open gives the shop something to sell, and its members something to spend.
func (s *simulation) open() {
	locations := []string{wire.DefaultLocation, "annex", "store"}
	if s.oneLocation {
		locations = locations[:1]
	}
	for _, name := range locations {
		s.play(func() move { return s.editLocation(name) })
	}
	for _, name := range []string{"a", "b", "c", "set", "kit"} {
		id := s.prefix + name
		for s.skus[id] == nil {
			s.play(func() move { return s.editSKU(id) })
		}
		for range only(s.skus[id].components == nil, int64(len(locations))) {
			s.play(func() move { return s.adjustStock(id, s.location(), among[int64](&s.dice, 2, 5, 9, 40)) })
		}
	}
	for _, code := range []string{"x", "y"} {
		s.play(func() move { return s.editCoupon(s.prefix + code) })
	}
	for _, member := range []string{"ann", "bob"} {
		s.play(func() move { return s.adjustPoints(s.prefix+member, 3000) })
	}
}

func (d *dice) trade() move {
	switch roll := d.even(22); {
	case roll >= 20:
		return d.sagaStep()
	case roll < 8 || roll < 16 && len(d.orders) == 0:
		return d.buy()
	case roll < 16:
		return d.changeOrder()
	case roll == 16:
		return d.claim()
	case roll == 17:
		return d.adjustPoints(d.member(), among[int64](d, -1, 1, 1)*(1+d.money()))
	case roll == 18:
		return d.editSKU(d.bundleOrSKU(3))
	case d.oneIn(2):
		return d.editProduct()
	}
	return d.editCoupon(d.code())
}
