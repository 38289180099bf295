package store

import (
	"context"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

// ProfileColumns describes the profiles table.
var ProfileColumns = db.Columns[shop.Profile]{
	db.Text("member_id", func(p *shop.Profile) *string { return &p.Member }),
	db.Text("name", func(p *shop.Profile) *string { return &p.Name }),
	db.Text("attributes", func(p *shop.Profile) *string { return &p.Attributes }),
	db.Int("revision", func(p *shop.Profile) *int64 { return &p.Revision }),
}

// EditProfile stores what edit makes of a member's profile, outside the cycle. If somebody else
// changes the profile meanwhile, edit runs again on theirs.
func EditProfile(ctx context.Context, database *db.DB, member string, edit func(shop.Profile) (shop.Profile, error)) (old, next shop.Profile, err error) {
	err = database.Write(ctx, func(q db.Querier) error {
		old = shop.Profile{Member: member}
		err := q.Each(decoding(ProfileColumns, func(p *shop.Profile) { old = *p }),
			"select "+ProfileColumns.Names()+" from profiles where member_id = ?", member)
		if err != nil {
			return err
		}
		if next, err = edit(old); err != nil || next == old {
			return err
		}
		if old.Revision == 0 {
			_, err = q.Exec("insert into profiles (member_id, name, attributes, revision) values (?, ?, ?, ?)",
				member, next.Name, next.Attributes, next.Revision)
			return err
		}
		matched, err := q.Exec("update profiles set name = ?, attributes = ?, revision = ? where member_id = ? and revision = ?",
			next.Name, next.Attributes, next.Revision, member, old.Revision)
		if err == nil && matched == 0 {
			return db.ErrConflict
		}
		return err
	})
	return old, next, err
}
