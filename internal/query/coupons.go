package query

import (
	"cmp"
	"context"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

var (
	coupons = source[shop.Coupon, wire.Coupon]{"coupon", store.Coupons.Select, store.Coupons.Columns, (*shop.Coupon).Resource}
	claims  = source[shop.Claim, wire.Claim]{"claim", store.Claims.Select, store.Claims.Columns, (*shop.Claim).Resource}
)

// Coupon returns one coupon, whatever the letter case of its code.
func (r *Reader) Coupon(ctx context.Context, code string) (wire.Coupon, error) {
	code, err := shop.Identifier("code", code)
	if err != nil {
		return wire.Coupon{}, err
	}
	key := shop.Fold(code)
	if shop.SharedKey(key) != "" {
		err = r.db.Read(ctx, func(q db.Querier) error {
			finder := couponFinder{q: q}
			key = shop.FindCouponKey(&finder, key)
			return finder.err
		})
	}
	if err != nil {
		return wire.Coupon{}, err
	}
	return coupons.get(ctx, r, "coupon", key, code)
}

// couponFinder implements shop.CouponFinder with a query for each look, and keeps the first error.
type couponFinder struct {
	q   db.Querier
	err error
}

func (f *couponFinder) Coupon(key string) (coupon *shop.Coupon) {
	f.err = cmp.Or(f.err, f.q.Each(func(row db.Row) (err error) {
		coupon, err = coupons.columns.Decode(row)
		return err
	}, coupons.selectAll+" where coupon = ?", key))
	return coupon
}

func (f *couponFinder) CouponAlias(sharedKey string) (alias *shop.CouponAlias) {
	f.err = cmp.Or(f.err, f.q.Each(func(row db.Row) error {
		alias = &shop.CouponAlias{SharedKey: sharedKey, Coupon: row.Text(0)}
		return nil
	}, "select coupon from coupon_aliases where shared_key = ?", sharedKey))
	return alias
}

// Coupons lists coupons by code.
func (r *Reader) Coupons(ctx context.Context, p Paging) (wire.Page[wire.Coupon], error) {
	return coupons.byKey(ctx, r, &filter{}, p, "coupon", func(c *shop.Coupon) string { return c.Key })
}

// Claim returns one claim, also if it was withdrawn.
func (r *Reader) Claim(ctx context.Context, id string) (wire.Claim, error) {
	return claims.getByID(ctx, r, shop.KindClaim, id)
}

// Claims lists a member's used and unused claims, newest first.
func (r *Reader) Claims(ctx context.Context, member string, period Period, p Paging) (wire.Page[wire.Claim], error) {
	var in input
	var f filter
	if f.equal("member_id", in.identifier("member", member)); in.err != nil {
		return wire.Page[wire.Claim]{}, in.err
	}
	f.add("status <> ?", string(wire.ClaimWithdrawn))
	return claims.newestFirst(ctx, r, &f, p, period, func(c *shop.Claim) shop.ID { return c.ID })
}
