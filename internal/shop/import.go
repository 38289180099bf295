package shop

import "github.com/stockade/stockade/wire"

// ImportedSKU is what one row of a catalog file says.
type ImportedSKU struct {
	SKU string
	// New creates the SKU, with defaults for the fields that are not sent.
	New    bool
	Fields wire.SKUFields
	// ProductName names the product, if this row is its first mention.
	ProductName string
	// Stock may be nil, and may set the count without expecting one.
	Stock *wire.StockAdjustment
	// CountsHeld says that such a count includes the units that are held when it is applied.
	CountsHeld bool
}

// ImportSKU applies one row of a catalog file: a SKU's terms and its stock, together or not at all.
type ImportSKU struct {
	edit  *EditSKU
	stock *AdjustStock
	// overwrite sets the stock whatever it is by now.
	overwrite, countsHeld bool
	productName           string
}

// NewImportSKU validates a row.
func NewImportSKU(r ImportedSKU) (*ImportSKU, error) {
	edit, err := NewEditSKU(r.SKU, Edit{Replace: r.New}, r.Fields)
	if err != nil {
		return nil, err
	}
	row := &ImportSKU{edit: edit, productName: r.ProductName, countsHeld: r.CountsHeld}
	if r.Stock != nil {
		request := *r.Stock
		if row.overwrite = request.SetAvailable != nil && request.Expected == nil; row.overwrite {
			request.Expected = new(int64)
		}
		if row.stock, err = NewAdjustStock(r.SKU, request); err != nil {
			return nil, err
		}
	}
	return row, CheckText("name", r.ProductName, wire.MaxTextChars)
}

// Needs implements Command.
func (r *ImportSKU) Needs(v View) { r.edit.Needs(v) }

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
	adjustment := *r.stock
	if r.overwrite {
		adjustment.Request.Expected = new(sku.Available)
		if r.countsHeld {
			adjustment.Request.SetAvailable = new(max(0, *adjustment.Request.SetAvailable-sku.Held))
		}
	}
	return adjustment.adjust(changes, v, sku, env)
}
