package postgres

import (
	"fmt"

	"github.com/stockade/stockade/internal/db"
)

// syncsToDisk is asked in every transaction that writes, because a reload or a failover can change it.
const syncsToDisk = "current_setting('fsync')::bool"

var errNoSync = fmt.Errorf("%w: PostgreSQL has fsync off, so a power cut would lose orders: set fsync = on, "+
	"or pass --durable-storage if its storage keeps every write by itself", db.ErrUnavailable)

func (p *dialect) checkDurable(syncs bool) error {
	if syncs || p.durableStorage {
		return nil
	}
	return errNoSync
}
