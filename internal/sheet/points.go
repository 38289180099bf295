package sheet

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/shop"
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
	Place
	member string
	points int64
}

// request has a key of the member alone, so no file can open a balance twice, and the amount as its
// fingerprint, so another amount is refused.
func (o *opening) request() engine.Request {
	command, _ := shop.NewAdjustPoints(o.member, wire.PointsAdjustment{Delta: o.points, Reason: "opening balance"}) // checked with its row
	return engine.Request{Command: command, Key: keyOf("opening balance", o.member), Fingerprint: o.points}
}

// ImportPoints checks a whole file of opening balances, and then credits those that no earlier run has.
func ImportPoints(ctx context.Context, e *engine.Engine, file io.Reader, opts Options) (*Report, error) {
	t, err := openTable(file, []*layout{pointsLayout}, opts)
	if err != nil {
		return nil, err
	}
	r, report := &run{e, t}, t.report
	openings := readOpenings(t)
	if opts.Total != nil && *opts.Total != report.FileTotal {
		report.judge(opts)
		report.Stopped = true
		return report, fmt.Errorf("the rows that could be read add up to %d points, and --total is %d", report.FileTotal, *opts.Total)
	}

	var due []opening
	err = r.check(ctx, len(openings), func(v view, i int) {
		v.Wallet(openings[i].member)
		v.UsedKey(openings[i].request().Key)
	}, func(v view, at shop.Env, i int) {
		if openings[i].isDue(v, at, report) {
			due = append(due, openings[i])
			report.credit(openings[i])
		}
	})
	if err != nil {
		return nil, err
	}
	if may, err := r.mayWrite(); !may || err != nil {
		return report, err
	}
	report.Credited, report.Points = 0, 0
	return report, r.apply(ctx, len(due), func(i int) (Place, engine.Request) { return due[i].Place, due[i].request() },
		func(i int, _ *shop.Changes) { report.credit(due[i]) })
}

func (c *Counts) credit(o opening) {
	c.Credited++
	c.Points += o.points
}

func readOpenings(t *table) (openings []opening) {
	first, repeated := map[string]Place{}, map[string]bool{}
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
			t.report.reject(r.Place, twice, member, earlier)
			if !repeated[member] {
				t.report.reject(earlier, twice, member, r.Place)
			}
			repeated[member] = true
		} else if first[member] = r.Place; !r.bad {
			openings = append(openings, opening{r.Place, member, points.Value})
		}
	}
	return slices.DeleteFunc(openings, func(o opening) bool { return repeated[o.member] })
}

func (o *opening) isDue(v view, at shop.Env, report *Report) bool {
	request := o.request()
	switch receipt := v.UsedKey(request.Key); {
	case receipt != nil && receipt.Fingerprint == o.points:
		report.Repeated++
		return false
	case receipt != nil:
		report.reject(o.Place, "%q was already given an opening balance of %d. Correct it with a points adjustment", o.member, receipt.Fingerprint)
		return false
	case o.points == 0:
		report.Unchanged++
		return false
	}
	if _, refusal := request.Command.Decide(v, at); refusal != nil {
		report.reject(o.Place, "%s", detail(refusal))
		return false
	}
	if wallet := v.Wallet(o.member); wallet != nil && wallet.Balance > 0 {
		report.note(o.Place, "the opening balance is added to points that the member already has", strconv.Quote(o.member))
	}
	return true
}
