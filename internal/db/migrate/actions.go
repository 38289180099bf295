package migrate

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/stockade/stockade/internal/db"
)

// action is a statement, or else Go code.
type action struct {
	statement
	run func(db.Querier) error
}

// announcement states a schema. The releases of schema 1 go by its version alone, and the column
// for the oldest writer arrives with schema 2, already filled.
func announcement(version, oldestWriter int64) string {
	if version <= 2 {
		return fmt.Sprintf("update stockade set schema_version = %d", version)
	}
	return fmt.Sprintf("update stockade set schema_version = %d, oldest_writer = %d", version, oldestWriter)
}

// opening returns what comes before a schema's own SQL. After the announcement no transaction of a
// release that is fenced off gets far, and the drains wait for those that were already under way.
func (r runner) opening(s step) []action {
	if s.opens == nil {
		return nil
	}
	actions := []action{{statement: statement{sql: announcement(s.schema(), s.opens.OldestWriter)}}}
	tables, schema := s.opens.LockOrder, r.Schema()
	if !s.fences || schema.Drain == nil {
		return actions
	}
	if tables == nil || schema.Definition != nil { // an order is of no use for locks that end with their statement
		tables = []string{"stockade"}
	}
	for _, table := range tables {
		actions = append(actions, action{statement: statement{sql: schema.Drain(table), table: table}})
	}
	return actions
}

// lookAhead clears the way for a step. An engine that cannot take DDL back must also find what would stop
// it halfway, with the fence up: a name that is taken, a privilege that is missing, or a table that an
// audit or a dump has open.
func (r runner) lookAhead(q db.Querier, s step, tables map[string]bool) error {
	schema := r.Schema()
	var changed []string
	for _, a := range s.actions {
		if _, exists := tables[a.table]; exists && !slices.Contains(changed, a.table) {
			changed = append(changed, a.table)
		}
		if _, taken := tables[a.creates]; taken && schema.Definition != nil {
			return fmt.Errorf("the table %s is not Stockade's, whose tables need a database of their own", a.creates)
		}
		delete(tables, a.removes)
	}
	if schema.StopUpkeep != nil && changed != nil && s.schema() > 0 && !s.besideWrites {
		return schema.StopUpkeep(q, changed)
	}
	if schema.Definition == nil || s.opens == nil || !s.fences {
		return nil
	}
	for _, table := range changed {
		if _, err := q.Exec(schema.Drain(table)); err != nil {
			return err
		}
	}
	return nil
}

// perform runs the actions that are left.
func (r runner) perform(ctx context.Context, q db.Querier, s step, reached *record) error {
	schema, actions := r.Schema(), slices.Concat(r.opening(s), s.actions)
	for i := reached.done; i < int64(len(actions)); i++ {
		a := actions[i]
		var err error
		switch {
		case schema.Definition != nil && a.table != "":
			err = r.defineOnce(q, a, i, reached)
		case schema.Definition != nil:
			err = r.changeOnce(q, a, i, reached)
		case schema.BuildIndex != nil && s.besideWrites:
			err = schema.BuildIndex(ctx, q, r.Pool(), a.index, schema.Render(a.sql))
		default:
			err = r.do(q, a)
		}
		if err != nil {
			return err
		}
	}
	return reached.finish(q, int64(len(actions)))
}

func (r runner) do(q db.Querier, a action) error {
	if a.run != nil {
		return a.run(q)
	}
	if _, err := q.Exec(r.Schema().Render(a.sql)); err != nil {
		return fmt.Errorf("%.80q: %w", a.sql, err)
	}
	return nil
}

// changeOnce changes rows together with the record, although earlier DDL has ended the transaction.
func (r runner) changeOnce(q db.Querier, a action, number int64, reached *record) error {
	if _, err := q.Exec("start transaction"); err != nil {
		return err
	}
	if err := r.do(q, a); err != nil {
		return err
	}
	return reached.save(q, number+1, "")
}

// defineOnce runs DDL that commits by itself. If a crash leaves it open whether the statement ran, the
// table's definition tells. No error is ever taken for work that is done.
func (r runner) defineOnce(q db.Querier, a action, number int64, reached *record) error {
	fingerprint := func() (string, error) {
		definition, err := r.Schema().Definition(q, a.table)
		return fmt.Sprintf("%x", sha256.Sum256([]byte(definition))), err
	}
	before, err := fingerprint()
	if err != nil || reached.done == number && reached.resumeFrom != "" && reached.resumeFrom != before {
		return err
	}
	if err := reached.save(q, number, before); err != nil {
		return err
	}
	failure := r.do(q, a)
	if failure == nil {
		return nil
	}
	// Nothing is open any more, and whoever mends the fault may change the table.
	if after, err := fingerprint(); err == nil && after == before {
		return errors.Join(failure, reached.save(q, number, ""))
	}
	return failure
}
