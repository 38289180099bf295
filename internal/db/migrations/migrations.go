// Package migrations has every version of the schema.
//
// Each folder is one version's SQL, written once for every engine with these placeholders:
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
// must on MySQL. An index is dropped with "drop index NAME on TABLE". Whatever changes many rows is a
// migrate.Backfill, and not a statement.
package migrations

import (
	"embed"
	"sync"

	"github.com/stockade/stockade/internal/db/migrate"
)

// Files has the folders.
//
//go:embed */*.sql
var Files embed.FS

// Schemas are the versions from 1 to db.SchemaVersion. One that has been released never changes.
var Schemas = []migrate.Schema{{OldestWriter: 1}, schema2}

// Plan returns this release's migrations.
var Plan = sync.OnceValues(func() (*migrate.Plan, error) { return migrate.Load(Files, Schemas...) })
