package store

import (
	"context"
	"crypto/rand"

	"github.com/stockade/stockade/internal/db"
)

// LockNamespace returns the name that all of a database's instances lock under, by whatever URL they
// reach it. The first to ask draws it.
func LockNamespace(ctx context.Context, database *db.DB) (name string, err error) {
	err = database.Write(ctx, func(q db.Querier) error {
		name = ""
		err := q.Each(func(row db.Row) error {
			name = row.Text(0)
			return nil
		}, "select name from lock_namespace")
		if err == nil && name == "" {
			name = rand.Text()[:12]
			_, err = q.Exec("insert into lock_namespace (id, name) values (1, ?)", name)
		}
		return err
	})
	return name, err
}
