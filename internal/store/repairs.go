package store

import (
	"context"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

var repairs = insertOnly(210, "repairs", idKey(func(r *shop.Repair) *shop.ID { return &r.Number }), layout[shop.ID, shop.Repair]{
	terms: db.Columns[shop.Repair]{
		db.Int("created_at", func(r *shop.Repair) *shop.Time { return &r.CreatedAt }),
		db.Text("subject", func(r *shop.Repair) *shop.Subject { return &r.Subject }),
		db.Text("name", func(r *shop.Repair) *string { return &r.Name }),
		db.Text("member_id", func(r *shop.Repair) *string { return &r.Member }),
		db.JSON("counters", func(r *shop.Repair) *[]shop.RepairedCounter { return &r.Counters }),
		db.JSON("jumps", func(r *shop.Repair) *[]shop.Jump { return &r.Jumps }),
		db.Int("excess", func(r *shop.Repair) *int64 { return &r.Excess }),
		db.Text("reason", func(r *shop.Repair) *string { return &r.Reason }),
	},
	freshKeys: true,
})

// Repair implements shop.View.
func (v *View) Repair(number shop.ID) *shop.Repair { return repairs.get(v, number) }

// AddRepair implements shop.Writer.
func (s *Set) AddRepair(row *shop.Repair) { repairs.put(s, row) }

// RepairLikes does for a product's likes what the command does for rows in the cycle. It returns nil if
// another repair has taken the number.
func RepairLikes(ctx context.Context, database *db.DB, command *shop.RepairCounters) (record *shop.Repair, err error) {
	err = db.Retry(func() error {
		return database.Batch(ctx, db.BatchOptions{LockWait: db.SharedLockWait}, func(batch db.Batch) error {
			record = new(command.Repair)
			counts, before, taken := rows[string, likeCount]{table: likeCounts}, int64(0), false
			err := batch.Send(
				db.Statement{Template: likeCounts.lock, Values: likeCounts.key.vectors([]string{record.Name}), Each: decoding(likeCounts.Columns, func(c *likeCount) {
					before = c.likes
					counts.fill(c, historyHead{})
				})},
				db.Statement{Template: repairs.read, Values: repairs.key.vectors([]shop.ID{record.Number}), Each: decoding(repairs.Columns, func(*shop.Repair) { taken = true })},
				readClock(&record.CreatedAt),
			)
			if err != nil || taken {
				record = nil
				return err
			}
			after := max(0, before+command.Deltas[shop.Counter{Name: "likes"}])
			record.Counters = []shop.RepairedCounter{{Name: "likes", Before: before, After: after}}
			counts.put(&likeCount{record.Name, after})
			w := &writes{}
			counts.write(w)
			repairs.add(w, rowsToWrite[shop.Repair]{after: []*shop.Repair{record}})
			statements, err := w.statements()
			if err != nil {
				return err
			}
			return batch.Commit(statements...)
		})
	})
	return record, err
}
