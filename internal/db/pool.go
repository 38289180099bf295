package db

import "database/sql"

// Pool returns the connections that write, for a yardstick that must pay for none of this package's
// work and still have the same settings.
func (d *DB) Pool() *sql.DB { return d.writers }
