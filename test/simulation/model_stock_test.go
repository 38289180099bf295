package simulation

import (
	"cmp"
	"maps"
	"slices"

	"github.com/stockade/stockade/wire"
)

// spot is one SKU at one location.
type spot struct{ sku, location string }

type location struct {
	priority int64
	status   wire.Status
}

// unit is one counted thing that an order has taken.
type unit struct {
	spot
	state unitState
}

type unitState int

const (
	open unitState = iota
	shipped
	// lost is refunded without restock.
	lost
	restocked
)

// figures is what the books say of a spot, or of a SKU.
type figures struct {
	received, held, sold int64
	// reported is the part of sold that the shop has said to have left.
	reported int64
}

func (f figures) free() int64 { return f.received - f.held - f.sold }

// books has the figures of every spot, and under the location "" those of every SKU.
type books map[spot]figures

func (b books) add(at spot, more figures) {
	for _, key := range [...]spot{at, {sku: at.sku}} {
		f := b[key]
		b[key] = figures{f.received + more.received, f.held + more.held, f.sold + more.sold, f.reported + more.reported}
	}
}

func (m *model) books() books {
	b := books{}
	for at, units := range m.received {
		b.add(at, figures{received: units})
	}
	for id := range m.skus {
		b.add(spot{id, wire.DefaultLocation}, figures{held: m.reserved(id)})
	}
	for _, o := range m.orders {
		for _, u := range o.units() {
			if u.state != restocked {
				b.add(u.spot, figures{held: only(!o.paid, 1), sold: only(o.paid, 1), reported: only(u.state != open, 1)})
			}
		}
	}
	return b
}

// units returns none for a hold that has ended.
func (o *order) units() (all []unit) {
	for _, l := range o.lines {
		if o.paid || o.status == wire.Held {
			all = append(all, l.units...)
		}
	}
	return all
}

func (m *model) spots(id string) (all []spot) {
	for _, name := range slices.Sorted(maps.Keys(m.locations)) {
		all = append(all, spot{id, name})
	}
	return all
}

func (m *model) counted(id string) bool {
	s := m.skus[id]
	return s != nil && !s.unlimited && s.components == nil
}

// receive books units that have really arrived, or below 0 been taken away.
func (m *model) receive(at spot, units int64) {
	m.received[at] += units
	m.shelf(at).move(units)
}

// isElsewhere reports whether a SKU has ever been at another location than the default one.
func (m *model) isElsewhere(id string) bool {
	return slices.ContainsFunc(m.spots(id), func(at spot) bool { return at.location != wire.DefaultLocation && m.hasBeen(at, nil) })
}

func (m *model) hasBeen(at spot, b books) bool {
	if at.location == wire.DefaultLocation {
		return !m.isElsewhere(at.sku) || b[at] != figures{} || m.shelf(at).latest.asOf != 0
	}
	_, found := m.received[at]
	return found
}

func (m *model) locationFaults(names ...string) (f faults) {
	for _, name := range names {
		f.when(name != "" && m.locations[name] == nil, wire.UnknownLocation)
	}
	return f
}

// ownStockFaults refuses to change the stock of a bundle, or at a location that is not there.
func (m *model) ownStockFaults(id string, locations ...string) faults {
	f := m.locationFaults(locations...)
	f.when(m.skus[id].components != nil, wire.InvalidRequest)
	return f
}

// allowed returns the locations that an order may take from, the preferred one first.
func (m *model) allowed(o *order) []string {
	names := slices.Clone(o.locations)
	if names == nil {
		names = slices.SortedFunc(maps.Keys(m.locations), func(a, b string) int {
			return cmp.Or(cmp.Compare(m.locations[a].priority, m.locations[b].priority), cmp.Compare(a, b))
		})
	}
	return slices.DeleteFunc(names, func(name string) bool { return m.locations[name] == nil || m.locations[name].status != wire.Active })
}

// wanted returns the units of each counted SKU that an order needs, over all its lines and bundles.
func (m *model) wanted(o *order) map[string]int64 {
	wanted := map[string]int64{}
	for _, l := range o.lines {
		for _, p := range l.parts() {
			if m.counted(p.sku) {
				wanted[p.sku] += p.each * l.quantity
			}
		}
	}
	return wanted
}

func (m *model) lacksStock(o *order) bool {
	b, allowed := m.books(), m.allowed(o)
	for id, units := range m.wanted(o) {
		backordered := units - sum(allowed, func(name string) int64 { return max(0, b[spot{id, name}].free()) })
		short := sum(m.spots(id), func(at spot) int64 { return max(0, -b[at].free()) })
		most := m.skus[id].backorders
		if len(allowed) == 0 || backordered > 0 && short+backordered > most || units-b[spot{sku: id}].free() > most {
			return true
		}
	}
	return false
}

// allocate gives an order its units one by one, before it counts in the books.
func (m *model) allocate(o *order) {
	b, allowed, wanted := m.books(), m.allowed(o), m.wanted(o)
	for _, name := range allowed {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(wanted)), func(id string) bool { return b[spot{id, name}].free() < wanted[id] }) {
			allowed = []string{name}
			break
		}
	}
	taken := map[spot]int64{}
	for i := range o.lines {
		l := &o.lines[i]
		l.units = nil
		for _, p := range l.parts() {
			for range only(m.counted(p.sku), p.each*l.quantity) {
				from := slices.IndexFunc(allowed, func(name string) bool { return b[spot{p.sku, name}].free() > taken[spot{p.sku, name}] })
				if from < 0 {
					from = max(0, slices.IndexFunc(allowed, func(name string) bool { return m.hasBeen(spot{p.sku, name}, b) }))
				}
				at := spot{p.sku, allowed[from]}
				taken[at]++
				l.add(unit{at, open})
			}
		}
	}
	for at := range taken {
		m.receive(at, 0)
	}
}

// add keeps the units of one spot together.
func (l *line) add(u unit) {
	i := slices.IndexFunc(l.units, func(other unit) bool { return other.spot == u.spot })
	if i < 0 {
		i = len(l.units)
	}
	l.units = slices.Insert(l.units, i, u)
}

func (m *model) adjust(id string, r wire.StockAdjustment) faults {
	f, b := m.ownStockFaults(id, r.Location), m.books()
	at, seen := spot{id, cmp.Or(r.Location, wire.DefaultLocation)}, b[spot{id, r.Location}].free()
	var delta int64
	if r.Delta != nil {
		delta = *r.Delta
	} else if f.when(*r.Expected != max(0, seen), wire.StockChanged); *r.SetAvailable > 0 || seen > 0 {
		delta = *r.SetAvailable - seen
	}
	f.when(delta < 0 && -delta > min(b[at].free(), b[spot{sku: id}].free()), wire.OutOfStock)
	switch {
	case f != nil:
	case r.Delta != nil:
		m.receive(at, delta)
	default:
		m.received[at] += delta
		m.shelf(at).correct(delta, m.now)
	}
	return f
}

func (m *model) transfer(r wire.Transfer) faults {
	f, from := m.ownStockFaults(r.SKU, r.From, r.To), spot{r.SKU, r.From}
	if f.when(m.books()[from].free() < r.Quantity, wire.OutOfStock); f == nil {
		m.receive(from, -r.Quantity)
		m.receive(spot{r.SKU, r.To}, r.Quantity)
	}
	return f
}

// bundleFaults judges new terms for a SKU.
func (m *model) bundleFaults(id string, s *sku) (f faults) {
	if s.components == nil {
		return nil
	}
	b := m.books()
	f.when(s.unlimited || s.backorders > 0, wire.InvalidRequest)
	f.when(slices.ContainsFunc(m.spots(id), func(at spot) bool { return b[at] != figures{} }), wire.InvalidRequest)
	for _, other := range m.skus {
		f.when(slices.ContainsFunc(other.components, func(p part) bool { return p.sku == id }), wire.InvalidRequest)
	}
	for _, p := range s.components {
		f.when(m.skus[p.sku] == nil, wire.UnknownSKU)
		f.when(m.skus[p.sku] != nil && m.skus[p.sku].components != nil, wire.InvalidRequest)
	}
	return f
}
