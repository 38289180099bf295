package sheet

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/wire"
)

var pointsLayout = &layout{
	name: "opening balances",
	headers: map[field][]string{
		fieldMember: {"member", "member id", "customer", "customer id", "user id"},
		fieldPoints: {"points", "balance", "points balance", "opening balance"},
	},
	fits: func(h *header) bool { return h.has(fieldMember) && h.has(fieldPoints) },
}

// opening is one member's opening balance.
type opening struct {
	Position
	member string
	points int64
}

// pointsRun is one import of opening balances.
type pointsRun struct {
	*run
	// due are to be credited, and reopenings are for members who were opened with another amount.
	due, reopenings []opening
}

// ImportPoints checks a whole file of opening balances, and then credits those that no earlier run has.
func ImportPoints(ctx context.Context, service *ops.Service, file io.Reader, opts Options) (*Report, error) {
	r, err := startRun(ctx, service, file, []*layout{pointsLayout}, opts)
	if err != nil {
		return nil, err
	}
	p, report := &pointsRun{run: r}, r.report
	openings := readOpenings(r.table)
	if opts.Total != nil && *opts.Total != report.FileTotal {
		report.judge(opts)
		report.Stopped = true
		return report, fmt.Errorf("the rows that could be read add up to %d points, and --total is %d", report.FileTotal, *opts.Total)
	}

	err = p.check(ctx, len(openings), func(v ops.Preview, i int) {
		v.Wallet(openings[i].member)
		v.Opened(openings[i].member, openings[i].points)
	}, func(v ops.Preview, i int) { p.plan(v, openings[i]) })
	if err != nil {
		return nil, err
	}
	if err := p.rejectReopenings(ctx); err != nil {
		return nil, err
	}
	if may, err := p.mayWrite(ctx); !may || err != nil {
		return report, err
	}
	report.Credited, report.Points = 0, 0
	return report, p.apply(ctx, len(p.due), func(i int) step {
		row, _ := ops.OpeningBalanceRow(p.due[i].member, p.due[i].points) // plan has checked it
		return step{p.due[i].Position, row}
	}, func(i int, _ ops.Imported) { report.credit(p.due[i]) })
}

func (c *Counts) credit(o opening) {
	c.Credited++
	c.Points += o.points
}

func readOpenings(t *table) (openings []opening) {
	first, repeated := map[string]Position{}, map[string]bool{}
	for r := range t.rows() {
		member, points := r.identifier(fieldMember), r.whole(fieldPoints)
		switch {
		case member == "":
			r.lacks("member")
		case !points.Sent:
			r.lacks("points. Write 0 for none")
		case points.Value < 0:
			r.fail(fieldPoints, "is below zero")
		case !r.bad && t.report.FileTotal > wire.MaxAmount-points.Value:
			r.fail(fieldPoints, "takes the file's total over the limit of %d", int64(wire.MaxAmount))
		case !r.bad:
			t.report.FileTotal += points.Value
		}
		// Even equal rows may be two grants to add up, or one row pasted twice.
		if earlier, again := first[member]; again && member != "" {
			const twice = "the member %q is also on %s. Leave one row with the whole balance"
			t.report.reject(r.Position, twice, member, earlier)
			if !repeated[member] {
				t.report.reject(earlier, twice, member, r.Position)
			}
			repeated[member] = true
		} else if first[member] = r.Position; !r.bad {
			openings = append(openings, opening{r.Position, member, points.Value})
		}
	}
	return slices.DeleteFunc(openings, func(o opening) bool { return repeated[o.member] })
}

func (p *pointsRun) plan(v ops.Preview, o opening) {
	switch opened, same := v.Opened(o.member, o.points); {
	case same:
		p.report.Repeated++
		return
	case opened:
		p.reopenings = append(p.reopenings, o)
		return
	case o.points == 0:
		p.report.Unchanged++
		return
	}
	row, err := ops.OpeningBalanceRow(o.member, o.points)
	if err == nil {
		err = v.Try(row).Err
	}
	if err != nil {
		p.report.reject(o.Position, "%s", detail(err))
		return
	}
	if wallet := v.Wallet(o.member); wallet != nil && wallet.Balance > 0 {
		p.report.note(o.Position, "the opening balance is added to points that the member already has", strconv.Quote(o.member))
	}
	p.due = append(p.due, o)
	p.report.credit(o)
}

// rejectReopenings looks up the earlier amount only for the first few, because each costs a search of a ledger.
func (p *pointsRun) rejectReopenings(ctx context.Context) error {
	for i, o := range p.reopenings {
		earlier := "another amount"
		if i < shownOfEach {
			entry, err := p.service.OpeningBalance(ctx, o.member)
			if err != nil {
				return err
			}
			if entry != nil {
				earlier = integer(entry.Delta)
			}
		}
		p.report.reject(o.Position, "%q was already given an opening balance of %s. Correct it with a points adjustment", o.member, earlier)
	}
	return nil
}
