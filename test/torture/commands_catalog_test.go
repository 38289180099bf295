//go:build unix

package torture

import (
	"context"
	"strconv"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/wire"
)

// reading is a command that changes nothing.
type reading struct{}

func (reading) apply(*state, *call, *verdict) {}

type readPoints struct {
	reading
	member int
}

func (r readPoints) send(ctx context.Context, to *client.Client, s *shop, c *call) error {
	return keep(&c.answer.Points)(to.Points(ctx, s.member(r.member)))
}

func (r readPoints) agrees(s *state, c *call) bool { return s.showsPoints(c, r.member) }

type adjustPoints struct {
	readPoints
	delta int64
}

func (a adjustPoints) send(ctx context.Context, to *client.Client, s *shop, c *call) error {
	return keep(&c.answer.Points)(to.AdjustPoints(ctx, c.key.text, s.member(a.member), wire.PointsAdjustment{Delta: a.delta, Reason: c.key.text}))
}

func (a adjustPoints) apply(s *state, _ *call, v *verdict) {
	s.members[a.member].balance += a.delta
	v.must(s.members[a.member].balance < 0, wire.InsufficientPoints)
}

type readCoupon struct{ reading }

func (readCoupon) send(ctx context.Context, to *client.Client, s *shop, c *call) error {
	return keep(&c.answer.Coupon)(to.Coupon(ctx, s.name))
}

func (readCoupon) agrees(s *state, c *call) bool {
	got := c.answer.Coupon
	return s.coupon.is(0, got.Status, got.Revision) && got.Claimed == s.claimed && got.Used == s.used
}

type claimCoupon struct{ member int }

func (l claimCoupon) send(ctx context.Context, to *client.Client, s *shop, c *call) error {
	return keep(&c.answer.Claim)(to.ClaimCoupon(ctx, c.key.text, s.name, s.member(l.member)))
}

func (l claimCoupon) apply(s *state, _ *call, v *verdict) {
	v.must(s.coupon.paused, wire.CouponNotValid)
	s.claim(v, &s.members[l.member])
	s.members[l.member].unused++
}

func (claimCoupon) agrees(_ *state, c *call) bool { return c.answer.Claim != nil }

type readProduct struct{ reading }

func (readProduct) send(ctx context.Context, to *client.Client, s *shop, c *call) error {
	return keep(&c.answer.Product)(to.Product(ctx, s.name))
}

func (readProduct) agrees(s *state, c *call) bool {
	got, likes := c.answer.Product, int64(0)
	for _, member := range s.members {
		if member.likes {
			likes++
		}
	}
	return s.product.is(0, got.Status, got.Revision) && got.Likes == likes
}

type like struct {
	member int
	liked  bool
}

func (l like) send(ctx context.Context, to *client.Client, s *shop, _ *call) error {
	set := to.Unlike
	if l.liked {
		set = to.Like
	}
	_, err := set(ctx, s.name, s.member(l.member))
	return err
}

func (l like) apply(s *state, _ *call, _ *verdict) { s.members[l.member].likes = l.liked }

// agrees leaves the count to readProduct: the one in this answer is read apart from the like.
func (like) agrees(*state, *call) bool { return true }

type readMember struct {
	reading
	member int
}

func (r readMember) send(ctx context.Context, to *client.Client, s *shop, c *call) error {
	return keep(&c.answer.Member)(to.Member(ctx, s.member(r.member)))
}

func (r readMember) agrees(s *state, c *call) bool {
	value, err := strconv.ParseInt(c.answer.Member.Name, 10, 64)
	return err == nil && s.members[r.member].profile.is(value, wire.Active, c.answer.Member.Revision)
}

// edit is a PATCH, on condition of a revision unless that is 0.
type edit struct {
	value      int64
	paused     bool
	ifRevision int64
}

func (e edit) status() wire.Optional[wire.Status] {
	if e.paused {
		return wire.Set(wire.Paused)
	}
	return wire.Set(wire.Active)
}

func (e edit) conditions() []client.Condition {
	if e.ifRevision == 0 {
		return nil
	}
	return []client.Condition{client.IfRevision(e.ifRevision)}
}

func (e edit) change(target *edited, v *verdict) {
	v.must(e.ifRevision != 0 && e.ifRevision != target.revision, wire.VersionMismatch)
	if e.value != target.value || e.paused != target.paused {
		*target = edited{e.value, e.paused, target.revision + 1}
	}
}

type editSKU struct {
	readSKU
	edit
}

func (e editSKU) send(ctx context.Context, to *client.Client, s *shop, c *call) error {
	return keep(&c.answer.SKU)(to.PatchSKU(ctx, s.sku(e.sku), wire.SKUFields{Price: wire.Set(e.value), Status: e.status()}, e.conditions()...))
}

func (e editSKU) apply(s *state, _ *call, v *verdict) { e.change(&s.skus[e.sku].edited, v) }

type editCoupon struct {
	readCoupon
	edit
}

func (e editCoupon) send(ctx context.Context, to *client.Client, s *shop, c *call) error {
	return keep(&c.answer.Coupon)(to.PatchCoupon(ctx, s.name, wire.CouponFields{Status: e.status()}, e.conditions()...))
}

func (e editCoupon) apply(s *state, _ *call, v *verdict) { e.change(&s.coupon, v) }

type editProduct struct{ edit }

func (e editProduct) send(ctx context.Context, to *client.Client, s *shop, c *call) error {
	return keep(&c.answer.Product)(to.PatchProduct(ctx, s.name, wire.ProductFields{Status: e.status()}, e.conditions()...))
}

func (e editProduct) apply(s *state, _ *call, v *verdict) { e.change(&s.product, v) }

// agrees leaves out the likes, which are read after the edit has committed.
func (editProduct) agrees(s *state, c *call) bool {
	return s.product.is(0, c.answer.Product.Status, c.answer.Product.Revision)
}

type editMember struct {
	readMember
	edit
}

func (e editMember) send(ctx context.Context, to *client.Client, s *shop, c *call) error {
	fields := wire.MemberFields{Name: wire.Set(strconv.FormatInt(e.value, 10))}
	return keep(&c.answer.Member)(to.PatchMember(ctx, s.member(e.member), fields, e.conditions()...))
}

func (e editMember) apply(s *state, _ *call, v *verdict) { e.change(&s.members[e.member].profile, v) }
