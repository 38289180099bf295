package main

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// prepared runs in a shop of its own, so that what it stores does not change the other scenarios.
func prepared(prepare func(*filler), run func(*bench) (result, error)) func(*bench) (result, error) {
	return emptied(func(b *bench) (result, error) {
		if err := b.filling(prepare); err != nil {
			return result{}, err
		}
		return run(b)
	})
}

// inFiveLocations has the hot SKU's stock in five locations, of which the default one comes last.
func inFiveLocations(f *filler) {
	for i := range int64(4) {
		id := "w" + strconv.FormatInt(i, 10)
		f.add(shop.NewEditLocation(id, put, wire.LocationFields{Name: wire.Set(id), Priority: wire.Set(i - 4)}))
		f.add(shop.NewAdjustStock(sku(0), wire.StockAdjustment{Delta: new(int64(plenty)), Location: id}))
	}
}

func bundleOfThree(f *filler) {
	var components []wire.Component
	for _, id := range []string{"cup", "pot", "tray"} {
		f.stock(id, wire.SKUFields{})
		components = append(components, wire.Component{SKU: id, Quantity: 1})
	}
	f.add(shop.NewEditSKU("set", put, wire.SKUFields{Price: wire.Set[int64](price), Components: wire.Set(components)}))
}

func moreSKUs(f *filler) {
	f.each("SKUs", f.shop.skus, f.Counts, func(i int) { f.stock(sku(i), wire.SKUFields{}) })
}

// countBody says that each SKU has one unit fewer than it was given, so that every count changes something.
func countBody(asOf time.Time, skus []int) []byte {
	body := fmt.Appendf(nil, `{"as_of":%q,"items":[`, asOf.Format(time.RFC3339Nano))
	for _, i := range skus {
		body = fmt.Appendf(body, `{"sku":"s%d","on_hand":%d,"unshipped":0},`, i, plenty-1)
	}
	return append(body[:len(body)-1], "]}"...)
}

// counting sends counts of so many SKUs, one call after another, while hot orders flow.
func (b *bench) counting(asOf time.Time, skus int) (result, error) {
	ids := make([]int, skus)
	for i := range ids {
		ids[i] = i
	}
	return b.serving(b.location, nil, func(i *instance) (result, error) {
		warehouse, err := i.dial()
		if err != nil {
			return result{}, err
		}
		var took time.Duration
		l := b.buyers(b.atMost(pessimisticBuyers), placing(hot), i)
		l.meanwhile = func(ctx context.Context) error {
			start := time.Now()
			for some := range slices.Chunk(ids, wire.MaxCountItems) {
				if err := warehouse.call(http.MethodPost, "/v1/stock/counts", countBody(asOf, some), http.StatusOK); err != nil {
					return err
				}
				if changed := bytes.Count(warehouse.answer.Bytes(), []byte(`"changed"`)); changed != len(some) {
					return fmt.Errorf("only %d of %d counts changed something: %.300s", changed, len(some), warehouse.answer.Bytes())
				}
			}
			took = time.Since(start)
			return sleep(ctx, b.Duration/10-took)
		}
		r, err := l.run(b.ctx)
		r.Note = fmt.Sprintf("%d counted in %.3f s", skus, took.Seconds())
		return r, err
	})
}

func manyCounts(b *bench) (result, error) { return b.counting(time.Now(), b.Counts) }

// oldCount counts the hot SKU as of a time before --movements of its movements.
func oldCount(b *bench) (result, error) {
	asOf := time.Now()
	err := b.filling(func(f *filler) {
		f.each("movements", 0, b.Movements, func(int) { f.add(shop.NewAdjustStock(sku(0), wire.StockAdjustment{Delta: new(int64(1))})) })
	})
	if err != nil {
		return result{}, err
	}
	return b.counting(asOf, 1)
}
