package store

import (
	"cmp"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// Locations describes the locations table. Only an edit locks one.
var Locations = lockable(70, "locations", textKey("id", func(l *shop.Location) *string { return &l.ID }), layout[string, shop.Location]{
	state: db.Columns[shop.Location]{
		db.Text("name", func(l *shop.Location) *string { return &l.Name }),
		db.Int("priority", func(l *shop.Location) *int64 { return &l.Priority }),
		db.Text("status", func(l *shop.Location) *wire.Status { return &l.Status }),
		db.Int("revision", func(l *shop.Location) *int64 { return &l.Revision }),
	},
})

// Location implements shop.View.
func (v *View) Location(id string) *shop.Location { return Locations.get(v, id) }

// PutLocation implements shop.Writer.
func (s *Set) PutLocation(row *shop.Location) { Locations.put(s, row) }

var locationsByStatus = newList("locations by status", list[string, struct{}, string, shop.Location]{
	table: Locations, owner: textKey("status", func(l *shop.Location) *string { return (*string)(&l.Status) }), ownerMayChange: true,
	columns: Locations.Columns.Only("id", "priority", "status"),
	orderBy: "priority, id", index: "locations_by_status",
	matches: func(*shop.Location, struct{}) bool { return true },
	compare: func(a, b *shop.Location) int {
		return cmp.Or(cmp.Compare(a.Priority, b.Priority), cmp.Compare(a.ID, b.ID))
	},
	params: func(struct{}, int) ([]int64, int64) { return nil, wire.MaxLocations + 1 },
})

// Locations implements shop.View.
func (v *View) Locations(status wire.Status) []*shop.Location {
	locations, _ := locationsByStatus.get(v, string(status), struct{}{})
	return locations
}

// Shipments describes the shipments table.
var Shipments = insertOnly(210, "shipments", idKey(func(s *shop.Shipment) *shop.ID { return &s.ID }), layout[shop.ID, shop.Shipment]{
	terms: db.Columns[shop.Shipment]{
		db.Int("order_id", func(s *shop.Shipment) *shop.ID { return &s.Order }),
		db.Text("location", func(s *shop.Shipment) *string { return &s.Location }),
		db.Text("reference", func(s *shop.Shipment) *string { return &s.Reference }),
		db.JSON("line_items", func(s *shop.Shipment) *[]shop.ShipmentLine { return &s.Lines }),
	},
	freshKeys: true,
	overlap:   ignoreChanges,
})

// AddShipment implements shop.Writer.
func (s *Set) AddShipment(row *shop.Shipment) { Shipments.put(s, row) }

// firstShipment is whether the shop has ever reported one. That can only become true, so it needs no guard.
type firstShipment struct{ wanted, loaded, exists bool }

var (
	anyShipment       = register("any shipment", 210, func() part { return &firstShipment{} })
	readFirstShipment = &db.Template{Verb: db.Select, Table: "shipments", Fields: []db.Field{{Name: "min(id)"}}}
)

// HasShipments implements shop.View.
func (v *View) HasShipments() bool {
	p := v.set.part(anyShipment).(*firstShipment)
	if p.wanted = true; !p.loaded && !v.set.whole {
		v.miss(Unloaded)
	}
	return p.exists || Shipments.in(v.set).isChanged()
}

func (p *firstShipment) load(r *round) {
	if p.wanted && !p.loaded {
		p.loaded, r.progressed = true, true
		r.add(db.Statement{Template: readFirstShipment, Each: func(row db.Row) error {
			p.exists = row.Int(0) != 0
			return nil
		}})
	}
}

func (*firstShipment) isChanged() bool { return false }
func (*firstShipment) write(*writes)   {}
func (*firstShipment) rewind()         {}
