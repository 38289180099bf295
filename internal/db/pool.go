package db

import "database/sql"

// Pool returns the connections that write, for migrations, and for a yardstick that must pay for none
// of this package's work and still have the same settings.
func (d *DB) Pool() *sql.DB { return d.writers }

// ReadPool returns the connections that read, for a library that keeps one to itself. SQLite has only one that writes.
func (d *DB) ReadPool() *sql.DB { return d.readers }
