package database

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"testing"

	"github.com/ncruces/go-sqlite3"
	"golang.org/x/sync/errgroup"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

func body[T any](format string, args ...any) (decoded T) {
	if err := json.Unmarshal(fmt.Appendf(nil, format, args...), &decoded); err != nil {
		panic(err)
	}
	return decoded
}

// trade runs every kind of statement that the cycle has, on rows of one name, and adds to every table.
func trade(t *testing.T, s *ops.Service, name string) (err error) {
	ctx, calls := t.Context(), 0
	call := func() ops.Call {
		calls++
		return ops.Call{Key: fmt.Sprint(name, "/", calls)}
	}
	var order ops.Made[wire.Order]
	for _, step := range []func(){
		func() {
			_, err = s.EditSKU(ctx, name, shop.Edit{Replace: true}, body[wire.SKUFields](`{"price": 100, "limit_per_member": 5, "limit_since": "2001-01-01T00:00:00Z"}`))
		},
		func() {
			_, err = s.EditProduct(ctx, name, shop.Edit{}, body[wire.ProductFields](`{"limit_per_member": 9}`))
		},
		func() { _, err = s.AdjustStock(ctx, call(), name, body[wire.StockAdjustment](`{"delta": 9}`)) },
		func() { _, err = s.AdjustPoints(ctx, call(), name, body[wire.PointsAdjustment](`{"delta": 9}`)) },
		func() {
			_, err = s.EditCoupon(ctx, name, shop.Edit{Replace: true}, body[wire.CouponFields](`{"amount_off": 1, "limit_per_member": 2}`))
		},
		func() { _, err = s.ClaimCoupon(ctx, call(), name, wire.ClaimRequest{Member: name}) },
		func() { _, err = s.ClaimCoupon(ctx, call(), name, wire.ClaimRequest{Member: name}) },
		func() {
			order, err = s.PlaceOrder(ctx, call(), body[wire.OrderRequest](
				`{"member": %[1]q, "coupon": %[1]q, "points": 1, "lines": [{"sku": %[1]q, "quantity": 1}]}`, name))
		},
		func() { _, err = s.CancelOrder(ctx, "", order.Resource.ID) },
	} {
		if step(); err != nil {
			return err
		}
	}
	return nil
}

// rowsRead counts the rows and index entries that the database's one connection has read. On SQLite
// it counts instructions, of which a scan takes several a row.
func rowsRead(t *testing.T, d *db.DB) (n int64) {
	t.Helper()
	switch d.Engine() {
	case db.PostgreSQL:
		exec(t, d, "select pg_stat_force_next_flush()")
		n, _ = strconv.ParseInt(value(t, d, `select (select sum(seq_tup_read) from pg_stat_user_tables where schemaname = current_schema())
			+ (select sum(idx_tup_read) from pg_stat_user_indexes where schemaname = current_schema())`), 10, 64)
	case db.MySQL:
		must(t, d.Read(t.Context(), func(q db.Querier) error {
			return q.Each(func(row db.Row) error {
				n += row.Int(1)
				return nil
			}, "show session status like 'Handler_read%'")
		}))
	default:
		for _, readOnly := range []bool{false, true} {
			must(t, d.Batch(t.Context(), db.BatchOptions{ReadOnly: readOnly}, func(b db.Batch) error {
				for stmt := range b.(interface {
					Stmts() iter.Seq[*sqlite3.Stmt]
				}).Stmts() {
					n += int64(stmt.Status(sqlite3.STMTSTATUS_VM_STEP, false))
				}
				return nil
			}))
		}
	}
	return n
}

// serve has one connection, which keeps its plans from first to last.
func serve(t *testing.T, location string) (*db.DB, *ops.Service) {
	d := open(t, location, db.Options{Connections: 1})
	e, err := engine.Start(d, engine.Options{})
	must(t, err)
	t.Cleanup(e.Close)
	return d, ops.New(d, e)
}

// The entries that such a search passes over are in no statistic, so this counts the searches.
func TestPostgresStopsSeekingAKeyInTheWrongIndex(t *testing.T) {
	t.Parallel()
	d, service := serve(t, dbtest.New(t, db.PostgreSQL))
	trades := 0
	searches := func() int {
		const count = "select idx_scan from pg_stat_user_indexes where schemaname = current_schema() and indexrelname = 'skus_by_product'"
		exec(t, d, "select pg_stat_force_next_flush()")
		before, _ := strconv.Atoi(value(t, d, count))
		trades++
		must(t, trade(t, service, strconv.Itoa(trades)))
		exec(t, d, "select pg_stat_force_next_flush()")
		after, _ := strconv.Atoi(value(t, d, count))
		return after - before
	}
	byProduct := searches()
	exec(t, d, "alter table skus set (autovacuum_enabled = off)", "analyze skus")
	searches()
	exec(t, d, `insert into skus select (jsonb_populate_record(skus, jsonb_build_object('sku', 'x' || n))).*
		from skus, generate_series(1, 5000) n where sku = '1'`)
	eventually(t, func() error {
		if n := searches(); n > byProduct {
			return fmt.Errorf("%d searches of skus_by_product, of which %d are by product", n, byProduct)
		}
		return nil
	})
}

func TestTheCycleReadsNoMoreRowsOnceItsTablesHaveGrown(t *testing.T) {
	const growth = 300
	for _, analysed := range []bool{false, true} {
		t.Run(fmt.Sprint("analysed=", analysed), func(t *testing.T) {
			t.Parallel()
			dbtest.Each(t, func(t *testing.T, location string) {
				d, service := serve(t, location)
				cost := func(name string) int64 {
					before := rowsRead(t, d)
					must(t, trade(t, service, name))
					return rowsRead(t, d) - before
				}

				cost("first")
				// Nothing analyses a SQLite file by itself.
				if analysed && d.Engine() != db.SQLite {
					analyse(t, d, "orders, wallets, coupons, skus, products, claims, claim_counts, idempotency_keys")
				}
				small := cost("small")
				var growing errgroup.Group
				growing.SetLimit(30) // they all wait for the one connection, each against its own deadline
				for i := range growth {
					growing.Go(func() error { return trade(t, service, strconv.Itoa(i)) })
				}
				must(t, growing.Wait())
				if large := cost("large"); small == 0 || large-small > growth/2 {
					t.Errorf("the same commands read %d rows at first, and %d with %d more in each table", small, large, growth)
				}
			})
		})
	}
}

// The entries that a search without its first column passes over are in no statistic, so this looks at the indexes.
func TestNoPostgresIndexLeadsWithTheColumnThatItsConditionFixes(t *testing.T) {
	t.Parallel()
	d := open(t, dbtest.New(t, db.PostgreSQL), db.Options{})
	const partial = `select count(*) from pg_index join pg_class on oid = indexrelid
		where relnamespace = current_schema()::regnamespace and indpred is not null`
	const fixed = ` and pg_get_expr(indpred, indrelid) like '(' || pg_get_indexdef(indexrelid, 1, true) || ' = %'`
	if all, useless := value(t, d, partial), value(t, d, partial+fixed); all == "0" || useless != "0" {
		t.Errorf("%s of %s partial indexes lead with a constant", useless, all)
	}
}

// guestShop is a shop in which one member, "guest", has nearly all orders and claims.
type guestShop struct {
	*ops.Service
	t      *testing.T
	db     *db.DB
	engine *engine.Engine
}

func (g guestShop) repeat(times int, command shop.Command, err error) {
	g.t.Helper()
	must(g.t, err)
	for _, result := range g.engine.DoAll(g.t.Context(), slices.Repeat([]engine.Request{{Command: command}}, times)) {
		must(g.t, result.Err)
	}
}

func (g guestShop) order(times int, format string, args ...any) {
	command, err := shop.NewPlaceOrder(body[wire.OrderRequest](format, args...))
	g.repeat(times, command, err)
}

// backdate gives a SKU a limit of 1 that reaches back over all orders. Another year has them counted afresh.
func (g guestShop) backdate(sku string, year int) {
	_, err := g.EditSKU(g.t.Context(), sku, shop.Edit{}, body[wire.SKUFields](`{"limit_per_member": 1, "limit_since": "%d-01-01T00:00:00Z"}`, year))
	must(g.t, err)
}

// grow adds overdue holds, sales, usable claims and lapsed ones.
func (g guestShop) grow(n int) {
	g.order(n, `{"member": "guest", "hold_seconds": 600, "lines": [{"sku": "tee", "quantity": 1}]}`)
	g.order(n, `{"member": "guest", "lines": [{"sku": "tee", "quantity": 1}]}`)
	for _, code := range []string{"usable", "lapsed"} {
		command, err := shop.NewClaimCoupon(code, wire.ClaimRequest{Member: "guest"})
		g.repeat(n, command, err)
	}
	for _, ageing := range []string{
		"update orders set expires_at = 1000 + id % 7 where status = 'held' and expires_at > 2000",
		"update claims set ends_at = 1000, usable_until = 1000 where coupon = 'lapsed' and ends_at = 0",
	} {
		must(g.t, g.db.Write(g.t.Context(), func(q db.Querier) error {
			_, err := q.Exec(ageing)
			return err
		}))
	}
	if g.db.Engine() == db.PostgreSQL {
		exec(g.t, g.db, "reindex table orders", "reindex table claims") // or the old row versions count as read
	}
}

// quote has the engine load what an order needs.
func (g guestShop) quote(format string, args ...any) {
	command, err := shop.NewQuoteOrder(body[wire.OrderRequest](format, args...))
	must(g.t, err)
	must(g.t, g.engine.Peek(g.t.Context(), command.Needs, func(shop.View, shop.Env) {}))
}

// findOverdue is not seen by rowsRead on SQLite, whose plans for it are tested in package store.
func (g guestShop) findOverdue() {
	must(g.t, g.db.Poll(g.t.Context(), func(q db.Querier) error {
		tables, err := store.FindOverdue(q)
		if err != nil || len(tables) != 1 {
			return fmt.Errorf("%d tables are overdue, with the error %w", len(tables), err)
		}
		for range 3 {
			if commands, err := tables[0].Next(q, 5); err != nil || len(commands) != 5 {
				return fmt.Errorf("%d holds came next, with the error %w", len(commands), err)
			}
		}
		return nil
	}))
}

// costs returns the rows that each kind of select reads.
func (g guestShop) costs() map[string]int64 {
	const item = `"lines": [{"sku": %q, "quantity": 1}]`
	// The guest is refused once the orders are counted, and a refusal saves nothing.
	if _, err := g.PlaceOrder(g.t.Context(), ops.Call{Key: "refused"}, body[wire.OrderRequest](`{"member": "guest", "lines": [{"sku": "counted", "quantity": 2}]}`)); err == nil {
		g.t.Fatal("the guest got past the limit")
	}
	costs := map[string]int64{}
	for name, do := range map[string]func(){
		"a step of the guest's orders": func() { g.quote(`{"member": "guest", `+item+`}`, "a") },
		"a step for several limits": func() {
			g.quote(`{"member": "guest", "lines": [{"sku": "a", "quantity": 1}, {"sku": "b", "quantity": 1}, {"sku": "c", "quantity": 1}]}`)
		},
		"a rare member's orders":  func() { g.quote(`{"member": "rare", `+item+`}`, "a") },
		"orders that are counted": func() { g.quote(`{"member": "guest", `+item+`}`, "counted") },
		"usable claims":           func() { g.quote(`{"member": "guest", "coupon": "usable", `+item+`}`, "tee") },
		"ended claims":            func() { g.quote(`{"member": "guest", "coupon": "lapsed", `+item+`}`, "tee") },
		"deadlines":               g.findOverdue,
	} {
		before := rowsRead(g.t, g.db)
		do()
		costs[name] = rowsRead(g.t, g.db) - before
	}
	return costs
}

func TestOrdersClaimsAndDeadlinesAreFoundByIndexWhenAGuestHasNearlyAll(t *testing.T) {
	const first, growth = 750, 1000
	for _, analysed := range []bool{false, true} {
		t.Run(fmt.Sprint("analysed=", analysed), func(t *testing.T) {
			t.Parallel()
			dbtest.Each(t, func(t *testing.T, location string) {
				d := open(t, location, db.Options{Connections: 1})
				e, err := engine.Start(d, engine.Options{NoExpiry: true})
				must(t, err)
				t.Cleanup(e.Close)
				g := guestShop{ops.New(d, e), t, d, e}
				limited := []string{"a", "b", "c", "counted"}
				for _, sku := range append(limited, "tee") {
					_, err = g.EditSKU(t.Context(), sku, shop.Edit{Replace: true}, body[wire.SKUFields](`{"price": 100, "unlimited": true}`))
					must(t, err)
				}
				for _, code := range []string{"usable", "lapsed"} {
					_, err = g.EditCoupon(t.Context(), code, shop.Edit{Replace: true}, body[wire.CouponFields](`{"amount_off": 1, "limit_per_member": 9999}`))
					must(t, err)
				}
				g.order(2, `{"member": "rare", "lines": [{"sku": "tee", "quantity": 1}]}`)
				measure := func(n, year int) map[string]int64 {
					g.grow(n)
					for _, sku := range limited {
						g.backdate(sku, year)
					}
					if analysed && d.Engine() != db.SQLite {
						analyse(t, d, "orders, claims, sagas")
					}
					return g.costs()
				}

				small, large := measure(first, 2001), measure(growth, 2002)
				for name, cost := range large {
					if small[name] == 0 && d.Engine() != db.SQLite || cost-small[name] > growth/10 {
						t.Errorf("%s: %d rows were read at first, and %d with %d more of each kind", name, small[name], cost, growth)
					}
				}
				step := large["a step of the guest's orders"]
				if several, counted := large["a step for several limits"], large["orders that are counted"]; several > step*3/2 || counted > step/10 {
					t.Errorf("a step reads %d rows for one limit and %d for three, and a finished count reads %d", step, several, counted)
				}
			})
		})
	}
}
