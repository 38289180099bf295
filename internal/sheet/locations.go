package sheet

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// locations finds the shop's locations by what a file calls them.
type locations struct {
	ids map[string]bool
	// alike has the ids under each folded id and name.
	alike map[string][]string
}

func (r *run) locations(ctx context.Context) (locations, error) {
	all, err := r.service.AllLocations(ctx)
	l := locations{map[string]bool{}, map[string][]string{}}
	for _, location := range all {
		l.add(location.ID, location.Name)
	}
	return l, err
}

func (l locations) add(id, name string) {
	l.ids[id] = true
	for _, key := range []string{shop.Fold(oneLine(id)), shop.Fold(oneLine(name))} {
		if !slices.Contains(l.alike[key], id) {
			l.alike[key] = append(l.alike[key], id)
		}
	}
}

// find prefers the very id, and then takes an id or a name in any letter case. It returns "" if there is none.
func (l locations) find(name string) (id string, err error) {
	if l.ids[name] {
		return name, nil
	}
	switch alike := l.alike[shop.Fold(oneLine(name))]; len(alike) {
	case 0:
		return "", nil
	case 1:
		return alike[0], nil
	default:
		return "", fmt.Errorf("the location %.80q could be any of %q. Give its id", name, alike)
	}
}

// findLocations puts ids in place of the items' names of locations, and plans to create those that it may.
func (c *catalogRun) findLocations(ctx context.Context) error {
	known, err := c.locations(ctx)
	if err != nil {
		return err
	}
	for _, it := range c.items {
		for i := 0; i < len(it.shelves) && !it.bad; i++ {
			name := it.shelves[i].Location
			id, fault := known.find(name)
			switch {
			case fault != nil:
			case id == "" && !c.opts.KeepLocations:
				fault = fmt.Errorf("there is no location %.80q. Create it, or pass --keep-locations to have it created, active and with priority 0", name)
			case id == "":
				if id, err = c.planLocation(ctx, it.Position, name); err != nil {
					return err
				}
				known.add(id, name)
			case slices.ContainsFunc(it.shelves[:i], func(earlier shop.Shelf) bool { return earlier.Location == id }):
				fault = fmt.Errorf("the SKU %q has two counts for the location %q", it.sku, id)
			}
			if it.shelves[i].Location = id; fault != nil {
				it.bad = true
				c.report.reject(it.Position, "%v", fault)
			}
		}
	}
	c.items = slices.DeleteFunc(c.items, func(it *item) bool { return it.bad })
	return nil
}

func (c *catalogRun) planLocation(ctx context.Context, at Position, name string) (id string, err error) {
	if id, err = shop.Identifier("its id", shortened(oneLine(name))); err != nil {
		return "", fmt.Errorf("%s: the location %.80q cannot be created: %s", at, name, detail(err))
	}
	row, fault := ops.LocationRow(id, oneLine(name))
	if fault == nil {
		err = c.service.Preview(ctx, func(v ops.Preview) { v.Needs(row) }, func(v ops.Preview) { fault = v.With(&c.planned).Plan(row, &c.planned).Err })
	}
	if fault != nil {
		return "", fmt.Errorf("%s: the location %.80q cannot be created: %s", at, name, detail(fault))
	}
	c.newLocations = append(c.newLocations, step{at, row})
	c.report.note(at, "a location is new, and orders may take from it", strconv.Quote(id))
	return id, err
}

// onlyLocation returns the one location that a figure without a location can mean, or "" if the SKU is at several.
func onlyLocation(sku *shop.SKU) string {
	if sku == nil || len(sku.Elsewhere) == 0 {
		return wire.DefaultLocation
	}
	all := sku.UnitsByLocation()
	if len(all) > 1 {
		all = slices.DeleteFunc(all, func(at shop.LocationUnits) bool { return at.Units == shop.Units{} })
	}
	if len(all) != 1 {
		return ""
	}
	return all[0].Location
}
