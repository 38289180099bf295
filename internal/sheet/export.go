package sheet

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"math"
	"strconv"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/money"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
)

// ExportOptions says what an export has.
type ExportOptions struct {
	query.Period
	// Lines gives a row for each line of an order, a shipment or a refund, and not one for the whole.
	Lines bool
}

// Export writes one kind of file.
type Export func(*exporter) error

// Exports has each kind by its name.
var Exports = map[string]Export{
	"catalog": exportCatalog, "stock": exportStock, "locations": exportLocations,
	"orders": exportOrders, "shipments": exportShipments, "refunds": exportRefunds, "points": exportPoints,
}

// To streams the export from one snapshot, so its rows agree while orders flow and its memory is flat.
func (export Export) To(ctx context.Context, out io.Writer, database *db.DB, opts ExportOptions) error {
	return database.Snapshot(ctx, func(q db.Querier) error {
		code, err := store.Currency(q)
		if err != nil {
			return err
		}
		e := &exporter{ExportOptions: opts, q: q, csv: csv.NewWriter(out)}
		if e.currency, err = money.Parse(code); err != nil {
			return err
		}
		if err := export(e); err != nil {
			return err
		}
		e.csv.Flush()
		return e.csv.Error()
	})
}

type exporter struct {
	ExportOptions
	q        db.Querier
	csv      *csv.Writer
	currency money.Currency
}

// column is one column of an export of rows of the type R.
type column[R any] struct {
	name string
	cell func(R) string
}

func text[R any](name string, value func(R) string) column[R] {
	return column[R]{name, func(row R) string { return escapeText(value(row)) }}
}

func number[R any](name string, value func(R) int64) column[R] {
	return column[R]{name, func(row R) string { return integer(value(row)) }}
}

// amount says in its name when it is in minor units, which it is for a database without a currency.
func amount[R any](e *exporter, name string, value func(R) int64) column[R] {
	if e.currency.Code == "" {
		name += "_minor"
	}
	return column[R]{name, func(row R) string { return e.currency.Decimal(value(row)) }}
}

func timestamp[R any](name string, value func(R) shop.Time) column[R] {
	return column[R]{name, func(row R) string {
		if t := value(row); t != 0 {
			return t.String()
		}
		return ""
	}}
}

func flag[R any](name string, value func(R) bool) column[R] {
	return column[R]{name, func(row R) string { return strconv.FormatBool(value(row)) }}
}

func currencyCode[R any](e *exporter) column[R] {
	return column[R]{"currency", func(R) string { return e.currency.Code }}
}

// writer writes the header, and returns what writes a row.
func writer[R any](e *exporter, columns ...column[R]) func(R) error {
	cells := make([]string, len(columns))
	for i, c := range columns {
		cells[i] = c.name
	}
	failed := e.csv.Write(cells)
	return func(row R) error {
		for i, c := range columns {
			cells[i] = c.cell(row)
		}
		return cmp.Or(failed, e.csv.Write(cells))
	}
}

func each[K comparable, R any](e *exporter, table *store.Table[K, R], do func(*R) error, clause string, args ...any) error {
	return e.q.Each(func(from db.Row) error {
		row, err := table.Columns.Decode(from)
		if err != nil {
			return err
		}
		return do(row)
	}, table.Select+" "+clause, args...)
}

// created returns the clause for the rows whose ids are of the period, or up to slack after it, oldest first.
func (e *exporter) created(slack shop.Time) (clause string, args []any) {
	before := shop.ID(math.MaxInt64)
	if e.To != 0 {
		before = shop.FirstID(e.To + slack)
	}
	return "where id >= ? and id < ? order by id", []any{int64(shop.FirstID(e.From)), int64(before)}
}

func eachCreated[R any](e *exporter, table *store.Table[shop.ID, R], slack shop.Time, do func(*R) error) error {
	clause, args := e.created(slack)
	return each(e, table, do, clause, args...)
}
