package db

import "github.com/ncruces/go-sqlite3"

// CheckMySQL is the verdict on a server with these variables.
func CheckMySQL(variables map[string]string) error { return mysqlSettings(variables).check(false) }

// MySQLSchema returns the statements of the first migration, as MySQL gets them.
func MySQLSchema() ([]string, error) {
	statements, err := migration(1)
	for i := range statements {
		statements[i] = mysqlDialect{}.schema().render(statements[i])
	}
	return statements, err
}

// ExecBare writes to a database that has no schema.
func (d *DB) ExecBare(statement string) error {
	_, err := d.writers.Exec(statement)
	return err
}

// SQLiteSteps counts the instructions that the cycle's statements have run. Nothing may be running.
func (d *DB) SQLiteSteps() (steps int64) {
	s := d.dialect.(*sqlite)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, conn := range s.conns {
		for _, stmt := range conn.prepared {
			steps += int64(stmt.Status(sqlite3.STMTSTATUS_VM_STEP, false))
		}
	}
	return steps
}
