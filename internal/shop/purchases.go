package shop

// ItemKind says what a limit is on.
type ItemKind string

// The kinds of item that can have a limit.
const (
	ItemSKU     ItemKind = "sku"
	ItemProduct ItemKind = "product"
)

// MemberItem is a member in relation to one SKU or product.
type MemberItem struct {
	Member string
	Kind   ItemKind
	Item   string
}

// PurchaseCount is the units that a member holds or has bought under one limit, so that a member with a
// long history is checked as fast as a new one.
//
// A limit can reach back to before it was set. Those earlier orders are counted when the member next
// orders the item, newest first, and in several steps if there are many.
type PurchaseCount struct {
	MemberItem
	// CountingFrom is the limit's. If that has changed since, the count is out of date.
	CountingFrom ID
	// Units is for the member's orders from the id FirstOrder on.
	FirstOrder ID
	Units      int64
	Versioned
}

// RowKey implements Changeable.
func (p *PurchaseCount) RowKey() MemberItem { return p.MemberItem }

// SaveTo implements Row.
func (p *PurchaseCount) SaveTo(to Writer) { to.PutPurchaseCount(p) }

// OrderRange is a member's orders with ids from From up to, and without, Before.
type OrderRange struct {
	Member       string
	From, Before ID
}

// memberLimit is a limit as it binds one member.
type memberLimit struct {
	MemberItem
	Limit
	countingFrom ID
}

// firstOrder returns the lowest id of an order that counts toward the limit.
func (l memberLimit) firstOrder() ID {
	if l.Since < l.countingFrom.Time() {
		return FirstID(l.Since)
	}
	return max(FirstID(l.Since), l.countingFrom)
}

// stored returns the member's count as far as it has been made.
func (l memberLimit) stored(v View) PurchaseCount {
	if count := v.PurchaseCount(l.MemberItem); count != nil && count.CountingFrom == l.countingFrom {
		return *count
	}
	// Any order since counting began would have made a count.
	return PurchaseCount{MemberItem: l.MemberItem, CountingFrom: l.countingFrom, FirstOrder: max(l.countingFrom, l.firstOrder())}
}

// fewOrders is how many earlier orders are cheap enough to read again for each refusal or quote, which save nothing.
const fewOrders = 100

// count returns the member's count with one more step of earlier orders. That step needs a commit of
// its own if it was not the last, or was long.
func (l memberLimit) count(v View) (count PurchaseCount, needsCommit bool) {
	count = l.stored(v)
	if count.FirstOrder <= l.firstOrder() {
		return count, false
	}
	orders, more := v.PastOrders(OrderRange{Member: l.Member, From: l.firstOrder(), Before: count.FirstOrder})
	for _, order := range orders {
		for i := range order.Lines {
			for item := range order.Lines[i].items() {
				if l.covers(item) {
					count.Units += item.Quantity * order.unitsKept(&order.Lines[i])
				}
			}
		}
		count.FirstOrder = order.ID
	}
	if !more {
		count.FirstOrder = l.firstOrder()
	}
	return count, more || len(orders) > fewOrders
}

func (m MemberItem) covers(p Part) bool {
	return m.Kind == ItemSKU && p.SKU == m.Item || m.Kind == ItemProduct && p.Product == m.Item
}

// saveCount also changes the count's parent, whose version stands for it.
func (c *Changes) saveCount(v View, count PurchaseCount) {
	c.touchParent(v, count.MemberItem)
	row := edit(c, count.MemberItem, v.PurchaseCount(count.MemberItem))
	count.Versioned = row.Versioned
	*row = count
}

func (c *Changes) touchParent(v View, of MemberItem) {
	if of.Kind == ItemSKU {
		edit(c, of.Item, v.SKU(of.Item))
	} else {
		edit(c, of.Item, v.Product(of.Item))
	}
}

// countStep returns nil if the member's purchases under all the limits are known. Otherwise it returns the next step.
func countStep(v View, limits []wantedLimit) *Changes {
	var counts []PurchaseCount
	unfinished := false
	for _, l := range limits {
		if stored := l.stored(v); stored.FirstOrder > l.firstOrder() {
			count, needsCommit := l.count(v)
			if unfinished = unfinished || needsCommit; count != stored {
				counts = append(counts, count)
			}
		}
	}
	if !unfinished {
		return nil
	}
	step := &Changes{Unfinished: true}
	for _, count := range counts {
		step.saveCount(v, count)
	}
	return step
}

// countTaken adds a new order's units to the counts.
func (c *Changes) countTaken(v View, limits []wantedLimit) {
	for _, l := range limits {
		count, _ := l.count(v)
		count.Units += l.wanted
		c.saveCount(v, count)
	}
}

// eachLimitOn calls do for the limits that an order's line comes under. That may be the limit of a
// product which the SKU has left since.
func eachLimitOn(v View, order *Order, line *Line, do func(l memberLimit, unitsEach int64)) {
	for item := range line.items() {
		sku := v.SKU(item.SKU)
		if sku == nil {
			continue
		}
		if sku.Limit.PerMember > 0 {
			do(sku.limitFor(order.Member), item.Quantity)
		}
		if sku.Product != item.Product || sku.Inherited.Limit.PerMember > 0 {
			if product := v.Product(item.Product); product != nil && product.Limit.PerMember > 0 {
				do(product.limitFor(order.Member), item.Quantity)
			}
		}
	}
}

func needCountsOf(v View, order *Order) {
	for i := range order.Lines {
		eachLimitOn(v, order, &order.Lines[i], func(l memberLimit, _ int64) { v.PurchaseCount(l.MemberItem) })
	}
}

// countReturned takes a line's restocked units off the counts that have them.
func (c *Changes) countReturned(v View, order *Order, line *Line, units int64) {
	eachLimitOn(v, order, line, func(l memberLimit, unitsEach int64) {
		// Also without a count: another transaction may be making one from this order as it was.
		c.touchParent(v, l.MemberItem)
		if count := v.PurchaseCount(l.MemberItem); count != nil && count.CountingFrom == l.countingFrom && order.ID >= count.FirstOrder {
			count = edit(c, l.MemberItem, count)
			count.Units = max(0, count.Units-unitsEach*units) // a clock that was set back must not block a refund
		}
	})
}

// CountPurchases does for a quote the counting that an order does for itself.
type CountPurchases struct{ Quote *QuoteOrder }

// Needs implements Command.
func (c CountPurchases) Needs(v View) { c.Quote.goods(v, anyOrder).needCounts(v) }

// Decide implements Command.
func (c CountPurchases) Decide(v View, env Env) (*Changes, *Refusal) {
	limits := c.Quote.goods(v, env.ID).limits
	if step := countStep(v, limits); step != nil {
		return step, nil
	}
	for i := range limits {
		limits[i].wanted = 0
	}
	changes := &Changes{}
	changes.countTaken(v, limits)
	return changes, nil
}
