package workset

import (
	"cmp"
	"maps"
	"slices"

	"github.com/stockade/stockade/internal/shop"
)

// Lists holds, for some keys, the ids of the rows that belong to each.
type Lists[K comparable, V cmp.Ordered] struct {
	Rows[K, map[V]struct{}]
}

func (l *Lists[K, V]) list(set *Set, key K) []V {
	if ids := l.get(set, key); ids != nil {
		return slices.Sorted(maps.Keys(*ids))
	}
	return nil
}

// Add puts an id on a list that is being loaded.
func (l *Lists[K, V]) Add(key K, id V) {
	_, ids := l.Row(key)
	if ids == nil {
		ids = &map[V]struct{}{}
		l.Fill(key, ids)
	}
	(*ids)[id] = struct{}{}
}

// include keeps a list up to date, if it is loaded.
func (l *Lists[K, V]) include(set *Set, key K, id V) {
	if set.whole || l.slots[key].state == loaded {
		l.Add(key, id)
	}
}

// Purchases holds members' orders, to count them toward limits.
type Purchases struct {
	Rows[string, map[shop.ID]*shop.Order]
	// Window covers every limit that was asked about before the load.
	Window Window
	closed bool
}

// Window says which orders can count toward some limits.
type Window struct {
	// Since is the earliest start of a limit. From then on, orders that are marked Limited count.
	Since shop.Time
	// From UnmarkedSince through UnmarkedUntil, orders without the mark count too. Zero is none.
	UnmarkedSince, UnmarkedUntil shop.Time
}

func (w Window) covering(limit shop.Limit) Window {
	w.Since = min(cmp.Or(w.Since, limit.Since), limit.Since)
	if limit.Since < limit.SetAt {
		w.UnmarkedSince = min(cmp.Or(w.UnmarkedSince, limit.Since), limit.Since)
		w.UnmarkedUntil = max(w.UnmarkedUntil, limit.SetAt)
	}
	return w
}

// TakeMembers returns the members whose orders are to be loaded, and closes the window.
func (p *Purchases) TakeMembers() []string {
	p.closed = true
	return p.TakeWanted(nil)
}

// Add records an order of a member whose purchases are being loaded.
func (p *Purchases) Add(order *shop.Order) {
	_, orders := p.Row(order.Member)
	if orders == nil {
		orders = &map[shop.ID]*shop.Order{}
		p.Fill(order.Member, orders)
	}
	(*orders)[order.ID] = order
}

func (p *Purchases) update(set *Set, order *shop.Order) {
	if set.whole || p.slots[order.Member].state == loaded {
		p.Add(order)
	}
}

// Purchases implements shop.View.
func (s *Set) Purchases(member string, limits ...shop.Limit) []*shop.Order {
	for _, limit := range limits {
		switch wider := s.Bought.Window.covering(limit); {
		case !s.Bought.closed:
			s.Bought.Window = wider
		case wider != s.Bought.Window:
			s.Reload()
		}
	}
	if orders := s.Bought.get(s, member); orders != nil {
		return slices.Collect(maps.Values(*orders))
	}
	return nil
}
