package sheet

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"

	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// A made SKU follows from the variant alone, so that every export of that variant leads to the same one.

func (r *row) madeSKU(sku string) string {
	r.report.note(r.Position, "a blank SKU was given a made one", strconv.Quote(sku))
	return sku
}

// withHash returns an identifier that starts like the text, and ends in a hash of what tells it from others.
func withHash(text, distinction string) string {
	sum, runes := sha256.Sum256([]byte(distinction)), []rune(text)
	suffix := "-" + hex.EncodeToString(sum[:4])
	return string(runes[:min(len(runes), wire.MaxIdentifierChars-len(suffix))]) + suffix
}

// shortened returns the text, or an identifier for it if it is too long to be one.
func shortened(text string) string {
	if len([]rune(text)) > wire.MaxIdentifierChars {
		return withHash(text, text)
	}
	return text
}

// splitSKU is the SKU that a variant gets in place of one that it shares.
func (it *item) splitSKU() string { return withHash(it.sku, it.variant) }

// splitSharedSKUs moves variants to their own SKUs. What an earlier import did stands, so a variant keeps its SKU
// in a file that lacks the others, and when another variant comes to share it.
func (c *catalogRun) splitSharedSKUs(ctx context.Context) error {
	variants := slices.DeleteFunc(slices.Clone(c.items), func(it *item) bool { return it.variant == "" || it.sku == "" })
	first, shared := map[string]string{}, map[string]bool{}
	if c.opts.SplitSharedSKUs && c.layout != shopifyInventory { // which creates no SKU
		for _, it := range variants {
			if earlier, repeated := first[it.sku]; !repeated {
				first[it.sku] = it.variant
			} else if earlier != it.variant {
				shared[it.sku] = true
			}
		}
	}
	return c.check(ctx, len(variants), func(v ops.Preview, i int) {
		v.SKU(variants[i].splitSKU())
		if shared[variants[i].sku] {
			v.SKU(variants[i].sku)
		}
	}, func(v ops.Preview, i int) {
		it := variants[i]
		if own := it.splitSKU(); v.SKU(own) != nil || shared[it.sku] && !it.describes(v.SKU(it.sku)) {
			c.report.note(it.Position, "a variant that shares its SKU has one of its own here", fmt.Sprintf("%q is %q", it.sku, own))
			it.sku = own
		}
	})
}

// describes reports whether the SKU, which may be nil, was imported from this variant.
func (it *item) describes(sku *shop.SKU) bool {
	return sku != nil && it.fields.Name == wire.Set(sku.Name) && it.product(sku) == sku.Product
}
