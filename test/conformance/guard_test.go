package conformance

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/strategies"
)

// slowWrites makes every transaction of the cycle pause between its reads and its first write, so
// that those which start together have all read before any commits.
var slowWrites = []string{
	`create function pause() returns trigger language plpgsql as 'begin perform pg_sleep(0.01); return null; end'`,
	`create trigger pause before update on orders execute function pause()`,
	`create trigger pause before update on wallets execute function pause()`,
	`create trigger pause before update on coupons execute function pause()`,
	`create trigger pause before update on skus execute function pause()`,
	`create trigger pause before insert on idempotency_keys execute function pause()`,
}

// verdict takes a case's failures in place of the test.
type verdict struct {
	testing.TB
	failed atomic.Bool
}

func (v *verdict) Failed() bool          { return v.failed.Load() }
func (v *verdict) Error(...any)          { v.failed.Store(true) }
func (v *verdict) Errorf(string, ...any) { v.failed.Store(true) }

// TestRacesFailWithoutAGuard shows that the races test what they claim to.
func TestRacesFailWithoutAGuard(t *testing.T) {
	t.Parallel()
	unguarded := strategies.Pessimistic
	unguarded.Name, unguarded.Control = "unguarded", engine.Control{}
	d := cell{[2]engine.Strategy{unguarded, unguarded}, db.DefaultConnections}.deploy(t, dbtest.New(t, db.PostgreSQL))
	execute(t, d.database, "alter table idempotency_keys drop constraint receipts_pkey")
	for _, statement := range slowWrites {
		execute(t, d.database, statement)
	}
	// A case of two requests has no race if a busy machine runs them one after the other.
	const tries = 20
	for i, race := range races {
		t.Run(race.name, func(t *testing.T) {
			v := &verdict{TB: t}
			for try := 0; try < tries && !v.Failed(); try++ {
				race.run(d.client.For(v, fmt.Sprint("race", i, "-", try, "-")))
			}
			if !v.Failed() {
				t.Errorf("it passed %d times with the guard off", tries)
			}
		})
	}
}

func execute(t *testing.T, database *db.DB, statement string) {
	t.Helper()
	err := database.Write(t.Context(), func(q db.Querier) error {
		_, err := q.Exec(statement)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
