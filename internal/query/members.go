package query

import (
	"context"
	"errors"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

var (
	wallets  = source[shop.Wallet, wire.Points]{"wallet", store.Wallets.Select, store.Wallets.Columns, (*shop.Wallet).Resource}
	profiles = source[shop.Profile, wire.Member]{
		"profile of the member", "select " + store.ProfileColumns.Names() + " from profiles", store.ProfileColumns, (*shop.Profile).Resource,
	}
)

type like struct {
	product   string
	createdAt shop.Time
}

var likes = source[like, wire.Like]{
	name: "like", selectAll: "select product, created_at from likes",
	columns: db.Columns[like]{
		db.Text("product", func(l *like) *string { return &l.product }),
		db.Int("created_at", func(l *like) *shop.Time { return &l.createdAt }),
	},
	resource: func(l *like) wire.Like { return wire.Like{Product: l.product, CreatedAt: l.createdAt.UTC()} },
}

// Member returns a member's profile.
func (r *Reader) Member(ctx context.Context, member string) (wire.Member, error) {
	member, err := shop.Identifier("member", member)
	if err != nil {
		return wire.Member{}, err
	}
	return profiles.get(ctx, r, "member_id", member, member)
}

// Points returns a member's wallet. Members need no registration, so an unknown one has an empty wallet.
func (r *Reader) Points(ctx context.Context, member string) (wire.Points, error) {
	member, err := shop.Identifier("member", member)
	if err != nil {
		return wire.Points{}, err
	}
	points, err := wallets.get(ctx, r, "member_id", member, member)
	if _, unknown := errors.AsType[*shop.Refusal](err); unknown {
		return wire.Points{Member: member}, nil
	}
	return points, err
}

// PointEntries lists a member's ledger, newest first.
func (r *Reader) PointEntries(ctx context.Context, member string, period Period, p Paging) (wire.Page[wire.PointEntry], error) {
	member, err := shop.Identifier("member", member)
	if err != nil {
		return wire.Page[wire.PointEntry]{}, err
	}
	return entries.list(ctx, r, member, p, period)
}

// Likes lists the products that a member likes, by id.
func (r *Reader) Likes(ctx context.Context, member string, p Paging) (wire.Page[wire.Like], error) {
	var in input
	var f filter
	if f.equal("member_id", in.identifier("member", member)); in.err != nil {
		return wire.Page[wire.Like]{}, in.err
	}
	return likes.byKey(ctx, r, &f, p, "product", func(l *like) string { return l.product })
}
