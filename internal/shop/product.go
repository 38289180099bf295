package shop

import "github.com/stockade/stockade/wire"

// Product groups SKUs.
type Product struct {
	ID   string
	Name string
	ProductRules
	LimitEdits LimitEdits
	SKUCount   int64
	Revision   int64
	Versioned
}

// RowKey implements Changeable.
func (p *Product) RowKey() string { return p.ID }

// SaveTo implements Row.
func (p *Product) SaveTo(to Writer) { to.PutProduct(p) }

// ProductRules is what a product imposes on its SKUs.
type ProductRules struct {
	Status wire.Status
	Limit  Limit
}

// Resource returns the product as users see it, but for its likes and SKUs, which it does not hold.
func (p *Product) Resource() wire.Product {
	return wire.Product{
		ID: p.ID, Name: p.Name, Status: p.Status, Revision: p.Revision,
		LimitPerMember: unlessZero(p.Limit.PerMember), LimitSince: p.Limit.Since.optional(),
	}
}

// EditProduct creates or changes a product, and hands its rules to its SKUs.
type EditProduct struct {
	id     string
	edit   Edit
	fields wire.ProductFields
}

// NewEditProduct validates a PUT or PATCH of a product.
func NewEditProduct(id string, edit Edit, fields wire.ProductFields) (*EditProduct, error) {
	var c check
	id = c.identifier("id", id)
	required(&c, edit, "name", fields.Name)
	c.text("name", fields.Name.Value, wire.MaxTextChars)
	c.status(fields.Status)
	c.limit(fields.LimitPerMember, fields.LimitSince)
	return &EditProduct{id: id, edit: edit, fields: fields}, c.err()
}

// Needs implements Command.
func (e *EditProduct) Needs(v View) {
	if e.edit.Replace || e.fields.Status.Sent || e.fields.LimitPerMember.Sent || e.fields.LimitSince.Sent {
		for _, id := range v.SKUsOf(e.id) {
			v.SKU(id)
		}
	}
	v.Product(e.id)
}

// Decide implements Command.
func (e *EditProduct) Decide(v View, env Env) (*Changes, *Refusal) {
	old := v.Product(e.id)
	product := changed(old)
	found := target{kind: "product", id: e.id, exists: old != nil, revision: product.Revision}
	if refusal := e.edit.find(found); refusal != nil {
		return nil, refusal
	}

	product.ID = e.id
	assign(e.edit, &product.Name, e.fields.Name, "")
	assign(e.edit, &product.Status, e.fields.Status, wire.Active)
	limit := product.Limit.edited(e.edit, e.fields.LimitPerMember, e.fields.LimitSince, env.Now)
	product.Limit, product.LimitEdits = limit, product.LimitEdits.after(product.Limit, limit, env.ID)

	sameRules := old != nil && product.ProductRules == old.ProductRules
	same := sameRules && product.Name == old.Name
	if refusal := e.edit.admit(found, same); refusal != nil {
		return nil, refusal
	}
	if same && old.Revision > 0 {
		return &Changes{Result: old}, nil
	}
	product.Revision++
	changes := &Changes{Result: product, Created: old == nil}
	put(changes, product.ID, product)
	changes.emit(wire.EventProductUpdated, &wire.ProductTerms{
		ID: product.ID, Name: product.Name, Status: product.Status, Revision: product.Revision,
		LimitPerMember: unlessZero(product.Limit.PerMember), LimitSince: product.Limit.Since.optional(),
	})
	if !sameRules {
		changes.handDown(v, product)
	}
	return changes, nil
}

func (c *Changes) handDown(v View, product *Product) {
	for _, id := range v.SKUsOf(product.ID) {
		if sku := v.SKU(id); sku != nil && sku.Product == product.ID {
			edit(c, id, sku).Inherited = product.ProductRules
		}
	}
}
