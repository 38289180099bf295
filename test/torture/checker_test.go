//go:build unix

package torture

import (
	"testing"
	"time"

	"github.com/stockade/stockade/wire"
)

// script writes a shop's history by hand, one call after another.
type script struct {
	*shop
	clock instant
}

func (s *script) add(c *call, how outcome, code wire.Code, a wire.VoidResult) *call {
	s.clock += 2
	c.start, c.end, c.outcome, c.code, c.answer.VoidResult = s.clock, s.clock+1, how, code, a
	s.calls = append(s.calls, c)
	return c
}

// showing returns the plain SKU with so many on its shelf, and none sold.
func showing(available int64) wire.VoidResult {
	return wire.VoidResult{SKU: &wire.SKU{
		Price: openingPrice, Revision: 1, Available: available, OnHand: available,
		Locations: []wire.LocationStock{{Location: wire.DefaultLocation, Available: available, OnHand: available}},
	}}
}

func (s *script) adjust(delta int64, how outcome, available int64) *key {
	return s.add(s.keyed(adjustStock{delta: delta}), how, "", showing(available)).key
}

func (s *script) read(available int64) {
	s.add(&call{command: readSKU{}}, done, "", showing(available))
}

func (s *script) count(number, onHand int64, status wire.CountStatus, found int64) {
	s.add(&call{command: count{number: number, onHand: onHand}}, done, "", wire.VoidResult{}).answer.Count = &wire.CountResult{Status: status, Delta: found}
}

func (s *script) void(k *key, a wire.VoidResult) {
	s.add(&call{command: voidKey{}, key: k}, done, "", a)
}

func TestModelTellsRightHistoriesFromWrong(t *testing.T) {
	stock := openingStock[plainSKU][home]
	voided := wire.VoidResult{Voided: true}
	for _, test := range []struct {
		name  string
		right bool
		write func(*script)
	}{
		{"a write is read", true, func(s *script) { s.adjust(1, done, stock+1); s.read(stock + 1) }},
		{"a write is lost", false, func(s *script) { s.adjust(1, done, stock+1); s.read(stock) }},
		{"too much is taken", false, func(s *script) { s.adjust(-stock-1, done, -1) }},
		{"a refusal has no cause", false, func(s *script) { s.add(s.keyed(adjustStock{delta: -1}), refused, wire.OutOfStock, wire.VoidResult{}) }},
		{"a repeat counts twice", false, func(s *script) {
			k := s.adjust(1, done, stock+1)
			s.add(&call{command: k.command, key: k}, done, "", showing(stock+2))
		}},
		{"an unknown write lands late", true, func(s *script) { k := s.adjust(1, unknown, 0); s.read(stock); s.void(k, showing(stock+1)) }},
		{"an unknown write never lands", true, func(s *script) { s.void(s.adjust(1, unknown, 0), voided); s.read(stock) }},
		{"a voided write lands", false, func(s *script) { s.void(s.adjust(1, unknown, 0), voided); s.read(stock + 1) }},
		{"a key has no effect", false, func(s *script) { s.void(s.adjust(1, unknown, 0), showing(stock)) }},
		{"a late count keeps a delivery", true, func(s *script) {
			s.adjust(5, done, stock+5)
			s.count(1, stock-1, wire.CountChanged, -1)
			s.read(stock + 4)
		}},
		{"a late count erases a delivery", false, func(s *script) { s.adjust(5, done, stock+5); s.count(1, stock-1, wire.CountChanged, -6) }},
		{"an older count is applied", false, func(s *script) { s.count(2, stock, wire.CountUnchanged, 0); s.count(1, stock+1, wire.CountChanged, 1) }},
		{"a used key is voided", false, func(s *script) { s.void(s.adjust(1, done, stock+1), voided) }},
	} {
		t.Run(test.name, func(t *testing.T) {
			s, found := &script{shop: &shop{name: "shop"}}, findings{}
			test.write(s)
			s.learn(&found)
			s.checkHistory(s.history(), patience, t.TempDir(), &found)
			if right := len(found.by[inHistory]) == 0; right != test.right {
				t.Errorf("accepted: %v, want %v; %v", right, test.right, found.by)
			}
		})
	}
}

func TestUndecidedHistoryIsNoPass(t *testing.T) {
	s, found := &script{shop: &shop{name: "shop"}}, findings{}
	// Every subset of these must be tried before the read is known to be wrong.
	for range 60 {
		s.add(&call{command: like{liked: true}}, unknown, "", wire.VoidResult{})
	}
	s.read(0)
	if s.checkHistory(s.history(), 20*time.Millisecond, t.TempDir(), &found); len(found.by[inTime]) != 1 {
		t.Errorf("found %v, want a timeout", found.by)
	}
}

func TestFeedCheckWantsEachVersionOnceAndInOrder(t *testing.T) {
	held, sold := wire.Order{ID: "a", Version: 1, Status: wire.Held}, wire.Order{ID: "a", Version: 2, Status: wire.Confirmed}
	first, second := orderEvent{kind: wire.EventOrderHeld, order: &held}, orderEvent{kind: wire.EventOrderConfirmed, order: &sold}
	for name, events := range map[string][]orderEvent{
		"right": {first, second}, "first lost": {second}, "last lost": {first}, "doubled": {first, second, second}, "swapped": {second, first},
	} {
		var found findings
		feed{orders: map[string][]orderEvent{"a": events}}.checkOrders([]wire.Order{sold}, &found)
		if passed := len(found.by) == 0; passed != (name == "right") {
			t.Errorf("%s: found %v", name, found.by)
		}
	}
}
