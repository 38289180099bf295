package audit

import (
	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/db"
)

// Correction is what would put one row's counters right.
type Correction struct {
	// Subject is the kind of row, such as sku. A wallet has a Member and no Name.
	Subject, Name, Member string
	// Deltas is what to add to each counter. A SKU's available is net of its short, and so may belong below 0.
	Deltas map[Counter]int64
	Jumps  []Jump
	// Counted is the sum of the jumps that a count has followed, and so has already made up for.
	Counted int64
	// CountingFrom is that of the limit which a purchase count is under.
	CountingFrom int64
}

// Counter is a column, or with a location a field in one of a SKU's lists.
type Counter struct{ Name, Location string }

// Jump is an unrecorded change that came after a segment of history, or before the first if that is 0.
type Jump struct {
	Segment int64 `json:"segment"`
	By      int64 `json:"by"`
}

func newCorrection(s subject) Correction {
	c := Correction{Subject: s.word, Name: s.name, Member: s.member, Deltas: map[Counter]int64{}}
	if s.subjectKind == ofWallet {
		c.Name, c.Member = "", s.name
	}
	return c
}

// postRepairs records the jumps that repairs have accounted for, and the points that they have written off. A
// repair's entry in the history counts for nothing: it only undoes a change that the books never had.
func (a *auditor) postRepairs() error {
	return a.scan("repairs", "id, created_at, subject, name, member_id, jumps, excess", func(row db.Row) {
		a.report.LastRepair = max(a.report.LastRepair, row.Int(0))
		var jumps []Jump
		if json.Unmarshal(row.Bytes(5), &jumps) != nil {
			a.fault(subject{}, "repair.record", "the record of the repair at %s is unreadable", timeOf(row.Int(1)<<idTimeShift))
		}
		post := func(h history, owner string) {
			for _, jump := range jumps {
				a.derived(account{book: h.jumps, name: owner, n: jump.Segment}, jump.By)
			}
		}
		switch row.Text(2) {
		case ofSKU.word:
			post(stockHistory, row.Text(3))
		case ofWallet.word:
			post(pointHistory, row.Text(4))
			a.derived(account{book: balances, name: row.Text(4)}, row.Int(6))
		}
	})
}

// overLimit reports a member who went over a limit with the order or claim of the id, unless a repair
// of their count has put that on record since.
func (a *auditor) overLimit(count subject, id int64, kind, detail string) error {
	repairedAt, err := a.q.Int("select created_at from repairs where subject = ? and name = ? and member_id = ? order by id desc limit 1",
		count.word, count.name, count.member)
	if err == nil && repairedAt < id>>idTimeShift && a.opts.Part.has(count) {
		_, miscounted := a.corrections[count]
		a.add(Discrepancy{Kind: kind, Detail: detail, Repairable: miscounted})
	}
	return err
}
