package mysql

import (
	"fmt"

	"github.com/stockade/stockade/internal/db"
)

// refuseContested sends what is queued, if any of the statements inserts contested rows.
//
// InnoDB looks for an insert's duplicate under that row's lock. If another transaction has made the
// row since this one found it missing, the insert would wait for it out of the global order, and
// could deadlock. So a plain read looks first.
func (b *batch) refuseContested(statements []db.Statement) error {
	var reads []db.Statement
	for _, s := range statements {
		if key := s.Contested; key != nil {
			reads = append(reads, db.Statement{
				Template: &db.Template{Table: s.Table, Fields: key, By: key}, Values: s.Values[:len(key)],
				Each: func(db.Row) error { return fmt.Errorf("%w: it made a row of %s first", db.ErrConflict, s.Table) },
			})
		}
	}
	if reads == nil {
		return nil
	}
	return b.Send(reads...)
}
