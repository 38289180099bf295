package shop

import (
	"cmp"

	"github.com/stockade/stockade/wire"
)

// ImportedSKU is what one row of a catalog file says.
type ImportedSKU struct {
	SKU string
	// New creates the SKU, with defaults for the fields that are not sent.
	New    bool
	Fields wire.SKUFields
	// ProductName names the product, if this row is its first mention.
	ProductName string
	// Stock is nil if the stock stays as it is.
	Stock *ImportedStock
}

// ImportedStock is a file's stock of one SKU.
type ImportedStock struct {
	Shelves []Shelf
	// Add says that the units are added, and not what is available afterwards.
	Add bool
	// CountsHeld says that units which are not added include those that are held when the row is applied.
	CountsHeld bool
	// Expected, if set, is what must be available over all locations.
	Expected *int64
	Reason   string
}

// Shelf is a file's units at one location. Below 0, they are a shortage.
type Shelf struct {
	Location string
	Units    int64
}

// UnitsByLocation returns the SKU's units wherever it has been.
func (s *SKU) UnitsByLocation() (all []LocationUnits) {
	for at := range s.Elsewhere.all(s.units()) {
		if s.hasBeenAt(at.Location) {
			all = append(all, at)
		}
	}
	return all
}

// UnitsAt returns the SKU's units at one location.
func (s *SKU) UnitsAt(location string) Units { return s.unitsAt(location) }

// Change returns how far one of the shelves moves the SKU's free units there.
func (i *ImportedStock) Change(sku *SKU, shelf Shelf) int64 {
	if i.Add {
		return shelf.Units
	}
	here := sku.unitsAt(shelf.Location)
	delta := shelf.Units - here.Free
	if i.CountsHeld {
		delta -= here.Held
	}
	if shelf.Units == 0 { // a count of 0 says nothing against a shortage
		return min(0, delta)
	}
	return delta
}

// ImportSKU applies one row of a catalog file: a SKU's terms and its stock, together or not at all.
type ImportSKU struct {
	edit        *EditSKU
	stock       *ImportedStock
	productName string
}

// NewImportSKU validates a row.
func NewImportSKU(r ImportedSKU) (*ImportSKU, error) {
	edit, err := NewEditSKU(r.SKU, Edit{Replace: r.New}, r.Fields)
	if err != nil {
		return nil, err
	}
	var c check
	c.text("name", r.ProductName, wire.MaxTextChars)
	if r.Stock != nil {
		for _, shelf := range r.Stock.Shelves {
			c.amount("stock", max(shelf.Units, -shelf.Units))
		}
	}
	return &ImportSKU{edit: edit, stock: r.Stock, productName: r.ProductName}, c.err()
}

// Needs implements Command.
func (r *ImportSKU) Needs(v View) {
	if r.edit.Needs(v); r.stock != nil {
		for _, shelf := range r.stock.Shelves {
			_ = checkLocation(v, shelf.Location)
		}
	}
}

// Decide implements Command.
func (r *ImportSKU) Decide(v View, env Env) (*Changes, *Refusal) {
	changes, refusal := r.edit.Decide(v, env)
	if refusal != nil {
		return nil, refusal
	}
	sku := ResultOf[*SKU](changes)
	changes.Made = Ref{KindSKU, sku.ID}
	for product := range RowsOf[*Product](changes) {
		if product.ID == sku.Product && r.productName != "" && v.Product(product.ID) == nil {
			product.Name = r.productName
		}
	}
	if r.stock == nil {
		return changes, nil
	}
	if expected := r.stock.Expected; expected != nil && *expected != sku.Available {
		return nil, wire.Problemf(wire.StockChanged, "%q has %d available now, not the %d expected.", sku.ID, sku.Available, *expected)
	}
	stock := changes.mover(v, Movement{Cause: wire.ByAdjustment, Reason: r.stock.Reason, Actor: env.Actor})
	for _, shelf := range r.stock.Shelves {
		sku = stock.sku(sku.ID)
		delta := r.stock.Change(sku, shelf)
		if refusal := cmp.Or(sku.checkHasStock(), checkLocation(v, shelf.Location), r.stock.checkChange(sku, shelf, delta)); refusal != nil {
			return nil, refusal
		}
		if stock.shift(sku.ID, shelf.Location, Units{Free: delta}); !r.stock.Add {
			stock.outdateCounts(sku.ID, shelf.Location, env.Now)
		}
	}
	stock.finish()
	changes.Result = stock.sku(sku.ID)
	return changes, nil
}

func (i *ImportedStock) checkChange(sku *SKU, shelf Shelf, delta int64) *Refusal {
	switch here := sku.unitsAt(shelf.Location); {
	case i.Add && -delta > max(0, here.Free):
		return outOfStockAt(sku, shelf.Location, "available", max(0, here.Free), -delta)
	case delta < 0 && here.onHand()+delta < 0:
		return wire.Problemf(wire.OutOfStock, "%q is %d short at %q, for orders that this shop does not have. "+
			"Write 0 there, and take those units off its other stock, its next delivery or its backorder_limit.", sku.ID, -shelf.Units, shelf.Location)
	case sku.wouldOverflow(shelf.Location, delta):
		return overMaximum("stock", "total")
	}
	return nil
}
