package query

import (
	"context"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// SearchSKUs lists by id the SKUs that contain the words. No index finds a word inside a name, so a page
// looks at no more than most SKUs. It may then be short or empty, and still have a next one.
func (r *Reader) SearchSKUs(ctx context.Context, words string, most int, p Paging) (page wire.Page[wire.SKU], err error) {
	var in input
	var f filter
	if f.containing(in.text("q", words)); in.err != nil {
		return page, in.err
	}
	_, after, err := p.start(skus.name)
	if err != nil {
		return page, err
	}
	var from, last string
	if after != nil {
		from = after.Text
	}
	err = r.db.Read(ctx, func(q db.Querier) error {
		return q.Each(func(row db.Row) error {
			last = row.Text(0)
			return nil
		}, "select sku from skus where sku > ? order by sku limit 1 offset ?", from, most-1)
	})
	if err != nil {
		return page, err
	}
	if last != "" {
		f.add("sku <= ?", last)
	}
	if page, err = skus.byKey(ctx, r, &f, p, "sku", func(s *shop.SKU) string { return s.ID }); err != nil {
		return page, err
	}
	if page.NextCursor == nil && last != "" {
		page.NextCursor = position{List: skus.name, Text: last}.cursor()
	}
	return page, r.FillBundles(ctx, page.Items)
}
