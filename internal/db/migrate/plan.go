// Package migrate creates a database's tables, and brings an older schema up to date.
//
// A migration is a row of steps, which goose keeps in order. A step is one or more transactions, each
// of which also records how far the step has come. So any instance can go on where another stopped, and
// no lock is held between two transactions, which suits a pooler.
package migrate

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"

	"github.com/stockade/stockade/internal/db"
)

// Schema is one version of the schema. The SQL in the folder of its number comes first, then its Steps,
// and last each index that the SQL puts on a table of an earlier version.
type Schema struct {
	// OldestWriter is the oldest schema whose releases may still write. To raise it fences off the
	// others before anything changes.
	OldestWriter int64
	// LockOrder is the order in which the fence locks tables. The default is the table stockade alone,
	// which every transaction reads first from schema 2 on. A list must have every table that the SQL changes.
	LockOrder []string
	Steps     []Step
}

// Step is a Backfill or a Func.
type Step interface {
	step() (step, error)
}

// Func is Go code that runs once, in one transaction, on a new database too. It must not change a
// table's definition, nor do work that grows with the shop.
type Func struct {
	Name string
	Run  func(db.Querier) error
}

func (f Func) step() (step, error) {
	if f.Name == "" || f.Run == nil {
		return step{}, errors.New("a Func needs Name and Run")
	}
	return step{name: f.Name, actions: []action{{run: f.Run}}}, nil
}

// stepsPerSchema makes 203 the number of schema 2's fourth step.
const stepsPerSchema = 100

type step struct {
	number int64
	name   string
	// A step has either actions or a backfill.
	actions  []action
	backfill *Backfill
	// opens is the schema whose SQL the step runs, or nil.
	opens *Schema
	// besideWrites marks an index that is built while older releases go on writing.
	besideWrites bool
	// fences says that the step's schema shuts out a release which could write before it.
	fences bool
}

func (s step) schema() int64 { return s.number / stepsPerSchema }

// Plan is all the steps of all schemas.
type Plan struct {
	steps        []step
	version      int64
	oldestWriter int64
}

// Load reads the schemas, from version 1 up. Each has its SQL in a folder such as 0001.
func Load(files fs.FS, schemas ...Schema) (*Plan, error) {
	p := &Plan{}
	for _, schema := range schemas {
		p.version++
		if err := p.add(files, schema); err != nil {
			return nil, fmt.Errorf("schema %d: %w", p.version, err)
		}
	}
	found, err := fs.Glob(files, "*/*.sql")
	for _, file := range found {
		if version, _ := strconv.ParseInt(file[:4], 10, 64); version < 1 || version > p.version || file[4] != '/' {
			return nil, fmt.Errorf("%s belongs to none of the schemas 1 to %d", file, p.version)
		}
	}
	return p, err
}

func (p *Plan) add(files fs.FS, schema Schema) error {
	if schema.OldestWriter < max(1, p.oldestWriter) || schema.OldestWriter > p.version {
		return fmt.Errorf("OldestWriter must be from %d to %d", max(1, p.oldestWriter), p.version)
	}
	statements, err := readStatements(files, fmt.Sprintf("%04d", p.version))
	if err != nil {
		return err
	}
	if err := checkLockOrder(schema.LockOrder, statements); err != nil {
		return err
	}
	steps, indexes := []step{{name: "change the tables", opens: &schema}}, []step{}
	created, fences := map[string]bool{}, schema.OldestWriter > p.oldestWriter
	for _, s := range statements {
		if created[s.creates] = s.removes == ""; s.index != "" && !created[s.table] {
			indexes = append(indexes, step{name: "build the index " + s.index, besideWrites: !fences, actions: []action{{statement: s}}})
		} else {
			steps[0].actions = append(steps[0].actions, action{statement: s})
		}
	}
	for _, declared := range schema.Steps {
		s, err := declared.step()
		if err != nil {
			return err
		}
		steps = append(steps, s)
	}
	if steps = append(steps, indexes...); len(steps) > stepsPerSchema {
		return fmt.Errorf("it has more than %d steps", stepsPerSchema)
	}
	for i, s := range steps {
		s.number, s.fences = p.version*stepsPerSchema+int64(i), fences
		p.steps = append(p.steps, s)
	}
	p.oldestWriter = schema.OldestWriter
	return nil
}

// checkLockOrder finds a table of an earlier schema that a statement would lock outside the stated order.
func checkLockOrder(order []string, statements []statement) error {
	locked := slices.Clone(order)
	for _, s := range statements {
		if s.creates != "" {
			locked = append(locked, s.creates)
		}
		if order != nil && s.table != "" && !slices.Contains(locked, s.table) {
			return fmt.Errorf("LockOrder lacks the table %s", s.table)
		}
	}
	return nil
}

// Version returns the newest schema.
func (p *Plan) Version() int64 { return p.version }

// upgrades leaves out schema 1, which a database has whole or not at all.
func (p *Plan) upgrades() []step {
	return slices.DeleteFunc(slices.Clone(p.steps), func(s step) bool { return s.schema() == 1 })
}

// creation is one step that makes a new database. It needs no fence and no backfill. Its number is the
// version, so that no release takes another's half-made database for its own.
func (p *Plan) creation(tune func(db.Querier) error) step {
	creation := step{number: p.version, name: "create the tables"}
	for _, s := range p.steps {
		creation.actions = append(creation.actions, s.actions...)
	}
	creation.actions = append(creation.actions, action{run: func(q db.Querier) error {
		if tune != nil {
			if err := tune(q); err != nil {
				return err
			}
		}
		if err := recordFinished(q, p.upgrades()); err != nil {
			return err
		}
		// Until now the version is 0, so that nobody takes half a new database for an old one.
		_, err := q.Exec(announcement(p.version, p.oldestWriter))
		return err
	}})
	return creation
}

// tables returns every name that a table has had.
func (p *Plan) tables() []string {
	names := map[string]bool{stepsTable: true}
	for _, s := range p.steps {
		for _, a := range s.actions {
			names[a.creates] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}
