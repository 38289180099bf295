//go:build unix

package torture

import (
	"slices"
	"time"

	"github.com/stockade/stockade/wire"
)

// The model is one shop, served one command at a time. It shares no code with Stockade's rules.

// The SKUs of a shop.
const (
	// plainSKU stays at the default location, and so is the one that sagas take ahead.
	plainSKU = iota
	// splitSKU is at both locations.
	splitSKU
	// unlimitedSKU takes no stock, and no coupon applies to it.
	unlimitedSKU
	// bundleSKU is made of the first two, and is a product of its own.
	bundleSKU
	skuCount

	stockedSKUs = splitSKU + 1
	// charge stands for a line without a SKU.
	charge = -1
)

const (
	memberCount = 2
	chargePrice = 7
	maxLines    = 3

	couponQuantity, claimsPerMember = 5, 3

	// clockSlack covers a database clock that is coarser than ours, or is being slewed.
	clockSlack = instant(50 * time.Millisecond)
)

// terms is what differs between shops, and never changes in one.
type terms struct {
	// skuLimit is on the plain SKU, and productLimit on all but the bundle. 0 is none.
	skuLimit, productLimit int64
	backorderLimit         int64
	percentOff             int64
	claimOnOrder           bool
}

// edited is the part of a resource that edits change.
type edited struct {
	value    int64
	paused   bool
	revision int64
}

type memberState struct {
	profile        edited
	balance, held  int64
	units          [skuCount]int64 // held or sold
	claims, unused int64
	likes          bool
}

type counters struct {
	terms
	skus            [skuCount]skuState
	members         [memberCount]memberState
	product, coupon edited
	claimed, used   int64
	hasShipped      bool
}

// slot is what an idempotency key has come to.
type slot struct {
	voided                     bool
	order                      orderState
	repaidPoints, repaidAmount int64
	shipped                    [maxLines]int64
}

type state struct {
	counters
	// slots has nil for an unused key. States share what it points to.
	slots []*slot
}

func (s *state) equal(other *state) bool {
	return s.counters == other.counters &&
		slices.EqualFunc(s.slots, other.slots, func(a, b *slot) bool { return a == b || a != nil && b != nil && *a == *b })
}

// change returns the key's slot, as a copy that only this state has.
func (s *state) change(k *key) *slot {
	var own slot
	if shared := s.slots[k.slot]; shared != nil {
		own = *shared
	}
	s.slots[k.slot] = &own
	return &own
}

// verdict lists the refusals that a command could get. Which of several comes first is left open.
type verdict struct {
	codes   []wire.Code
	refused bool
}

// must refuses the command if the condition holds.
func (v *verdict) must(condition bool, code wire.Code) {
	v.may(condition, code)
	v.refused = v.refused || condition
}

// may allows a refusal that rests on what a history cannot show, such as the exact time of a decision.
func (v *verdict) may(condition bool, code wire.Code) {
	if condition {
		v.codes = append(v.codes, code)
	}
}

// step reports whether the call could have come next, and the state after it.
func step(before *state, c *call) (bool, *state) {
	if _, voids := c.command.(voidKey); c.key != nil && !voids && before.slots[c.key.slot] != nil {
		if before.slots[c.key.slot].voided {
			return c.outcome == unknown || c.code == wire.IdempotencyKeyVoided, before
		}
		return c.outcome == unknown || c.outcome == done && c.command.agrees(before, c), before
	}
	after := &state{before.counters, slices.Clone(before.slots)}
	if c.key != nil && after.slots[c.key.slot] == nil {
		_, voids := c.command.(voidKey)
		after.change(c.key).voided = voids
	}
	var v verdict
	c.command.apply(after, c, &v)
	switch {
	case c.outcome == refused:
		return slices.Contains(v.codes, c.code), before
	case v.refused:
		return c.outcome == unknown, before
	}
	// An unknown call that never ran is put where it changes nothing that anybody saw.
	return c.outcome == unknown || c.command.agrees(after, c), after
}

func (s *state) claim(v *verdict, member *memberState) {
	v.must(member.claims >= claimsPerMember, wire.CouponLimit)
	v.must(s.claimed >= couponQuantity, wire.CouponSoldOut)
	member.claims++
	s.claimed++
}

func (e edited) is(value int64, status wire.Status, revision int64) bool {
	return e == edited{value, status == wire.Paused, revision}
}

func (s *state) showsPoints(c *call, member int) bool {
	want, got := s.members[member], c.answer.Points
	return got != nil && got.Balance == want.balance && got.Held == want.held
}
