package db

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// Each folder is one version of the schema, written once for every engine with the placeholders
// that a SchemaDialect fills:
//
//	$ID      an identifier, compared byte for byte
//	$NAME    a short name or a reference, likewise
//	$WORD    a word of up to 32 bytes
//	$TEXT    text of any length
//	$INT     a 64-bit integer
//	$FLAG    0 or 1
//	$SERIAL  a primary key that the database numbers, and never reuses
//	$BY_ID   ends a table whose primary key is an integer
//	$BY_KEY  ends a table whose primary key is text
//	$HOT     is $BY_KEY for a table whose rows are updated all the time
//
// A partial index leads with the column of its condition, so that it also works as a full one, as it
// must on MySQL. There a statement may also run twice, and must then do nothing or fail as a duplicate.
//
//go:embed migrations
var migrations embed.FS

// SchemaVersion is the version of the schema that this release reads and writes.
const SchemaVersion = 2

// ErrNewerSchema keeps a release away from what a later one has stored.
var ErrNewerSchema = fmt.Errorf("%w: its schema belongs to a newer release of Stockade, so upgrade this one", ErrUnavailable)

// ErrNoSchema is what MustExist gives for a database that has no Stockade tables.
var ErrNoSchema = errors.New("the database has no Stockade tables")

// SchemaDialect is how an engine's migrations differ.
type SchemaDialect struct {
	// Exists counts the tables named stockade.
	Exists string
	// Lock makes instances that start together take turns, until they have migrated.
	Lock []string
	// Render fills a statement's placeholders.
	Render func(statement string) string
	// AlreadyDone is for an engine whose DDL commits by itself, so that a crash can leave half a
	// migration. It recognises the error of a statement that runs for the second time.
	AlreadyDone func(error) bool
	// Inspect runs at every start, and Finish after the migrations. Both are optional.
	Inspect, Finish func(Querier) error
}

// Clock selects the time and the schema's version, which ReadClock takes apart.
var Clock = &Template{Verb: Select, Table: "stockade", Fields: []Field{{Name: "$NOW"}, {Name: "schema_version"}}}

// ReadClock returns the time from a row of Clock. It fails once a newer release has migrated the database.
func ReadClock(row Row) (int64, error) {
	if row.Int(1) > SchemaVersion {
		return 0, ErrNewerSchema
	}
	return row.Int(0), nil
}

func checkSchema(q Querier) error {
	return q.Each(func(row Row) error {
		_, err := ReadClock(row)
		return err
	}, Clock.OneRow())
}

func storedVersion(q Querier) (int64, error) {
	if tables, err := q.Int(q.dialect.Schema().Exists); err != nil || tables == 0 {
		return 0, err
	}
	version, err := q.Int("select schema_version from stockade")
	if version > SchemaVersion {
		return 0, ErrNewerSchema
	}
	return version, err
}

func (d *DB) migrate(ctx context.Context, mustExist bool) error {
	var version int64
	err := d.Read(ctx, func(q Querier) (err error) {
		if inspect := d.dialect.Schema().Inspect; inspect != nil {
			if err := inspect(q); err != nil {
				return err
			}
		}
		version, err = storedVersion(q)
		return err
	})
	switch {
	case err != nil || version == SchemaVersion:
		return err
	case mustExist && version == 0:
		return ErrNoSchema
	case mustExist:
		return errors.New("the database has an older schema: run stockade serve once to migrate it")
	}
	err = d.withConn(ctx, d.writers, nil, func(conn *sql.Conn) error { return d.transact(ctx, conn, true, applyMigrations) })
	if err != nil {
		return fmt.Errorf("creating Stockade's tables, which need a database or schema of their own: %w", err)
	}
	return nil
}

func applyMigrations(q Querier) error {
	schema := q.dialect.Schema()
	for _, statement := range schema.Lock {
		if _, err := q.Exec(statement); err != nil {
			return err
		}
	}
	version, err := storedVersion(q)
	if err != nil {
		return err
	}
	for version++; version <= SchemaVersion; version++ {
		statements, err := Migration(version)
		if err != nil {
			return err
		}
		for _, statement := range statements {
			if _, err := q.Exec(schema.Render(statement)); err != nil && (schema.AlreadyDone == nil || !schema.AlreadyDone(err)) {
				return err
			}
		}
		if _, err := q.Exec("update stockade set schema_version = ?", version); err != nil {
			return err
		}
	}
	if schema.Finish != nil {
		return schema.Finish(q)
	}
	return nil
}

// TableNames lists the tables that the migrations create.
func TableNames() (tables []string, err error) {
	for version := range int64(SchemaVersion) {
		statements, err := Migration(version + 1)
		if err != nil {
			return nil, err
		}
		for _, statement := range statements {
			if rest, creates := strings.CutPrefix(statement, "create table "); creates {
				tables = append(tables, strings.Fields(rest)[0])
			}
		}
	}
	return tables, nil
}

// Migration returns a version's statements, without their comments, by the order of its files' names.
func Migration(version int64) ([]string, error) {
	files, err := fs.Glob(migrations, fmt.Sprintf("migrations/%04d/*.sql", version))
	if err != nil {
		return nil, err
	}
	var statements []string
	for _, file := range files {
		text, err := migrations.ReadFile(file)
		if err != nil {
			return nil, err
		}
		var statement string
		for line := range strings.Lines(string(text)) {
			line, _, _ = strings.Cut(line, "--")
			statement += strings.TrimSpace(line) + " "
			if whole, ends := strings.CutSuffix(strings.TrimSpace(statement), ";"); ends {
				statements, statement = append(statements, whole), ""
			}
		}
	}
	return statements, nil
}
