// Package scratchtest checks that work on scratch data leaves a user's database as it was.
package scratchtest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/db/scratch"
)

// Shop is a user's database. While it is watched, no other test may make scratch data on its server.
type Shop struct {
	*db.DB
	tb       testing.TB
	location string
	contents []string
}

// NewShop migrates the database, and notes what it holds.
func NewShop(tb testing.TB, location string) *Shop {
	tb.Helper()
	s := &Shop{tb: tb, location: location, DB: dbtest.Open(tb, location)}
	s.contents = s.read()
	return s
}

// Scratches lists the scratch folders, schemas or databases next to the shop's.
func (s *Shop) Scratches() (names []string) {
	s.tb.Helper()
	if s.Engine() == db.SQLite {
		entries, err := os.ReadDir(filepath.Dir(s.location))
		if err != nil {
			s.tb.Fatal(err)
		}
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
	} else {
		names = s.column("select schema_name from information_schema.schemata")
	}
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, scratch.Prefix) })
}

// CheckUntouched fails the test if the shop has changed, or scratch data is left.
func (s *Shop) CheckUntouched() {
	s.tb.Helper()
	if now := s.read(); !slices.Equal(now, s.contents) {
		s.tb.Errorf("the user's database had %q, and now has %q", s.contents, now)
	}
	if left := s.Scratches(); len(left) > 0 {
		s.tb.Errorf("%q is left behind", left)
	}
}

func (s *Shop) read() []string {
	s.tb.Helper()
	tables := "select table_name from information_schema.tables where table_schema = database() order by 1"
	switch s.Engine() {
	case db.SQLite:
		tables = "select name from sqlite_schema where type = 'table' order by 1"
	case db.PostgreSQL:
		tables = strings.Replace(tables, "database()", "current_schema()", 1)
	}
	contents := s.column("select currency from stockade")
	for _, table := range s.column(tables) {
		contents = append(contents, table+" "+s.column("select count(*) from " + table)[0])
	}
	return contents
}

func (s *Shop) column(query string) (values []string) {
	s.tb.Helper()
	err := s.Read(s.tb.Context(), func(q db.Querier) error {
		return q.Each(func(row db.Row) error {
			values = append(values, row.Text(0))
			return nil
		}, query)
	})
	if err != nil {
		s.tb.Fatal(err)
	}
	return values
}
