package query

import (
	"context"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

var products = source[shop.Product, wire.Product]{"product", store.Products.Select, store.Products.Columns, (*shop.Product).Resource}

// ranking is a way to sort products.
type ranking struct {
	// scores selects the products that score above zero.
	scores string
	// unscored is the condition on the others. It asks an index about one product, whatever the planner
	// believes of the tables' sizes; a join with scores can take the square of the catalog.
	unscored string
}

var rankings = map[string]*ranking{
	"likes": {
		"select product, likes as score from like_counts where likes > 0",
		"coalesce((select likes from like_counts where product = products.id), 0) = 0",
	},
	"sold": {
		"select product, sum(sold + sold_unlimited) as score from skus where sold + sold_unlimited > 0 group by product",
		"coalesce((select sum(sold + sold_unlimited) from skus where product = products.id), 0) = 0",
	},
}

// Product returns one product.
func (r *Reader) Product(ctx context.Context, id string) (wire.Product, error) {
	id, err := shop.Identifier("id", id)
	if err != nil {
		return wire.Product{}, err
	}
	product, err := products.get(ctx, r, "id", id, id)
	if err != nil {
		return product, err
	}
	return r.Described(ctx, product)
}

// Described adds its likes, sales and SKUs to a product.
func (r *Reader) Described(ctx context.Context, product wire.Product) (wire.Product, error) {
	one := []wire.Product{product}
	err := r.db.Read(ctx, func(q db.Querier) error { return describe(q, one) })
	return one[0], err
}

// ProductFilter narrows and sorts a list of products.
type ProductFilter struct {
	// Search is words that the id or the name must contain, in any letter case.
	Search string
	// Sort is likes or sold, most first. Ties, and a list without a sort, go by id.
	Sort string
}

// Products lists products.
func (r *Reader) Products(ctx context.Context, by ProductFilter, p Paging) (page wire.Page[wire.Product], err error) {
	var in input
	list := productList{name: "product " + by.Sort, search: in.text("q", by.Search), ranking: rankings[by.Sort]}
	if by.Sort != "" && list.ranking == nil {
		return page, wire.Invalidf("sort", "must be likes or sold")
	}
	if in.err != nil {
		return page, in.err
	}
	limit, after, err := p.start(list.name)
	if err != nil {
		return page, err
	}
	err = r.db.Snapshot(ctx, func(q db.Querier) (err error) {
		if page, err = list.read(q, limit, after); err != nil {
			return err
		}
		return describe(q, page.Items)
	})
	return page, err
}

type productList struct {
	name, search string
	// ranking is nil for a list by id.
	ranking *ranking
}

// read returns the products that score, and then the others, so that the many that score nothing
// never need sorting.
func (l productList) read(q db.Querier, limit int, after *position) (wire.Page[wire.Product], error) {
	page := wire.Page[wire.Product]{Items: []wire.Product{}}
	var last position
	add := func(row db.Row) error {
		if len(page.Items) == limit {
			page.NextCursor = last.cursor()
			return db.ErrStop
		}
		product, err := products.columns.Decode(row)
		if err == nil {
			page.Items = append(page.Items, product.Resource())
			last = position{List: l.name, Number: row.Int(len(products.columns)), Text: product.ID}
		}
		return err
	}
	columns := products.columns.Names()

	if l.ranking != nil && (after == nil || after.Number > 0) {
		var f filter
		f.containing(l.search)
		if after != nil {
			f.add("score <= ? and (score < ? or product > ?)", after.Number, after.Number, after.Text)
		}
		err := q.Each(add, "select "+columns+", score from ("+l.ranking.scores+") ranked join products on id = product"+f.String()+
			" order by score desc, product limit ?", append(f.args, limit+1)...)
		if err != nil || page.NextCursor != nil {
			return page, err
		}
		after = nil
	}

	var f filter
	f.containing(l.search)
	if after != nil {
		f.add("id > ?", after.Text)
	}
	if l.ranking != nil {
		f.add(l.ranking.unscored)
	}
	err := q.Each(add, "select "+columns+", 0 from products"+f.String()+" order by id limit ?", append(f.args, limit+1-len(page.Items))...)
	return page, err
}

func describe(q db.Querier, items []wire.Product) error {
	if len(items) == 0 {
		return nil
	}
	byID, ids := map[string]*wire.Product{}, make([]string, len(items))
	for i := range items {
		items[i].SKUs = []string{}
		byID[items[i].ID], ids[i] = &items[i], items[i].ID
	}
	var f filter
	f.among("product", ids)
	err := q.Each(func(row db.Row) error {
		product := byID[row.Text(0)]
		product.SKUs = append(product.SKUs, row.Text(1))
		product.Sold += row.Int(2)
		return nil
	}, "select product, sku, sold + sold_unlimited from skus"+f.String()+" order by product, sku", f.args...)
	if err != nil {
		return err
	}
	return q.Each(func(row db.Row) error {
		byID[row.Text(0)].Likes = row.Int(1)
		return nil
	}, "select product, likes from like_counts"+f.String(), f.args...)
}
