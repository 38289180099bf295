package main

import (
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/stockade/stockade/internal/db"
)

// The yardstick is the fastest way to write one order in plain SQL: points, the order, its key with
// its event, and stock, in one durable commit. It pays for no HTTP, auth, validation or history.

// plainDialect is how one database writes it.
type plainDialect struct {
	text, serial string
	order        func(skus int) []plainStatement
	placeholder  string
}

type plainStatement struct {
	sql  string
	args func(plainOrder) []any
}

type plainOrder struct {
	member, key string
	skus        []any
}

const deadlockDetected = "40P01"

var plainBody = "'" + strings.Repeat("x", 200) + "'"

// inOneStatement saves PostgreSQL every round trip but one.
func inOneStatement(skus int) []plainStatement {
	placeholders := make([]string, skus)
	for i := range placeholders {
		placeholders[i] = fmt.Sprint("$", i+3)
	}
	return []plainStatement{{`with w as (update plain_wallets set n = n - 100 where id = $1 returning id),
		o as (insert into plain_orders (member_id, body) select id, ` + plainBody + ` from w returning body),
		e as (insert into plain_events (event_key, body) select $2, body from o returning 1)
		update plain_skus set n = n - 1 from e where id in (` + strings.Join(placeholders, ", ") + ")",
		func(o plainOrder) []any { return append([]any{o.member, o.key}, o.skus...) }}}
}

// inOneTransaction takes the hot row last, so that it is locked the shortest.
func inOneTransaction(skus int) []plainStatement {
	return []plainStatement{
		{"update plain_wallets set n = n - 100 where id = ?", func(o plainOrder) []any { return []any{o.member} }},
		{"insert into plain_orders (member_id, body) values (?, " + plainBody + ")", func(o plainOrder) []any { return []any{o.member} }},
		{"insert into plain_events (event_key, body) values (?, " + plainBody + ")", func(o plainOrder) []any { return []any{o.key} }},
		{"update plain_skus set n = n - 1 where id in (" + db.Marks(skus) + ")", func(o plainOrder) []any { return o.skus }},
	}
}

var plainDialects = map[db.Engine]plainDialect{
	db.SQLite:     {"text", "integer primary key", inOneTransaction, "?"},
	db.MySQL:      {"varbinary(64)", "bigint auto_increment primary key", inOneTransaction, "?"},
	db.PostgreSQL: {`text collate "C"`, "bigserial primary key", inOneStatement, "$1"},
}

// withPlainTables makes the yardstick's tables for one scenario. They keep the shop's first size.
func (b *bench) withPlainTables(use func(plainDialect) (result, error)) (result, error) {
	d := plainDialects[b.db.Engine()]
	counter := " (id " + d.text + " primary key, n bigint not null check (n >= 0))"
	err := b.execute(
		"drop table if exists plain_skus", "drop table if exists plain_wallets", "drop table if exists plain_orders", "drop table if exists plain_events",
		"create table plain_skus"+counter, "create table plain_wallets"+counter,
		"create table plain_orders (id "+d.serial+", member_id "+d.text+", body text)",
		"create index plain_orders_by_member on plain_orders (member_id, id)",
		"create table plain_events (id "+d.serial+", event_key "+d.text+" unique, body text)",
		fillCounters("plain_skus", b.SKUs, sku), fillCounters("plain_wallets", b.Members, member),
	)
	if err == nil {
		err = b.analyze()
	}
	if err != nil {
		return result{}, err
	}
	return use(d)
}

func fillCounters(table string, n int, id func(int) string) string {
	rows := make([]string, n)
	for i := range rows {
		rows[i] = fmt.Sprintf("('%s', %d)", id(i), plenty)
	}
	return "insert into " + table + " values " + strings.Join(rows, ", ")
}

// plainOrders reports the best of a few numbers of clients.
func plainOrders(draw skuPicker) func(*bench) (result, error) {
	return func(b *bench) (result, error) {
		return b.withPlainTables(func(d plainDialect) (best result, err error) {
			statements := d.order(len(draw(b.SKUs)))
			prepared := make([]*sql.Stmt, len(statements))
			for i, statement := range statements {
				if prepared[i], err = b.db.Pool().PrepareContext(b.ctx, statement.sql); err != nil {
					return best, err
				}
				defer prepared[i].Close()
			}
			place := func() (int, error) {
				order := plainOrder{member: member(rand.N(b.Members)), key: newKey()}
				for _, i := range draw(b.SKUs) {
					order.skus = append(order.skus, sku(i))
				}
				err := b.placePlain(order, statements, prepared)
				// One statement locks its rows in whatever order its plan meets them.
				if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == deadlockDetected {
					return 0, nil
				}
				return 1, err
			}
			most := b.db.Writers()
			for _, clients := range slices.Compact([]int{min(2, most), min(4, most), most}) {
				r, err := timed(b.Duration/2, clients, func(int) (operation, error) { return place, nil }).run(b.ctx)
				if err != nil {
					return best, err
				}
				if r.PerSecond >= best.PerSecond {
					best, best.Note = r, fmt.Sprint("clients: ", clients)
				}
			}
			return best, nil
		})
	}
}

// placePlain passes no context, which the drivers would pay to watch.
func (b *bench) placePlain(order plainOrder, statements []plainStatement, prepared []*sql.Stmt) error {
	if len(prepared) == 1 {
		_, err := prepared[0].Exec(statements[0].args(order)...)
		return err
	}
	tx, err := b.db.Pool().Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails after a commit
	for i, statement := range statements {
		if _, err := tx.Stmt(prepared[i]).Exec(statement.args(order)...); err != nil {
			return err
		}
	}
	return tx.Commit()
}

func plainGet(b *bench) (result, error) {
	return b.withPlainTables(func(d plainDialect) (result, error) {
		get, err := b.db.Pool().PrepareContext(b.ctx, "select n from plain_wallets where id = "+d.placeholder)
		if err != nil {
			return result{}, err
		}
		defer get.Close()
		return timed(b.readDuration(), 1, func(int) (operation, error) {
			var n int64
			return func() (int, error) { return 1, get.QueryRow(member(rand.N(b.Members))).Scan(&n) }, nil
		}).run(b.ctx)
	})
}
