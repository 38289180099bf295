package main

import (
	"fmt"

	"github.com/stockade/stockade/internal/db"
)

// catalogs has how each database lists the scratch tables, renews their statistics, and sums their bytes.
var catalogs = map[db.Engine]struct{ tables, analyze, bytes string }{
	db.SQLite: {bytes: "select (page_count - freelist_count) * page_size from pragma_page_count, pragma_freelist_count, pragma_page_size"},
	db.PostgreSQL: {
		"select tablename from pg_tables where schemaname = current_schema()", "analyze ",
		"select sum(pg_total_relation_size(quote_ident(tablename)))::bigint from pg_tables where schemaname = current_schema()",
	},
	db.MySQL: {
		"select table_name from information_schema.tables where table_schema = database()", "analyze table ",
		"select sum(data_length + index_length) from information_schema.tables where table_schema = database()",
	},
}

// analyze does now what a server would soon do by itself.
func (b *bench) analyze() error {
	catalog := catalogs[b.db.Engine()]
	if catalog.analyze == "" {
		return nil
	}
	var statements []string
	err := b.db.Read(b.ctx, func(q db.Querier) error {
		return q.Each(func(row db.Row) error {
			statements = append(statements, catalog.analyze+row.Text(0))
			return nil
		}, catalog.tables)
	})
	if err != nil {
		return err
	}
	return b.execute(statements...)
}

func (b *bench) execute(statements ...string) error {
	for _, statement := range statements {
		if _, err := b.db.Pool().ExecContext(b.ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) number(query string) (n int64, err error) {
	err = b.db.Pool().QueryRowContext(b.ctx, query).Scan(&n)
	return n, err
}

func (b *bench) bytesStored() (int64, error) {
	if err := b.analyze(); err != nil {
		return 0, err
	}
	return b.number(catalogs[b.db.Engine()].bytes)
}

// weighed notes how much the database grows by for each order: its row, key, history, event and indexes.
func weighed(run func(*bench) (result, error)) func(*bench) (result, error) {
	return func(b *bench) (result, error) {
		before, err := b.bytesStored()
		if err != nil {
			return result{}, err
		}
		r, err := run(b)
		if err != nil {
			return r, err
		}
		after, err := b.bytesStored()
		r.Note = fmt.Sprintf("%d bytes stored an order", (after-before)/int64(max(1, r.done)))
		return r, err
	}
}
