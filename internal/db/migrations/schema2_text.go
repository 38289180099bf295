package migrations

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/migrate"
	"github.com/stockade/stockade/internal/shop"
)

// These backfills call the rules' own functions, because what they store must be what this release looks for.
var (
	couponAliases      = migrate.Backfill{Name: "note the other spellings of coupon codes", Table: "coupons", Key: textKey("coupon"), Fill: addCouponAliases}
	skuSearchText      = searchText("SKUs", "skus", "sku")
	productSearchText  = searchText("products", "products", "id")
	referenceSpellings = migrate.Backfill{
		Name: "note the spellings of references", Table: "orders", Key: db.Field{Name: "id"}, Fill: addReferenceSpellings,
		Rows: 10_000, // it reads three short columns, and seldom writes
	}
)

// rowsPerStatement spares round trips, and keeps a statement of the longest texts to a few megabytes.
const rowsPerStatement = 100

// addCouponAliases gives a shared key to the first coupon that has it. The others keep their own keys.
func addCouponAliases(b migrate.Batch) error {
	var aliases []shop.CouponAlias
	seen := map[string]bool{}
	err := b.Select("coupon", func(row db.Row) error {
		key := row.Text(0)
		if shared := shop.SharedKey(key); shared != "" && shared != key {
			aliases = append(aliases, shop.CouponAlias{SharedKey: shared, Coupon: key})
		}
		return nil
	})
	if err != nil {
		return err
	}
	slices.SortFunc(aliases, func(a, b shop.CouponAlias) int { return strings.Compare(a.Coupon, b.Coupon) })
	for some := range slices.Chunk(aliases, rowsPerStatement) {
		var keys []any
		for _, alias := range some {
			keys = append(keys, alias.SharedKey)
		}
		err := b.Each(func(row db.Row) error {
			seen[row.Text(0)] = true
			return nil
		}, "select shared_key from coupon_aliases where shared_key in ("+db.Marks(len(keys))+")", keys...)
		if err != nil {
			return err
		}
		var rows [][]any
		for _, alias := range some {
			if !seen[alias.SharedKey] {
				seen[alias.SharedKey], rows = true, append(rows, []any{alias.SharedKey, alias.Coupon})
			}
		}
		if err := insert(b, "coupon_aliases (shared_key, coupon)", rows); err != nil {
			return err
		}
	}
	return nil
}

// searchText rewrites only the rows whose text changes.
func searchText(what, table, key string) migrate.Backfill {
	return migrate.Backfill{Name: "let searches of " + what + " ignore accents", Table: table, Key: textKey(key), Fill: func(b migrate.Batch) error {
		var ids, idsAndTexts []any
		err := b.Select(key+", name, search_text", func(row db.Row) error {
			if text := shop.SearchText(row.Text(0), row.Text(1)); text != row.Text(2) {
				ids, idsAndTexts = append(ids, row.Text(0)), append(idsAndTexts, row.Text(0), text)
			}
			return nil
		})
		for from := 0; from < len(ids) && err == nil; from += rowsPerStatement {
			to := min(from+rowsPerStatement, len(ids))
			_, err = b.Exec(
				fmt.Sprintf("update %[1]s set search_text = case %[2]s%[3]s end where %[2]s in (%[4]s)", table, key, strings.Repeat(" when ? then ?", to-from), db.Marks(to-from)),
				slices.Concat(idsAndTexts[2*from:2*to], ids[from:to])...)
		}
		return err
	}}
}

func addReferenceSpellings(b migrate.Batch) error {
	var rows [][]any
	err := b.Select("id, reference, payment_reference", func(row db.Row) error {
		for i, field := range []string{"reference", "payment_reference"} {
			if sent := row.Text(1 + i); sent != shop.CleanReference(sent) {
				rows = append(rows, []any{shop.CleanReference(sent), sent, field, row.Int(0)})
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return insert(b, "reference_spellings (clean, sent, field, order_id)", rows)
}

func insert(b migrate.Batch, tableAndColumns string, rows [][]any) error {
	for some := range slices.Chunk(rows, rowsPerStatement) {
		marks := slices.Repeat([]string{"(" + db.Marks(len(some[0])) + ")"}, len(some))
		if _, err := b.Exec("insert into "+tableAndColumns+" values "+strings.Join(marks, ", "), slices.Concat(some...)...); err != nil {
			return err
		}
	}
	return nil
}
