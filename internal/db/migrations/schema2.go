package migrations

import (
	"encoding/json"
	"math"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/migrate"
)

var schema2 = migrate.Schema{
	OldestWriter: 2,
	// This is the order in which schema 1's release reads and then writes them to place an order. No list
	// suits every transaction: one that confirms a hold takes orders first, and gives way when it waits for skus.
	LockOrder: []string{
		"coupons", "skus", "claims", "tallies", "receipts", "stockade", "products",
		"orders", "stock_pages", "point_pages", "unnumbered", "feed", "deliveries", "nats_relay", "passes",
	},
	Steps: []migrate.Step{
		migrate.Backfill{Name: "date the limits of SKUs", Table: "skus", Key: textKey("sku"), Fill: datePurchaseLimits},
		migrate.Backfill{Name: "date the limits of products", Table: "products", Key: textKey("id"), Fill: datePurchaseLimits},
		migrate.Backfill{Name: "date the limits of coupons", Table: "coupons", Key: textKey("coupon"), Fill: func(b migrate.Batch) error {
			return b.Update("limit_tightened_at = ?", "revision <> 1", b.Since*idsPerMicrosecond)
		}},
		migrate.Backfill{Name: "note until when claims are usable", Table: "claims", Key: db.Field{Name: "id"}, Fill: func(b migrate.Batch) error {
			return b.Update("usable_until = case when ends_at = 0 then ? else ends_at end", "order_id = 0", int64(math.MaxInt64))
		}},
		migrate.Backfill{Name: "count the units that sagas hold", Table: "sagas", Key: textKey("idempotency_key"), Fill: countReserved},
		couponAliases, skuSearchText, productSearchText, referenceSpellings,
	},
}

// idsPerMicrosecond is repeated here, because a migration must not change with the code around it.
const idsPerMicrosecond = 1 << 11

func textKey(name string) db.Field { return db.Field{Name: name, IsText: true} }

// datePurchaseLimits takes a limit that was ever edited to have been tightened just now, as nothing says when it was.
func datePurchaseLimits(b migrate.Batch) error {
	now := b.Since * idsPerMicrosecond
	return b.Update("limit_counting_from = ?, limit_tightened_at = case when revision = 1 then (limit_set_at + 1) * ? else ? end",
		"limit_per_member > 0", now, idsPerMicrosecond, now)
}

func countReserved(b migrate.Batch) error {
	reserved := map[string]int64{}
	err := b.Select("taken", func(row db.Row) error {
		var taken []struct {
			SKU   string `json:"sku"`
			Units int64  `json:"units"`
		}
		err := json.Unmarshal(row.Bytes(0), &taken)
		for _, t := range taken {
			reserved[t.SKU] += t.Units
		}
		return err
	})
	for sku, units := range reserved {
		if err == nil {
			_, err = b.Exec("update skus set reserved = reserved + ? where sku = ?", units, sku)
		}
	}
	return err
}
