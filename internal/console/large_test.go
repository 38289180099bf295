package console_test

import (
	"flag"
	"net/http"
	"testing"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

var largeOrders = flag.Int64("orders", 5_000_000, "orders in BenchmarkPages, with a member for every 5 and a SKU for every 25")

// multiply adds n copies of a table's row. In the columns that differ, i is the copy's number.
func (s *testShop) multiply(n int64, table, differing, values, same, original string) {
	const atOnce = 10_000
	for first := int64(0); first < n; first += atOnce {
		must(0, s.DB.Write(s.tb.Context(), func(q db.Querier) error {
			_, err := q.Exec("insert into "+table+" ("+differing+", "+same+`)
				with recursive hundred (k) as (select 0 union all select k + 1 from hundred where k < 99)
				select `+values+", "+same+" from (select a.k * 100 + b.k + ? as i from hundred a, hundred b) numbers, "+
				"(select * from "+table+" where "+original+") original where i < ?", first, n)
			return err
		}))
	}
}

// copyTee adds n SKUs like "tee", which a search knows as beanies.
func (s *testShop) copyTee(n int64) {
	s.multiply(n, "skus", "sku, product, search_text", "concat('sku-', i), concat('p-', i), concat('sku-', i, ' merino beanie in moss green')",
		`name, price, status, unlimited, discountable, sale_starts_at, sale_ends_at, limit_per_member, limit_since, limit_set_at, product_status,
				product_limit_per_member, product_limit_since, product_limit_set_at, revision, available, held, sold, sold_unlimited, last_page, pages, version`, "sku = 'tee'")
}

// BenchmarkPages loads each page of a large shop. Its rows are copies, so its audit would not pass.
func BenchmarkPages(b *testing.B) {
	for _, engine := range dbtest.Engines {
		b.Run(string(engine), func(b *testing.B) {
			s := openShop(b, server.Config{DB: dbtest.New(b, engine), Currency: "EUR"})
			s.sell("tee", "Tee", 100)
			must(s.api.AdjustPoints(b.Context(), "", "m", wire.PointsAdjustment{Delta: 100}))
			order := s.order(wire.OrderRequest{Member: "m", Points: 10}, "tee", 1)
			n := *largeOrders
			s.copyTee(n / 25)
			s.multiply(n/5, "wallets", "member_id", "concat('m-', i)", "balance, held, last_page, pages, version", "member_id = 'm'")
			s.multiply(n/5, "stock_history", "id, owners", `i + 1, concat('["sku-', i % 5000, '"]')`, "previous, created_at, indexed_owner, sizes, entries",
				"id = (select last_page - last_page % 8 from skus where sku = 'tee')")
			s.multiply(n, "orders", "id, member_id", "i + 1, concat('m-', (i - i % 5))",
				`subtotal, discount, points, coupon, reference, metadata, status, expires_at, confirmed_at, refunded_points, refunded_amount, claim_id,
				limited, payment_reference, line_items, version`, "member_id = 'm'")
			v := s.admin()
			for _, page := range [][2]string{
				{"overview", "/console"}, {"skus", "/console/skus"}, {"search", "/console/skus?q=beanie"}, {"search without a match", "/console/skus?q=nothing"},
				{"sku", about("sku", "tee")}, {"orders", "/console/orders"}, {"held orders", "/console/orders?status=held"},
				{"reference", "/console/orders?q=web-1"}, {"order", about("order", order.ID)}, {"old order", about("order", shop.KindOrder.Format(1))},
				{"members", "/console/members"}, {"member", about("member", "m")}, {"coupons", "/console/coupons"}, {"api", "/console/api"},
			} {
				b.Run(page[0], func(b *testing.B) {
					for b.Loop() {
						if got := v.get(page[1]); got.StatusCode != http.StatusOK {
							b.Fatal(got.text())
						}
					}
				})
			}
		})
	}
}
