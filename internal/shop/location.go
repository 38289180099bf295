package shop

import (
	"fmt"
	"slices"

	"github.com/stockade/stockade/wire"
)

// Location is a warehouse or a store. A SKU's units there are in the SKU's row, so that one lock covers them all.
type Location struct {
	ID string
	LocationTerms
	Revision int64
	Versioned
}

// LocationTerms is what an edit sets.
type LocationTerms struct {
	Name     string
	Priority int64
	Status   wire.Status
}

// RowKey implements Changeable.
func (l *Location) RowKey() string { return l.ID }

// SaveTo implements Row.
func (l *Location) SaveTo(to Writer) { to.PutLocation(l) }

// Resource returns the location as users see it.
func (l *Location) Resource() wire.Location {
	return wire.Location{ID: l.ID, Name: l.Name, Priority: l.Priority, Status: l.Status, Revision: l.Revision}
}

var statuses = []wire.Status{wire.Active, wire.Paused, wire.Archived}

// location normalises a location's id, which may be left out.
func (c *check) location(field, id string) string {
	if id == "" {
		return ""
	}
	return c.identifier(field, id)
}

// locations normalises an order's list of locations.
func (c *check) locations(ids []string) []string {
	switch {
	case ids == nil:
		return nil
	case len(ids) == 0:
		c.fail("locations", "must name at least one; leave it out to allow all")
	case len(ids) > wire.MaxLocations:
		c.failLimit("locations", wire.MaxLocations, "are over the limit of %d")
		return nil
	}
	normal := make([]string, len(ids))
	for i, id := range ids {
		field := fmt.Sprintf("locations[%d]", i)
		if normal[i] = c.identifier(field, id); slices.Contains(normal[:i], normal[i]) {
			c.fail(field, "is named twice")
		}
	}
	return normal
}

// findLocation takes no lock, so that the orders of one location do not wait for each other.
func findLocation(v View, id string) *Location {
	for _, status := range statuses {
		for _, location := range v.Locations(status) {
			if location.ID == id {
				return location
			}
		}
	}
	return nil
}

// checkLocation refuses an id that names no location. An empty one is left to the caller's default.
func checkLocation(v View, id string) *Refusal {
	if id == "" || id == wire.DefaultLocation || findLocation(v, id) != nil {
		return nil
	}
	refusal := wire.Problemf(wire.UnknownLocation, "There is no location %q. Create it with PUT /v1/locations/{id}.", id)
	refusal.Location = id
	return refusal
}

// sourcesFor returns the locations that an order may take from, the preferred one first.
func sourcesFor(v View, named []string) (sources []*Location, refusal *Refusal) {
	if named == nil {
		return v.Locations(wire.Active), nil
	}
	for _, id := range named {
		if location := findLocation(v, id); location == nil && refusal == nil {
			refusal = checkLocation(v, id)
		} else if location != nil && location.Status == wire.Active {
			sources = append(sources, location)
		}
	}
	return sources, refusal
}

// EditLocation creates or changes a location.
type EditLocation struct {
	id     string
	edit   Edit
	fields wire.LocationFields
}

// NewEditLocation validates a PUT or PATCH of a location.
func NewEditLocation(id string, edit Edit, fields wire.LocationFields) (*EditLocation, error) {
	var c check
	id = c.identifier("id", id)
	required(&c, edit, "name", fields.Name)
	c.text("name", fields.Name.Value, wire.MaxTextChars)
	c.optionalBetween("priority", fields.Priority, -wire.MaxAmount, wire.MaxAmount)
	c.status(fields.Status)
	return &EditLocation{id: id, edit: edit, fields: fields}, c.err()
}

// Needs implements Command.
func (e *EditLocation) Needs(v View) {
	// Those who create locations take turns at the default one, which keeps their number exact.
	v.Location(wire.DefaultLocation)
	v.Location(e.id)
	countLocations(v)
}

func countLocations(v View) (n int) {
	for _, status := range statuses {
		n += len(v.Locations(status))
	}
	return n
}

// Decide implements Command.
func (e *EditLocation) Decide(v View, _ Env) (*Changes, *Refusal) {
	old := v.Location(e.id)
	location := changed(old)
	found := target{kind: "location", id: e.id, exists: old != nil, revision: location.Revision}
	if refusal := e.edit.find(found); refusal != nil {
		return nil, refusal
	}
	location.ID = e.id
	assign(e.edit, &location.Name, e.fields.Name, "")
	assign(e.edit, &location.Priority, e.fields.Priority, 0)
	assign(e.edit, &location.Status, e.fields.Status, wire.Active)

	same := old != nil && location.LocationTerms == old.LocationTerms
	if refusal := e.edit.admit(found, same); refusal != nil {
		return nil, refusal
	}
	if same {
		return &Changes{Result: old}, nil
	}
	location.Revision++
	changes := &Changes{Result: location, Created: old == nil}
	put(changes, location.ID, location)
	if old == nil {
		if countLocations(v) >= wire.MaxLocations {
			var c check
			c.failLimit("id", wire.MaxLocations, "would be over the limit of %d locations")
			return nil, c.refusal
		}
		edit(changes, wire.DefaultLocation, v.Location(wire.DefaultLocation))
	}
	changes.emit(wire.EventLocationUpdated, new(location.Resource()))
	return changes, nil
}
