package console

import (
	"slices"
	"time"

	"github.com/stockade/stockade/wire"
)

// countTime returns the time for the count form: now, or that of a count that was refused and can be sent again.
func (c *Console) countTime(v *visit) (time.Time, error) {
	if asOf, err := time.Parse(time.RFC3339, v.Typed("as_of")); err == nil && v.Problem != nil && v.Problem.Code != wire.StockChanged {
		return asOf.UTC(), nil
	}
	now, err := c.Service.Now(v.ctx)
	return now.UTC(), err
}

func (c *Console) countStock(v *visit) error {
	asOf, err := time.Parse(time.RFC3339, v.Typed("as_of"))
	if err != nil {
		return wire.Invalidf("The time of the count", "is missing: reload the page")
	}
	onHand, err := v.number("on_hand", "The units on the shelf")
	if err != nil {
		return err
	}
	item := wire.CountItem{SKU: v.id(), Location: v.Typed("location"), OnHand: &onHand}
	if v.Typed("unshipped") != "" {
		unshipped, err := v.number("unshipped", "The units that are not yet shipped")
		if err != nil {
			return err
		}
		item.Unshipped = &unshipped
	}
	response, err := c.Service.CountStock(v.ctx, v.Key.ID, wire.CountRequest{AsOf: asOf, Items: []wire.CountItem{item}})
	if err != nil {
		return err
	}
	switch result := response.Results[0]; {
	case result.Problem != nil:
		return result.Problem
	case result.Status == wire.CountStale:
		return c.explainStaleCount(v, result.Location, asOf, onHand)
	}
	return nil
}

// explainStaleCount returns no error for a form that has arrived twice, if the shelf is as it says.
func (c *Console) explainStaleCount(v *visit, location string, asOf time.Time, onHand int64) error {
	sku, err := c.Service.SKU(v.ctx, v.id())
	if err != nil || slices.ContainsFunc(sku.Locations, func(at wire.LocationStock) bool {
		return at.Location == location && at.CountedAt != nil && at.CountedAt.Equal(asOf) && at.OnHand == onHand
	}) {
		return err
	}
	return wire.Problemf(wire.StockChanged, "A count has been recorded since this page was loaded, so this one changed nothing. Check what is on hand now.")
}
