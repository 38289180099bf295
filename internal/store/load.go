package store

import (
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/workset"
)

// LoadOptions says how rows are loaded.
type LoadOptions struct {
	Lock bool
	// Stuck rows are left out, which blocks only the commands that need them.
	Stuck *Stuck
	// Recent, if set, supplies the rows that it remembers. They may be stale.
	Recent *Recent
}

// Load fills the set with the rows that needs looks at, and returns the database's time once they
// are locked. It takes one round trip; one more if a command starts from a saga or an order, and one more for
// products and purchase limits.
func Load(batch db.Batch, set *workset.Set, opts LoadOptions, needs func()) (shop.Time, error) {
	stuck := opts.Stuck
	if stuck == nil {
		stuck = &Stuck{}
	}
	var now shop.Time
	clock := readClock(&now)

	needs()
	round := sagas.load(nil, &set.Sagas, opts.Lock, stuck.sagas)
	if round = loadSKULists(append(round, loadOrders(set, opts.Lock, stuck)...), set); round != nil {
		if err := batch.Send(round...); err != nil {
			return 0, err
		}
		needs()
	}

	if opts.Recent != nil {
		opts.Recent.recall(set)
	}
	round = Wallets.load(nil, &set.Wallets, opts.Lock, stuck.wallets)
	round = Coupons.load(round, &set.Coupons, opts.Lock, stuck.coupons)
	round = SKUs.load(round, &set.SKUs, opts.Lock, stuck.skus)
	// What the locks guard is read by later statements, which see what the last holder committed.
	// Otherwise a repeat whose twin just took the last unit would hear "out of stock".
	round = Claims.load(round, &set.Claims, false, nil)
	round = tallies.load(round, &set.Tallies, false, nil)
	round = loadUnusedClaims(round, set)
	round = recheckAbsentSagas(round, set)
	round = receipts.load(round, &set.Receipts, false, nil)
	if err := batch.Send(append(round, clock)...); err != nil {
		return 0, err
	}
	needs()

	if round = loadPurchases(Products.load(nil, &set.Products, opts.Lock, stuck.products), set); round != nil {
		if err := batch.Send(append(round, clock)...); err != nil {
			return 0, err
		}
	}
	set.Verdict() // forget what needs missed on the way
	return now, nil
}

func readClock(now *shop.Time) db.Statement {
	return db.Statement{Template: db.Clock, Each: func(row db.Row) error {
		micros, err := db.ReadClock(row)
		*now = shop.Time(micros)
		return err
	}}
}

// orderBytes bounds the orders that one transaction decodes. A command that names only an order's id
// cannot be weighed before that.
const orderBytes = 1 << 20

func loadOrders(set *workset.Set, lock bool, stuck *Stuck) []db.Statement {
	round := Orders.load(nil, &set.Orders, lock, stuck.orders)
	if round == nil {
		return nil
	}
	fill, room := round[0].Each, orderBytes
	round[0].Each = func(row db.Row) error {
		if room < 0 {
			set.Orders.Postpone(shop.ID(row.Int(0)))
			return nil
		}
		room -= Orders.Columns.TextBytes(row)
		return fill(row)
	}
	return round
}

var skusOfProducts = &db.Template{
	Verb: db.Select, Table: "skus",
	Fields: []db.Field{{Name: "product", IsText: true}, {Name: "sku", IsText: true}},
	By:     []db.Field{{Name: "product", IsText: true}},
}

func loadSKULists(to []db.Statement, set *workset.Set) []db.Statement {
	products := set.ProductSKUs.TakeWanted(nil)
	if len(products) == 0 {
		return to
	}
	return append(to, db.Statement{Template: skusOfProducts, Values: textKeys.sorted(products), Each: func(row db.Row) error {
		set.ProductSKUs.Add(row.Text(0), row.Text(1))
		return nil
	}})
}

var unusedClaims = &db.Template{
	Verb: db.Select, Table: "claims", Fields: Claims.Columns.Fields(), By: holderColumns.Fields(), Filter: "order_id = 0",
}

func loadUnusedClaims(to []db.Statement, set *workset.Set) []db.Statement {
	holders := set.HolderClaims.TakeWanted(nil)
	if len(holders) == 0 {
		return to
	}
	return append(to, db.Statement{Template: unusedClaims, Values: holderKeys.sorted(holders), Each: decoding(Claims.Columns, func(claim *shop.Claim) {
		set.Claims.Fill(claim.ID, claim)
		set.HolderClaims.Add(claim.Holder, claim.ID)
	})})
}

var (
	limitedOrders  = ordersOfMembers("limited = 1 and id + 0 >= ?")
	unmarkedOrders = ordersOfMembers("limited = 0 and id + 0 >= ? and id + 0 < ?")
)

// ordersOfMembers selects orders that are held or were confirmed. "id + 0" keeps the planner off the
// primary key, whose range has every member's orders.
func ordersOfMembers(filter string) *db.Template {
	return &db.Template{
		Verb: db.Select, Table: "orders", Fields: Orders.Columns.Fields(),
		By:     []db.Field{{Name: "member_id", IsText: true}},
		Filter: filter + " and (status = 'held' or confirmed_at <> 0)",
	}
}

func loadPurchases(to []db.Statement, set *workset.Set) []db.Statement {
	members, window := set.Bought.TakeMembers(), set.Bought.Window
	if len(members) == 0 {
		return to
	}
	values, add := textKeys.sorted(members), decoding(Orders.Columns, set.Bought.Add)
	to = append(to, db.Statement{Template: limitedOrders, Values: values, Params: []int64{int64(shop.FirstID(window.Since))}, Each: add})
	if window.UnmarkedUntil != 0 {
		ids := []int64{int64(shop.FirstID(window.UnmarkedSince)), int64(shop.FirstID(window.UnmarkedUntil + 1))}
		to = append(to, db.Statement{Template: unmarkedOrders, Values: values, Params: ids, Each: add})
	}
	return to
}
