package ops

import (
	"context"
	"slices"

	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// LocationRow returns a row that creates a location.
func LocationRow(id, name string) (ImportRow, error) {
	command, err := shop.NewEditLocation(id, shop.Edit{Replace: true}, wire.LocationFields{Name: wire.Set(name)})
	return ImportRow{command: command}, err
}

// AllLocations returns every location, by id.
func (s *Service) AllLocations(ctx context.Context) ([]wire.Location, error) {
	page, err := s.Locations(ctx, query.Paging{Limit: wire.MaxLocations})
	return page.Items, err
}

// CountRow returns a row that applies a count, which ReadTraffic must have completed.
func CountRow(count *shop.CountStock) ImportRow { return ImportRow{command: count} }

// ReadTraffic tells each count what had moved by its own time.
func (s *Service) ReadTraffic(ctx context.Context, counts []*shop.CountStock) error {
	skus := map[shop.Time][]string{}
	for _, count := range counts {
		skus[count.AsOf] = append(skus[count.AsOf], count.Item.SKU)
	}
	traffic := make(map[shop.Time]map[string]shop.Traffic, len(skus))
	for at := range skus {
		var err error
		if traffic[at], err = s.TrafficAt(ctx, skus[at], at); err != nil {
			return err
		}
	}
	for _, count := range counts {
		count.Then = traffic[count.AsOf][count.Item.SKU]
	}
	return nil
}

// Planned is the SKUs and locations that a file's earlier rows will have made, for later rows that refer to them.
type Planned struct {
	skus      map[string]*shop.SKU
	locations []*shop.Location
}

type plannedView struct {
	shop.View
	planned *Planned
}

func (v plannedView) SKU(id string) *shop.SKU {
	if sku := v.planned.skus[id]; sku != nil {
		return sku
	}
	return v.View.SKU(id)
}

func (v plannedView) Locations(status wire.Status) []*shop.Location {
	if status != wire.Active {
		return v.View.Locations(status)
	}
	return slices.Concat(v.View.Locations(status), v.planned.locations)
}

// With returns the shop as it will stand with what is planned.
func (p Preview) With(planned *Planned) Preview {
	return Preview{plannedView{p.View, planned}, p.env}
}

// Needs looks at all that the row needs.
func (p Preview) Needs(row ImportRow) { row.command.Needs(p.View) }

// Plan is Try, and also adds the row's SKU or location to what is planned.
func (p Preview) Plan(row ImportRow, planned *Planned) Imported {
	changes, refusal := row.command.Decide(p.View, p.env)
	if refusal != nil {
		return Imported{Err: refusal}
	}
	switch made := changes.Result.(type) {
	case *shop.Location:
		planned.locations = append(planned.locations, made)
	case *shop.SKU:
		if planned.skus == nil {
			planned.skus = map[string]*shop.SKU{}
		}
		planned.skus[made.ID] = made
	}
	return imported(changes)
}
