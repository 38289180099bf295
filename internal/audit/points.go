package audit

import "github.com/stockade/stockade/internal/db"

type pointEntry struct {
	Cause string `json:"cause"`
	Delta int64  `json:"delta"`
	After int64  `json:"after"`
	Order int64  `json:"order"`
}

var (
	pointHistory  = newHistory("point_history", ofWallet, "balance")
	balances      = counterBook("wallet.balance", ofWallet, "balance", "has a balance of {stored}, and the ledger adds up to {derived}")
	heldPoints    = counterBook("wallet.held", ofWallet, "held", "has {stored} points held, and their held orders come to {derived}")
	pointsOfOrder = &book{kind: "ledger.order", of: ofWallet, text: "{order} has {derived} points of member {name}, and the ledger says {stored}"}
)

func (a *auditor) postWallets() error {
	return a.scan("wallets", "member_id, balance, held, last_page, pages", func(row db.Row) {
		member, balance := row.Text(0), row.Int(1)
		a.stored(account{book: balances, name: member}, balance)
		a.stored(account{book: heldPoints, name: member}, row.Int(2))
		a.postHead(pointHistory, member, row.Int(3), row.Int(4), balance)
	})
}

func (a *auditor) postPointEntries() error {
	return postHistory(a, pointHistory, func(member string, _ int64, e *pointEntry) (change, after int64) {
		if e.Cause == "repair" {
			return e.Delta, e.After
		}
		a.derived(account{book: balances, name: member}, e.Delta)
		if e.Cause != "adjustment" {
			a.stored(account{book: pointsOfOrder, name: member, order: e.Order}, -e.Delta)
		}
		return e.Delta, e.After
	})
}
