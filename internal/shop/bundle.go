package shop

import (
	"fmt"
	"slices"

	"github.com/stockade/stockade/wire"
)

// Component is so many units of a SKU in each unit of a bundle.
type Component struct {
	SKU      string `json:"sku"`
	Quantity int64  `json:"quantity"`
}

func (s *SKU) isBundle() bool { return len(s.Components) > 0 }

func (s *SKU) checkHasStock() *Refusal {
	if s.isBundle() {
		return wire.Invalidf("sku", "%q is a bundle, which has no stock of its own: change its components' stock", s.ID)
	}
	return nil
}

func (c *check) components(bundle string, sent []wire.Component) (components []Component) {
	if len(sent) > wire.MaxComponents {
		c.failLimit("components", wire.MaxComponents, "are over the limit of %d")
		return nil
	}
	for i, one := range sent {
		field := fmt.Sprintf("components[%d].", i)
		id := c.identifier(field+"sku", one.SKU)
		if id == bundle {
			c.fail(field+"sku", "is the bundle itself")
		} else if slices.ContainsFunc(components, func(earlier Component) bool { return earlier.SKU == id }) {
			c.fail(field+"sku", "is named twice: give it once, with the whole quantity")
		}
		c.between(field+"quantity", one.Quantity, 1, wire.MaxUnits)
		components = append(components, Component{id, one.Quantity})
	}
	return components
}

// checkBundle refuses terms that a bundle cannot have.
func (s *SKU) checkBundle(v View) *Refusal {
	if !s.isBundle() {
		return nil
	}
	hasUnits := false
	for at := range s.Elsewhere.all(s.units()) {
		hasUnits = hasUnits || at.Units != Units{}
	}
	switch {
	case s.InBundles > 0:
		return wire.Invalidf("components", "cannot be given to %q, which is itself a component of a bundle", s.ID)
	case hasUnits:
		return wire.Invalidf("components", "cannot be given to %q, which has stock or sales of its own: make the bundle a new SKU", s.ID)
	case s.Unlimited:
		return wire.Invalidf("unlimited", "does not go with components, whose stock decides")
	case s.BackorderLimit > 0:
		return wire.Invalidf("backorder_limit", "does not go with components: set it on them")
	}
	demands := make([]demand, len(s.Components))
	for i, one := range s.Components {
		if demands[i] = (demand{sku: one.SKU, units: one.Quantity}); v.SKU(one.SKU) != nil && v.SKU(one.SKU).isBundle() {
			return wire.Invalidf(fmt.Sprintf("components[%d].sku", i), "is a bundle: list its components instead")
		}
	}
	return checkKnown(v, demands)
}

// countComponents tells SKUs that they have joined a bundle, or with -1 that they have left one.
func (c *Changes) countComponents(v View, components []Component, bundles int64) {
	for _, one := range components {
		edit(c, one.SKU, v.SKU(one.SKU)).InBundles += bundles
	}
}

// CanMake returns how many units of a bundle its components' stock allows. If none of them is counted,
// that is the most that an order may have.
func CanMake(components []wire.Component, find func(id string) *SKU) int64 {
	most := int64(-1)
	for _, one := range components {
		switch sku := find(one.SKU); {
		case sku == nil:
			return 0
		case !sku.Unlimited && (most < 0 || sku.Available/one.Quantity < most):
			most = sku.Available / one.Quantity
		}
	}
	if most < 0 {
		return wire.MaxUnits
	}
	return most
}
