package shop

import (
	"cmp"
	"slices"

	"github.com/stockade/stockade/wire"
)

// SKU is a thing that can be ordered.
type SKU struct {
	ID string
	SKUTerms
	// Components make the SKU a bundle, and InBundles counts the bundles that have it as one.
	Components []Component
	InBundles  int64
	// Inherited copies its product's rules, so that an order need not read or lock the product.
	Inherited  ProductRules
	LimitEdits LimitEdits
	Stock
	Elsewhere Elsewhere
	Counts    []LastCount
	// Reserved is the part of Held that sagas have taken.
	Reserved int64
	// HasMoved says that the SKU has a history: its stock has been set or moved at least once.
	HasMoved bool
	Revision int64
	Versioned
}

// RowKey implements Changeable.
func (s *SKU) RowKey() string { return s.ID }

// SaveTo implements Row.
func (s *SKU) SaveTo(to Writer) { to.PutSKU(s) }

// SKUTerms is what an edit sets.
type SKUTerms struct {
	Name         string
	Product      string
	Price        int64
	Status       wire.Status
	Unlimited    bool
	Discountable bool
	SaleStartsAt Time
	SaleEndsAt   Time
	Limit        Limit
	// BackorderLimit is how short orders may make the SKU.
	BackorderLimit int64
}

// Resource returns the SKU as users see it, but for what is available of a bundle: see CanMake.
func (s *SKU) Resource() wire.SKU {
	var components []wire.Component
	for _, one := range s.Components {
		components = append(components, wire.Component(one))
	}
	return wire.SKU{
		SKU: s.ID, Name: s.Name, Product: s.Product, Price: s.Price, Status: s.Status,
		Unlimited: s.Unlimited, Discountable: s.Discountable,
		SaleStartsAt: s.SaleStartsAt.optional(), SaleEndsAt: s.SaleEndsAt.optional(),
		LimitPerMember: unlessZero(s.Limit.PerMember), LimitSince: s.Limit.Since.optional(),
		Available: s.Available, Held: s.Held, Sold: s.Sold, SoldUnlimited: s.SoldUnlimited,
		Shipped: s.Shipped, Short: s.Short, OnHand: s.units().onHand(), Locations: s.locationResources(),
		BackorderLimit: s.BackorderLimit, Components: components, Revision: s.Revision,
	}
}

// EverCounted reports whether the SKU's stock has ever been set or moved.
func (s *SKU) EverCounted() bool { return s.HasMoved || len(s.Counts) > 0 }

// whyNotForSale returns "" for a SKU that can be ordered now.
func (s *SKU) whyNotForSale(now Time) string {
	switch {
	case s.Status != wire.Active:
		return string(s.Status)
	case s.Inherited.Status != wire.Active:
		return string(s.Inherited.Status)
	case s.SaleStartsAt.ahead(now):
		return "sale_not_started"
	case s.SaleEndsAt.passed(now):
		return "sale_ended"
	}
	return ""
}

// EditSKU creates or changes a SKU, and never its counters.
type EditSKU struct {
	id         string
	edit       Edit
	fields     wire.SKUFields
	components wire.Optional[[]Component]
}

// NewEditSKU validates a PUT or PATCH of a SKU.
func NewEditSKU(id string, edit Edit, fields wire.SKUFields) (*EditSKU, error) {
	var c check
	id = c.identifier("sku", id)
	required(&c, edit, "price", fields.Price)
	c.amount("price", fields.Price.Value)
	c.text("name", fields.Name.Value, wire.MaxTextChars)
	if fields.Product.HasValue() {
		fields.Product.Value = c.identifier("product", fields.Product.Value)
	}
	c.status(fields.Status)
	c.time("sale_starts_at", fields.SaleStartsAt)
	c.time("sale_ends_at", fields.SaleEndsAt)
	c.limit(fields.LimitPerMember, fields.LimitSince)
	c.amount("backorder_limit", fields.BackorderLimit.Value)
	components := wire.Optional[[]Component]{Sent: fields.Components.Sent, Value: c.components(id, fields.Components.Value)}
	return &EditSKU{id: id, edit: edit, fields: fields, components: components}, c.err()
}

// Needs implements Command.
func (e *EditSKU) Needs(v View) {
	old := v.SKU(e.id)
	product := e.product(old)
	if old == nil || old.Product != product {
		v.Product(product)
	}
	if old != nil && old.Product != product {
		v.Product(old.Product)
	}
	components := e.components.Value
	if old != nil {
		components = slices.Concat(components, old.Components)
	}
	for _, one := range components {
		v.SKU(one.SKU)
	}
}

func (e *EditSKU) product(old *SKU) string {
	product := e.id
	if old != nil {
		product = old.Product
	}
	assign(e.edit, &product, e.fields.Product, e.id)
	return product
}

// Decide implements Command.
func (e *EditSKU) Decide(v View, env Env) (*Changes, *Refusal) {
	old := v.SKU(e.id)
	sku := changed(old)
	found := target{kind: "SKU", id: e.id, exists: old != nil, revision: sku.Revision}
	if refusal := e.edit.find(found); refusal != nil {
		return nil, refusal
	}

	sku.ID, sku.Product = e.id, e.product(old)
	assign(e.edit, &sku.Price, e.fields.Price, 0)
	assign(e.edit, &sku.Name, e.fields.Name, "")
	assign(e.edit, &sku.Status, e.fields.Status, wire.Active)
	assign(e.edit, &sku.Unlimited, e.fields.Unlimited, false)
	assign(e.edit, &sku.Discountable, e.fields.Discountable, true)
	assignTime(e.edit, &sku.SaleStartsAt, e.fields.SaleStartsAt)
	assignTime(e.edit, &sku.SaleEndsAt, e.fields.SaleEndsAt)
	assign(e.edit, &sku.BackorderLimit, e.fields.BackorderLimit, 0)
	assign(e.edit, &sku.Components, e.components, nil)
	limit := sku.Limit.edited(e.edit, e.fields.LimitPerMember, e.fields.LimitSince, env.Now)
	sku.Limit, sku.LimitEdits = limit, sku.LimitEdits.after(sku.Limit, limit, env.ID)

	same := old != nil && sku.SKUTerms == old.SKUTerms && slices.Equal(sku.Components, old.Components)
	refusal := cmp.Or(e.edit.admit(found, same), inOrder("sale_starts_at", sku.SaleStartsAt, "sale_ends_at", sku.SaleEndsAt), sku.checkBundle(v))
	if refusal != nil {
		return nil, refusal
	}
	if same {
		return &Changes{Result: old}, nil
	}
	sku.Revision++
	changes := &Changes{Result: sku, Created: old == nil}
	put(changes, sku.ID, sku)
	if old == nil || old.Product != sku.Product {
		changes.moveToProduct(v, old, sku)
	}
	if old == nil || !slices.Equal(old.Components, sku.Components) {
		if changes.countComponents(v, sku.Components, 1); old != nil {
			changes.countComponents(v, old.Components, -1)
		}
	}
	resource := sku.Resource()
	if sku.isBundle() {
		resource.Available = CanMake(resource.Components, v.SKU)
	}
	changes.emit(wire.EventSKUUpdated, &resource)
	return changes, nil
}

func (c *Changes) moveToProduct(v View, old, sku *SKU) {
	if old != nil {
		edit(c, old.Product, v.Product(old.Product)).SKUCount--
	}
	joined := edit(c, sku.Product, v.Product(sku.Product))
	if joined.ID == "" {
		joined.ID, joined.Name, joined.Status = sku.Product, sku.Product, wire.Active
		if sku.Product == sku.ID && sku.Name != "" {
			joined.Name = sku.Name
		}
	}
	joined.SKUCount++
	sku.Inherited = joined.ProductRules
}
