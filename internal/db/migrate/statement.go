package migrate

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
)

// statement is portable SQL, with what it does to the tables.
type statement struct {
	sql string
	// table is the one whose definition it changes, or empty.
	table string
	// creates and removes are names of tables. A renaming has both.
	creates, removes string
	// index is the name of the index that it builds.
	index string
}

var (
	createsTable = regexp.MustCompile(`^create table (\w+) `)
	altersTable  = regexp.MustCompile(`^alter table (\w+) (?:rename to (\w+)$)?`)
	dropsTable   = regexp.MustCompile(`^drop table (\w+)$`)
	createsIndex = regexp.MustCompile(`^create (?:unique )?index (\w+) on (\w+) `)
	dropsIndex   = regexp.MustCompile(`^drop index \w+ on (\w+)$`)
	changesRows  = regexp.MustCompile(`^(insert|update|delete) `)
)

// parseStatement refuses any other form, because a migration that resumes must know what each statement changes.
func parseStatement(sql string) (statement, error) {
	s := statement{sql: sql}
	if part := createsTable.FindStringSubmatch(sql); part != nil {
		s.table, s.creates = part[1], part[1]
	} else if part := altersTable.FindStringSubmatch(sql); part != nil {
		if s.table, s.creates = part[1], part[2]; s.creates != "" {
			s.removes = s.table
		}
	} else if part := dropsTable.FindStringSubmatch(sql); part != nil {
		s.table, s.removes = part[1], part[1]
	} else if part := createsIndex.FindStringSubmatch(sql); part != nil {
		s.index, s.table = part[1], part[2]
	} else if part := dropsIndex.FindStringSubmatch(sql); part != nil {
		s.table = part[1]
	} else if !changesRows.MatchString(sql) {
		return s, fmt.Errorf("%.60q is none of: create, alter or drop table, create index, drop index NAME on TABLE, insert, update, delete", sql)
	}
	if strings.Contains(sql, ";") {
		return s, fmt.Errorf("%.60q has a semicolon that does not end its line", sql)
	}
	return s, nil
}

// readStatements returns a folder's statements, without their comments, by the order of its files' names.
func readStatements(files fs.FS, folder string) ([]statement, error) {
	names, err := fs.Glob(files, folder+"/*.sql")
	if err != nil || len(names) == 0 {
		return nil, fmt.Errorf("the folder %s is missing, or has no SQL", folder)
	}
	var all []statement
	for _, name := range names {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		statements, err := parseFile(string(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, statements...)
	}
	return all, nil
}

func parseFile(text string) (statements []statement, err error) {
	var words []string
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "--")
		if line = strings.TrimSpace(line); line != "" {
			words = append(words, line)
		}
		if strings.HasSuffix(line, ";") {
			s, err := parseStatement(strings.TrimSuffix(strings.Join(words, " "), ";"))
			if err != nil {
				return nil, err
			}
			statements, words = append(statements, s), nil
		}
	}
	if words != nil {
		return nil, fmt.Errorf("%.60q does not end with a semicolon", strings.Join(words, " "))
	}
	if statements == nil {
		return nil, errors.New("it has no statement")
	}
	return statements, nil
}
