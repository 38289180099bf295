package audit

import "github.com/stockade/stockade/internal/db"

type pointEntry struct {
	Cause string `json:"cause"`
	Delta int64  `json:"delta"`
	After int64  `json:"after"`
	Order int64  `json:"order"`
}

var (
	pointTrail    = newTrail("point_history", "wallet", "member")
	balances      = &book{"wallet.balance", "member {member} has a balance of {stored}, and the ledger adds up to {derived}"}
	heldPoints    = &book{"wallet.held", "member {member} has {stored} points held, and the held orders have {derived}"}
	pointsOfOrder = &book{"ledger.order", "the ledger of {member} has {stored} points spent on {order}, and the order has {derived}"}
)

func (a *auditor) postWallets() error {
	return a.scan("wallets", "member_id, balance, held, last_page, pages", func(row db.Row) {
		member, balance := row.Text(0), row.Int(1)
		a.stored(account{book: balances, member: member}, balance)
		a.stored(account{book: heldPoints, member: member}, row.Int(2))
		a.postHead(pointTrail, member, row.Int(3), row.Int(4), balance)
	})
}

func (a *auditor) postPointPages() error {
	return postPages(a, pointTrail, func(member string, e *pointEntry) (change, after int64) {
		a.derived(account{book: balances, member: member}, e.Delta)
		if e.Cause != "adjustment" {
			a.stored(account{book: pointsOfOrder, member: member, order: e.Order}, -e.Delta)
		}
		return e.Delta, e.After
	})
}
