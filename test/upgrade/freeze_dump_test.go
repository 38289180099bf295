//go:build freeze

package upgrade_test

import (
	"database/sql"
	"fmt"
	"net/url"
	"os/exec"
	"regexp"
	"strings"

	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
)

// each passes every row's values, with the names and types of their columns.
func (r rawDatabase) each(query string, do func(values []string, columns []*sql.ColumnType)) {
	rows, err := r.Query(query)
	must(r.tb, err)
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	must(r.tb, err)
	for rows.Next() {
		values, targets := make([]string, len(columns)), []any{}
		for i := range values {
			targets = append(targets, &values[i])
		}
		must(r.tb, rows.Scan(targets...))
		do(values, columns)
	}
	must(r.tb, rows.Err())
}

func (r rawDatabase) texts(query string, column int) (texts []string) {
	r.each(query, func(values []string, _ []*sql.ColumnType) { texts = append(texts, values[column]) })
	return texts
}

// dumpRows returns a SQLite database's rows as inserts that every engine takes. Pending events go
// without their ids, so that each engine's counter is ahead of them.
func dumpRows(r rawDatabase) string {
	var dump strings.Builder
	for _, table := range r.texts("select name from sqlite_schema where type = 'table' and name not like 'sqlite%' order by name", 0) {
		first := true
		r.each("select * from "+table, func(values []string, columns []*sql.ColumnType) {
			var names []string
			for i, column := range columns {
				if names = append(names, column.Name()); column.DatabaseTypeName() == "TEXT" {
					values[i] = "'" + strings.ReplaceAll(values[i], "'", "''") + "'"
				}
			}
			if table == "unnumbered" {
				names, values = names[1:], values[1:]
			}
			if first {
				fmt.Fprintf(&dump, "insert into %s (%s) values\n", table, strings.Join(names, ", "))
			} else {
				dump.WriteString(",\n")
			}
			first = false
			fmt.Fprintf(&dump, "(%s)", strings.Join(values, ", "))
		})
		if !first {
			dump.WriteString(";\n")
		}
	}
	return dump.String()
}

var notAboutTables = regexp.MustCompile(`(?m)^(--|SET |SELECT |CREATE SCHEMA |\\).*\n|^\n`)

// dumpTables returns the engine's own account of the tables.
func dumpTables(r rawDatabase, location string) string {
	var statements []string
	switch r.engine {
	case db.SQLite:
		statements = r.texts("select sql from sqlite_schema where name not like 'sqlite%'", 0)
	case db.MySQL:
		for _, table := range r.texts("show tables", 0) {
			statements = append(statements, r.texts("show create table "+table, 1)...)
		}
	case db.PostgreSQL:
		address, err := url.Parse(location)
		must(r.tb, err)
		schema := address.Query().Get("search_path")
		address.RawQuery = "sslmode=disable"
		dump, err := exec.Command(daemon.Find(r.tb, "pg_dump"), "--schema-only", "--no-owner", "--schema", schema, address.String()).Output()
		must(r.tb, err)
		return notAboutTables.ReplaceAllString(strings.ReplaceAll(string(dump), schema+".", ""), "")
	}
	return strings.Join(statements, ";\n") + ";\n"
}
