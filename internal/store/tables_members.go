package store

import (
	"cmp"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

// Wallets describes the wallets table.
var Wallets = lockable(30, "wallets", textKey("member_id", func(w *shop.Wallet) *string { return &w.Member }), layout[string, shop.Wallet]{
	counters: []counter[shop.Wallet]{
		{"balance", func(w *shop.Wallet) *int64 { return &w.Balance }},
		{"held", func(w *shop.Wallet) *int64 { return &w.Held }},
	},
	hasHistory: true,
	overlap:    rememberRows,
})

// Wallet implements shop.View.
func (v *View) Wallet(member string) *shop.Wallet { return Wallets.get(v, member) }

// PutWallet implements shop.Writer.
func (s *Set) PutWallet(row *shop.Wallet) { Wallets.put(s, row) }

// PointHistory is the points ledger.
var PointHistory = historyOf[shop.PointEntry](310, "point_history", Wallets, nil)

// AddPointEntry implements shop.Writer.
func (s *Set) AddPointEntry(e *shop.PointEntry) { PointHistory.append(s, e.Member, e) }

var purchaseCountKey = textsKey(func(p *shop.PurchaseCount) *shop.MemberItem { return &p.MemberItem },
	keyPart[shop.MemberItem]{"member_id", func(m *shop.MemberItem) *string { return &m.Member }},
	keyPart[shop.MemberItem]{"kind", func(m *shop.MemberItem) *string { return (*string)(&m.Kind) }},
	keyPart[shop.MemberItem]{"item", func(m *shop.MemberItem) *string { return &m.Item }},
)

var purchaseCounts = child(120, "purchase_counts", purchaseCountKey, layout[shop.MemberItem, shop.PurchaseCount]{
	state: db.Columns[shop.PurchaseCount]{
		db.Int("counting_from", func(p *shop.PurchaseCount) *shop.ID { return &p.CountingFrom }),
		db.Int("first_order", func(p *shop.PurchaseCount) *shop.ID { return &p.FirstOrder }),
		db.Int("units", func(p *shop.PurchaseCount) *int64 { return &p.Units }),
	},
})

// PurchaseCount implements shop.View.
func (v *View) PurchaseCount(of shop.MemberItem) *shop.PurchaseCount {
	return purchaseCounts.get(v, of)
}

// PutPurchaseCount implements shop.Writer.
func (s *Set) PutPurchaseCount(row *shop.PurchaseCount) { purchaseCounts.put(s, row) }

// idRange is the ids from one up to, and without, another.
type idRange struct{ from, before shop.ID }

// A transaction reads about pastOrdersAtOnce of them, and at least fewestPastOrders for each member.
const pastOrdersAtOnce, fewestPastOrders = 1000, 16

var pastOrders = newList("past orders", list[string, idRange, shop.ID, shop.Order]{
	table: Orders, owner: textKey("member_id", func(o *shop.Order) *string { return &o.Member }),
	after:   purchaseCounts,
	columns: Orders.Columns.Only("id", "member_id", "status", "confirmed_at", "line_items"),
	filter:  "id >= ? and id < ?", orderBy: "member_id desc, id desc", index: "orders_by_member",
	matches: func(o *shop.Order, ids idRange) bool { return ids.from <= o.ID && o.ID < ids.before },
	compare: func(a, b *shop.Order) int { return cmp.Compare(b.ID, a.ID) },
	params: func(ids idRange, members int) ([]int64, int64) {
		return []int64{int64(ids.from), int64(ids.before)}, int64(max(fewestPastOrders, pastOrdersAtOnce/members))
	},
})

// PastOrders implements shop.View.
func (v *View) PastOrders(r shop.OrderRange) ([]*shop.Order, bool) {
	return pastOrders.get(v, r.Member, idRange{r.From, r.Before})
}
