package sheet

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"

	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// countRun is one import of a warehouse's counts.
type countRun struct {
	*run
	known  locations
	now    shop.Time
	counts []*count
	// due are those that passed the checks, and are not stale.
	due []*count
	// last is the SKU that was checked last, with its free units after the rows so far.
	last struct {
		sku  string
		free int64
	}
}

// ImportCounts checks a whole file of counts, and then applies each by the rule of the API's counts.
// A count that has been applied is stale afterwards, so the import is safe to run again.
func ImportCounts(ctx context.Context, service *ops.Service, file io.Reader, opts Options) (*Report, error) {
	r, err := startRun(ctx, service, file, countLayouts, opts)
	if err != nil {
		return nil, err
	}
	c, report := &countRun{run: r}, r.report
	report.Short = map[string]Remark{}
	if c.known, err = r.locations(ctx); err != nil {
		return nil, err
	}
	if c.now, err = service.Now(ctx); err != nil {
		return nil, err
	}
	if err := c.read(); err != nil {
		return nil, err
	}
	if err := c.findSplitSKUs(ctx); err != nil {
		return nil, err
	}
	c.eachShelfOnce()
	if err := c.inChunks("checking", len(c.counts), func(from, to int) error { return c.checkChunk(ctx, c.counts[from:to]) }); err != nil {
		return nil, err
	}
	if !report.judge(opts) || opts.DryRun {
		return report, nil
	}
	report.Counts, report.Short = Counts{Stale: report.Stale}, map[string]Remark{}
	return report, c.apply(ctx, len(c.due), func(i int) step {
		return step{c.due[i].Position, ops.CountRow(c.due[i].CountStock)}
	}, func(i int, result ops.Imported) { report.counted(c.due[i], result, result.Short) })
}

// findSplitSKUs moves variants to the SKUs that an import of the catalog gave them.
func (c *countRun) findSplitSKUs(ctx context.Context) error {
	if c.layout != shopifyCounts {
		return nil
	}
	return c.check(ctx, len(c.counts), func(v ops.Preview, i int) { v.SKU(c.counts[i].splitSKU) }, func(v ops.Preview, i int) {
		if one := c.counts[i]; v.SKU(one.splitSKU) != nil {
			one.Item.SKU = one.splitSKU
		}
	})
}

// eachShelfOnce sorts the counts and drops those that cannot be applied. Even equal rows may be two bins to add up, or one row pasted twice.
func (c *countRun) eachShelfOnce() {
	byShelf := func(a, b *count) int {
		return cmp.Or(cmp.Compare(a.Item.SKU, b.Item.SKU), cmp.Compare(a.Item.Location, b.Item.Location))
	}
	slices.SortFunc(c.counts, func(a, b *count) int { return cmp.Or(byShelf(a, b), cmp.Compare(a.Line, b.Line)) })
	for i := 1; i < len(c.counts); i++ {
		const twice = "the SKU %q at %q is also on %s. Leave one row with the whole count"
		earlier, one := c.counts[i-1], c.counts[i]
		if byShelf(earlier, one) != 0 {
			continue
		}
		if !earlier.bad {
			c.report.reject(earlier.Position, twice, one.Item.SKU, one.Item.Location, one.Position)
		}
		c.report.reject(one.Position, twice, one.Item.SKU, one.Item.Location, earlier.Position)
		earlier.bad, one.bad = true, true
	}
	c.counts = slices.DeleteFunc(c.counts, func(one *count) bool { return one.bad || one.Item.OnHand == nil })
}

func (c *countRun) checkChunk(ctx context.Context, counts []*count) error {
	commands := make([]*shop.CountStock, len(counts))
	for i, one := range counts {
		commands[i] = one.CountStock
	}
	if err := c.service.ReadTraffic(ctx, commands); err != nil {
		return err
	}
	return c.service.Preview(ctx, func(v ops.Preview) {
		for _, command := range commands {
			v.Needs(ops.CountRow(command))
		}
	}, func(v ops.Preview) {
		for _, one := range counts {
			c.plan(v, one)
		}
	})
}

func (c *countRun) plan(v ops.Preview, one *count) {
	sku, result := v.SKU(one.Item.SKU), v.Try(ops.CountRow(one.CountStock))
	switch {
	case sku == nil:
		c.report.reject(one.Position, "there is no SKU %q. Import it with the catalog first", one.Item.SKU)
	case result.Err != nil:
		c.report.reject(one.Position, "%s", detail(result.Err))
	case !result.Changed:
		c.report.counted(one, result, 0)
	case one.nowhere && onlyLocation(sku) != wire.DefaultLocation: // its units would be found a second time
		c.report.reject(one.Position, "%q is kept at other locations than the default one. Say where it was counted, with --location", sku.ID)
	case one.committed > one.promised(sku):
		c.report.reject(one.Position, "%q has %d committed, and orders here account for %d, so the rest would be sold again. To count them as free, pass --column committed=",
			sku.ID, one.committed, one.promised(sku))
	default:
		if c.last.sku != sku.ID {
			c.last.sku, c.last.free = sku.ID, sku.Available-sku.Short
		}
		c.last.free += result.Units
		c.due = append(c.due, one)
		c.report.counted(one, result, -c.last.free)
	}
}

// promised returns the most units on the shelf that can have belonged to the shop's orders.
func (one *count) promised(sku *shop.SKU) int64 {
	units := sku.UnitsAt(one.Item.Location).Held
	for _, then := range one.Then {
		if then.Location == one.Item.Location {
			units += then.Sold - then.Left
		}
	}
	return units
}

func (r *Report) counted(one *count, result ops.Imported, short int64) {
	switch result.Count {
	case wire.CountStale:
		r.Stale++
		return
	case wire.CountUnchanged:
		r.Unchanged++
	case wire.CountChanged:
		r.Restocked++
		r.Found, r.Missing = r.Found+max(0, result.Units), r.Missing+max(0, -result.Units)
	}
	if delete(r.Short, one.Item.SKU); short > 0 {
		r.Short[one.Item.SKU] = Remark{one.Position, strconv.Quote(one.Item.SKU) + " by " + integer(short)}
	}
}
