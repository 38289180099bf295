package webhook

import (
	"context"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/shop"
)

func TestMain(m *testing.M) { daemon.Main(m) }

// Real instances seldom meet in these ways, so the test plays two senders step by step.
func TestOnlyOneSenderGetsAnEvent(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		const one, other = 1, 2
		instances := map[int64]*db.DB{one: dbtest.Open(t, location), other: dbtest.Open(t, location)}
		var id shop.ID
		err := instances[one].Write(t.Context(), func(q db.Querier) error {
			h, err := insertHook(q, hook{url: "https://shop.example", status: "active"})
			if err == nil {
				id = h.id
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		transact := func(ctx context.Context, leaseID int64, do func(senderRows) error) error {
			return instances[leaseID].Write(ctx, func(q db.Querier) (err error) {
				rows := senderRows{q: q, leaseID: leaseID}
				if rows.hook, rows.now, err = lockHook(q, id); err != nil {
					return err
				}
				if err := do(rows); err != nil {
					return err
				}
				return rows.hook.save(q)
			})
		}
		expect := func(what string, leaseID int64, want int, take func(senderRows) ([]*attempt, error)) {
			t.Helper()
			var took []*attempt
			err := transact(t.Context(), leaseID, func(rows senderRows) (err error) {
				took, err = take(rows)
				return err
			})
			if err != nil || len(took) != want {
				t.Fatalf("%s: took %d events (%v), want %d", what, len(took), err, want)
			}
		}
		// Both have read this ahead.
		event := &attempt{delivery: delivery{seq: 1}}
		takeFresh := func(rows senderRows) ([]*attempt, error) {
			return rows.takeFresh(stretch{from: 0, to: 1, wanted: []*attempt{event}})
		}
		takeDueAt := func(now shop.Time) func(senderRows) ([]*attempt, error) {
			return func(rows senderRows) ([]*attempt, error) {
				rows.now = now
				return rows.takeDue()
			}
		}

		expect("the first sender", one, 1, func(rows senderRows) ([]*attempt, error) {
			ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
			defer cancel()
			_ = transact(ctx, other, func(senderRows) error { // it is meant to give up
				t.Error("both senders have the webhook at once")
				return context.Canceled
			})
			rows.now = start
			return takeFresh(rows)
		})
		expect("within the lease", other, 0, takeDueAt(start+micros(lease)-1))
		expect("after the lease", other, 1, takeDueAt(start+micros(lease)))
		expect("within the new lease", one, 0, takeDueAt(start+micros(lease)))
		expect("a late failure of the first", one, 0, func(rows senderRows) ([]*attempt, error) {
			rows.now, event.answer = start, &refusal
			if err := rows.settle([]*attempt{event}); err != nil {
				return nil, err
			}
			return takeDueAt(start + micros(lease))(rows)
		})
		expect("a stale reading, once the event is delivered", other, 0, func(rows senderRows) ([]*attempt, error) {
			event.answer = &answer{}
			if err := rows.settle([]*attempt{event}); err != nil {
				return nil, err
			}
			return takeFresh(rows)
		})
	})
}
