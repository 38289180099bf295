package shop

import "github.com/stockade/stockade/wire"

// ImportSKU applies one row of a catalog file: a SKU's terms and its stock, together or not at all.
type ImportSKU struct {
	edit  *EditSKU
	stock *AdjustStock
	// overwrite sets the stock whatever it is by now.
	overwrite bool
	// productName names the product, if this row is its first mention.
	productName string
}

// NewImportSKU validates a row. Its stock may be nil, and may set the count without expecting one.
func NewImportSKU(id string, how Edit, fields wire.SKUFields, productName string, stock *wire.StockAdjustment) (*ImportSKU, error) {
	edit, err := NewEditSKU(id, how, fields)
	if err != nil {
		return nil, err
	}
	row := &ImportSKU{edit: edit, productName: productName}
	if stock != nil {
		request := *stock
		if row.overwrite = request.SetAvailable != nil && request.Expected == nil; row.overwrite {
			request.Expected = new(int64)
		}
		if row.stock, err = NewAdjustStock(id, request); err != nil {
			return nil, err
		}
	}
	return row, CheckText("name", productName, wire.MaxTextChars)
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
	}
	return adjustment.adjust(changes, sku, env)
}
