package sheet

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

const importReason = "import"

// delivery is a file that is added without a label, and so is known only by its counts.
type delivery struct {
	digest string
	// pending says that some of its units or SKUs have not been added yet.
	pending bool
	// added is a SKU that an earlier run has added units to: the one whose history is likely the shortest.
	added struct {
		sku            string
		units, version int64
	}
}

// deliveryOf gives the same digest when a file is saved again, sorted, or edited in other columns.
func deliveryOf(items []*item) delivery {
	var counts []string
	for _, it := range items {
		if it.stock.Sent {
			counts = append(counts, it.sku+"\t"+integer(it.stock.Value)+shelvesText(it.shelves))
		}
	}
	slices.Sort(counts)
	return delivery{digest: ops.ImportKey(counts...)}
}

// reason is what its movements say, by which a later run finds when they were made.
func (d *delivery) reason() string {
	if d.digest == "" {
		return importReason
	}
	return "import of delivery " + d.digest[len(d.digest)-8:]
}

// see is told of each row, and whether an earlier run has added its units.
func (d *delivery) see(it *item, sku *shop.SKU, repeated bool) {
	switch {
	case d.digest == "", !it.stock.Sent, it.stock.Value == it.seen.Value && sku != nil:
	case !repeated:
		d.pending = true
	case sku != nil && !it.seen.Sent && (d.added.sku == "" || sku.Version < d.added.version): // an edited export is no delivery
		d.added.sku, d.added.units, d.added.version = it.sku, it.stock.Value, sku.Version
	}
}

// checkDelivery stops a file whose units have all been added: it may be a second delivery, which must not be lost unseen.
func (c *catalogRun) checkDelivery(ctx context.Context) error {
	d := &c.delivery
	if d.pending || d.added.sku == "" {
		return nil
	}
	// Older imports do not name their delivery, so one of theirs that added as many units is only a likely match.
	var likely *wire.Movement
	certain, err := c.service.ImportedMovement(ctx, d.added.sku, func(m wire.Movement) bool {
		if likely == nil && m.Reason == importReason && m.Delta == d.added.units {
			likely = &m
		}
		return m.Reason == d.reason()
	})
	switch {
	case certain != nil:
		c.report.AlreadyAdded = "at " + certain.CreatedAt.Format(time.RFC3339)
	case likely != nil:
		c.report.AlreadyAdded = fmt.Sprintf("probably at %s, when an import last added %d to %q", likely.CreatedAt.Format(time.RFC3339), d.added.units, d.added.sku)
	default:
		c.report.AlreadyAdded = fmt.Sprintf("before the recent movements of %q", d.added.sku)
	}
	return err
}

// key returns the idempotency key of a change of stock that would do harm twice, or "".
func (c *catalogRun) key(it *item) string {
	switch {
	case !it.stock.Sent, c.opts.Stock == SetStock, c.opts.Stock == SkipStock:
	case it.seen.Sent && it.stock != it.seen:
		return ops.ImportKey("edit", it.sku, integer(it.exported.Version), integer(it.seen.Value), integer(it.stock.Value), c.opts.Label)
	case c.opts.Stock == AddStock:
		return ops.ImportKey("add", it.sku, c.delivery.digest, c.opts.Label)
	}
	return ""
}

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
	if !it.stock.Sent || live && mode == SkipStock || sku != nil && it.seen == it.stock && it.shelves == nil {
		return nil, true
	}
	stock = &shop.ImportedStock{Shelves: it.shelves, CountsHeld: c.countsHeldUnits(), Reason: c.delivery.reason()}
	switch {
	case it.shelves != nil && live && it.seen.Sent && !it.shelvesEdited: // they only say what the export saw
		if it.shelves, stock.Shelves = nil, nil; it.seen == it.stock {
			return nil, true
		}
	case it.shelves != nil && it.stock != it.seen && it.stock.Value != availableOn(it.shelves):
		c.report.reject(it.Position, "the stock of %q is %d, and its stock_by_location comes to %d. Mend one, or clear it", it.sku, it.stock.Value, availableOn(it.shelves))
		return nil, false
	case it.shelves != nil && live && it.seen.Sent && mode != SetStock:
		c.report.reject(it.Position, "the stock_by_location of %q was edited. Pass --stock set to overwrite what has moved since the export, or use import counts", it.sku)
		return nil, false
	}
	if it.shelves == nil {
		stock.Shelves = []shop.Shelf{{Location: onlyLocation(sku), Units: it.stock.Value}}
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
	differs := slices.IndexFunc(stock.Shelves, func(s shop.Shelf) bool { return stock.Change(sku, s) != 0 })
	held := int64(0)
	if stock.CountsHeld {
		held = sku.Held
	}
	if stock.Shelves[0].Location == "" && !stock.Add { // the totals alone can be compared
		if differs = 0; stock.Change(&shop.SKU{Stock: sku.Stock}, shop.Shelf{Location: wire.DefaultLocation, Units: it.stock.Value}) == 0 {
			differs = -1
		}
	}
	switch {
	case differs < 0:
		return nil, true
	case stock.Shelves[0].Location == "":
		c.report.reject(it.Position, "%q is kept at several locations, and the file's stock of %d does not say where. "+
			"Give it by location, with --keep-locations, stock_by_location or import counts, or pass --stock skip", it.sku, it.stock.Value)
		return nil, false
	case stock.Add:
	case c.opts.Stock == SetStock:
		if it.stock.Value < held {
			c.report.note(it.Position, "more units are held than the file counts, so the SKU is short until holds end or units arrive",
				fmt.Sprintf("%q has %d in the file and %d held", it.sku, it.stock.Value, held))
		}
	case it.seen == wire.Set(sku.Available):
		stock.Expected = new(sku.Available)
	default:
		c.report.Differences = append(c.report.Differences, Remark{it.Position, it.difference(sku, stock.Shelves[differs], stock.CountsHeld)})
		return nil, false
	}
	return stock, true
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
