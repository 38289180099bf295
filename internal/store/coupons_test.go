package store_test

import (
	"testing"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

type countingBatch struct {
	db.Batch
	roundTrips int
}

func (c *countingBatch) Send(statements ...db.Statement) error {
	c.roundTrips++
	return c.Batch.Send(statements...)
}

func TestACouponTypedInItsUsualCaseLoadsInOneRoundTrip(t *testing.T) {
	database := dbtest.Open(t, dbtest.New(t, db.SQLite))
	e, err := engine.Start(database, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	for code, typed := range map[string]string{"SPRING": "spring", "AUTUMN": "Autumn", "KIŞ20": "KIŞ20"} {
		edit, err := shop.NewEditCoupon(code, shop.Edit{Replace: true}, wire.CouponFields{AmountOff: wire.Set[int64](1)})
		if err == nil {
			err = e.DoAll(t.Context(), []engine.Request{{Command: edit}})[0].Err
		}
		if err != nil {
			t.Fatal(err)
		}
		order, err := shop.NewPlaceOrder(wire.OrderRequest{Member: "m", Coupon: typed, Lines: []wire.LineRequest{wire.Item("tee", 1)}})
		if err != nil {
			t.Fatal(err)
		}
		set, counted := store.NewSet(), countingBatch{}
		err = database.Batch(t.Context(), db.BatchOptions{LockWait: db.LockWait}, func(batch db.Batch) error {
			counted.Batch = batch
			_, err := store.Load(&counted, set, store.LoadOptions{Lock: true}, order.Needs)
			return err
		})
		if coupon := set.View().Coupon(shop.Fold(code)); err != nil || coupon == nil || counted.roundTrips != 1 {
			t.Errorf("%s loads %v in %d round trips: %v", typed, coupon, counted.roundTrips, err)
		}
	}
}
