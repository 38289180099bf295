package sheet

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// countsHeldUnits reports whether the file's counts include held units, as a shelf does. Stockade's own export has what is available.
func (t *table) countsHeldUnits() bool { return !t.hasAny(fieldStockSeen, fieldExported) }

func availableOn(shelves []shop.Shelf) (units int64) {
	for _, shelf := range shelves {
		units += shelf.Units
	}
	return max(0, units)
}

// planStock returns nil if the stock stays as it is.
func (c *catalogRun) planStock(it *item, sku *shop.SKU) (stock *shop.ImportedStock, ok bool) {
	// "Out of stock" contradicts a live count, and is too little to be a SKU's first one.
	if it.soldOut && sku != nil && sku.Available > 0 {
		it.stock = wire.Set[int64](0)
	}
	mode, live := c.opts.Stock, sku != nil && sku.EverCounted()
	if live && it.seen.Sent && !it.shelvesEdited { // they only say what the export saw
		it.shelves = nil
	}
	if !it.stock.Sent || live && (mode == SkipStock || it.seen == it.stock && it.shelves == nil) {
		return nil, true
	}
	stock = &shop.ImportedStock{Shelves: it.shelves, CountsHeld: c.countsHeldUnits(), Reason: c.delivery.reason()}
	switch {
	case it.shelves == nil:
		stock.Shelves = []shop.Shelf{{Location: onlyLocation(sku), Units: it.stock.Value}}
	case it.stock != it.seen && it.stock.Value != availableOn(it.shelves):
		c.report.reject(it.Position, "the stock of %q is %d, and its stock_by_location comes to %d. Mend one, or clear it", it.sku, it.stock.Value, availableOn(it.shelves))
		return nil, false
	case live && it.seen.Sent && mode != SetStock:
		c.report.reject(it.Position, "the stock_by_location of %q was edited. Pass --stock set to overwrite what has moved since the export, or use import counts", it.sku)
		return nil, false
	}
	if !live {
		stock.Expected = new(int64)
		return stock, true
	}
	return c.planLiveStock(it, sku, stock)
}

func (c *catalogRun) planLiveStock(it *item, sku *shop.SKU, stock *shop.ImportedStock) (_ *shop.ImportedStock, ok bool) {
	if stock.Add = c.opts.Stock == AddStock; stock.Add && it.shelves == nil {
		stock.Shelves[0].Units -= it.seen.Value
	}
	// The default location has what an earlier import added up, which would else be there twice.
	isDefault := func(s shop.Shelf) bool { return s.Location == wire.DefaultLocation }
	if none := (shop.Shelf{Location: wire.DefaultLocation}); it.shelves != nil && !slices.ContainsFunc(it.shelves, isDefault) && stock.Change(sku, none) != 0 {
		stock.Shelves = append(stock.Shelves, none)
	}
	if stock.Shelves[0].Location == "" {
		return nil, c.checkTotal(it, sku, stock)
	}
	switch differs := slices.IndexFunc(stock.Shelves, func(s shop.Shelf) bool { return stock.Change(sku, s) != 0 }); {
	case differs < 0:
		return nil, true
	case stock.Add:
	case c.opts.Stock == SetStock:
		if stock.CountsHeld && it.stock.Value < sku.Held {
			c.report.note(it.Position, "more units are held than the file counts, so the SKU is short until holds end or units arrive",
				fmt.Sprintf("%q has %d in the file and %d held", it.sku, it.stock.Value, sku.Held))
		}
	case it.seen == wire.Set(sku.Available):
		stock.Expected = new(sku.Available)
	default:
		c.report.Differences = append(c.report.Differences, Remark{it.Position, it.difference(sku, stock.Shelves[differs], stock.CountsHeld)})
		return nil, false
	}
	return stock, true
}

// checkTotal passes a figure without a location, for a SKU at several, only if it changes nothing.
func (c *catalogRun) checkTotal(it *item, sku *shop.SKU, stock *shop.ImportedStock) (ok bool) {
	totals := &shop.SKU{Stock: sku.Stock}
	if ok = stock.Change(totals, shop.Shelf{Location: wire.DefaultLocation, Units: stock.Shelves[0].Units}) == 0; !ok {
		c.report.reject(it.Position, "%q is kept at several locations, and the file's stock of %d does not say where. "+
			"Give it by location, with --keep-locations, stock_by_location or import counts, or pass --stock skip", it.sku, it.stock.Value)
	}
	return ok
}

func (it *item) difference(sku *shop.SKU, shelf shop.Shelf, countsHeld bool) string {
	if it.seen.Sent {
		return fmt.Sprintf("%q was edited from %d to %d, and has moved to %d since the export", it.sku, it.seen.Value, it.stock.Value, sku.Available)
	}
	here, name := sku.UnitsAt(shelf.Location), strconv.Quote(it.sku)
	if it.shelves != nil {
		name += " at " + strconv.Quote(shelf.Location)
	}
	live := fmt.Sprintf("%d available", here.Free)
	if here.Free < 0 {
		live = fmt.Sprintf("%d short", -here.Free)
	}
	if countsHeld && here.Held > 0 {
		return fmt.Sprintf("%s has %d in the file, and %s and %d held", name, shelf.Units, live, here.Held)
	}
	return fmt.Sprintf("%s has %d in the file and %s", name, shelf.Units, live)
}
