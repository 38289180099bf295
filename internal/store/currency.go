package store

import (
	"context"
	"fmt"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/money"
)

// Currency returns the database's ISO 4217 code, or "" if none is set.
func Currency(q db.Querier) (code string, err error) {
	err = q.Each(func(row db.Row) error {
		code = row.Text(0)
		return nil
	}, "select currency from stockade")
	return code, err
}

// SetCurrency sets the database's currency once. Another one would change what every stored amount means.
func SetCurrency(ctx context.Context, database *db.DB, code string) error {
	unit, err := money.Parse(code)
	if err != nil {
		return err
	}
	return database.Write(ctx, func(q db.Querier) error {
		if _, err := q.Exec("update stockade set currency = ? where currency = ''", unit.Code); err != nil {
			return err
		}
		stored, err := Currency(q)
		if err == nil && stored != unit.Code {
			return fmt.Errorf("this database keeps its money in %s, which cannot be changed to %s", stored, unit.Code)
		}
		return err
	})
}
