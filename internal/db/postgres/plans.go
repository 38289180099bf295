package postgres

import (
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/stockade/stockade/internal/db"
)

// planSettings makes every statement of a batch walk an index. Their plans are kept, and one made
// while a table was small would otherwise scan it long after it has grown.
const planSettings = `, set_config('plan_cache_mode', 'force_generic_plan', true), set_config('jit', 'off', true),
	set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true)`

// On a table of a row or two, a key is as cheap to find in any index that has it, and the plan for
// that reads the whole index until the table is next analysed. So plans are made anew once they have
// served both this long and this many rows, which neither a busy nor a quiet connection notices.
const (
	replanAfter = 2 * time.Second
	replanRows  = 200
)

type planAge struct {
	since time.Time
	rows  int
}

func plansAreOld(conn *pgconn.PgConn, statements []db.Statement) bool {
	const name = "plan age"
	age, known := conn.CustomData()[name].(*planAge)
	if !known {
		age = &planAge{since: time.Now()}
		conn.CustomData()[name] = age
	}
	for i := range statements {
		age.rows += statements[i].Rows()
	}
	if age.rows < replanRows || time.Since(age.since) < replanAfter {
		return false
	}
	*age = planAge{since: time.Now()}
	return true
}
