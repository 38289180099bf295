package shop

import (
	"slices"

	"github.com/stockade/stockade/wire"
)

// Traffic is a SKU's running totals of what has really moved, without the corrections of counts.
// What moved between two times is the difference of two of them.
type Traffic []LocationTraffic

// LocationTraffic is the totals at one location. Each can also fall, as with a write-off or a return.
type LocationTraffic struct {
	Location string `json:"location"`
	Arrived  int64  `json:"arrived,omitzero"`
	Left     int64  `json:"left,omitzero"`
	Sold     int64  `json:"sold,omitzero"`
	Undone
}

// Undone is the units that were refunded or cancelled while they counted as still on the shelf.
type Undone struct {
	Refunded  int64 `json:"refunded,omitzero"`
	Cancelled int64 `json:"cancelled,omitzero"`
}

func (u *Undone) add(cause wire.Cause, units int64) {
	switch cause {
	case wire.ByRefund:
		u.Refunded += units
	case wire.ByCancel:
		u.Cancelled += units
	}
}

// Traffic returns the totals as they stand.
func (s *SKU) Traffic() (traffic Traffic) {
	for at := range s.Elsewhere.all(s.units()) {
		count := s.lastCountAt(at.Location)
		traffic = append(traffic, LocationTraffic{at.Location, at.total() - count.Found, at.Shipped - count.FoundShipped, at.Sold, count.Undone})
	}
	return traffic
}

func (t Traffic) index(location string) int {
	return slices.IndexFunc(t, func(at LocationTraffic) bool { return at.Location == location })
}

func (t Traffic) at(location string) LocationTraffic {
	if i := t.index(location); i >= 0 {
		return t[i]
	}
	return LocationTraffic{}
}

// Rewind changes the totals in place, to what they were before a movement, on the way back to a time.
func (t Traffic) Rewind(m *Movement, to Time) {
	if m.Cause == wire.ByCount {
		return
	}
	for at := range m.Elsewhere.all(m.units()) {
		if i := t.index(at.Location); i >= 0 {
			t[i].Arrived, t[i].Left, t[i].Sold = t[i].Arrived-at.total(), t[i].Left-at.Shipped, t[i].Sold-at.Sold
			if m.Order.Time() <= to { // a later order had not left by then, so its undoing is no news to a count
				t[i].add(m.Cause, at.Sold-at.Shipped)
			}
		}
	}
}
