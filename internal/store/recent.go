package store

import (
	"maps"
	"slices"
	"time"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/workset"
)

const (
	// mostRecentRows bounds the remembered rows, at about 10 MiB.
	mostRecentRows = 32_000
	// recentFor bounds how long a change of terms that raised no version, as one made by hand, goes unseen.
	recentFor = 5 * time.Second
)

// Recent remembers wallets and SKUs as a run of transactions leaves them, to spare loading them again.
// That is only an early read: whoever decides on it must check versions, and must not commit or answer
// before the last of those transactions has committed. It is for one goroutine.
type Recent struct {
	wallets map[string]*shop.Wallet
	skus    map[string]*shop.SKU
	// receipts are only the last transaction's, which the database may not show yet.
	receipts map[string]*shop.Receipt
	since    time.Time
}

// NewRecent returns a memory that is empty.
func NewRecent() *Recent {
	return &Recent{wallets: map[string]*shop.Wallet{}, skus: map[string]*shop.SKU{}, since: time.Now()}
}

// IsSpent reports that the memory is too large or too old, and is to be replaced.
func (r *Recent) IsSpent() bool {
	return len(r.wallets)+len(r.skus) > mostRecentRows || time.Since(r.since) > recentFor
}

// Remember takes the rows of a set that has been encoded. The set before it must have ended
// before the one after it is loaded, because only this one's receipts are kept.
//
// It reports whether that is all that the next set may need of this one. If not, the next must not be
// loaded before this one has committed: it would lose the race for a coupon or a product, and would
// count a SKU's limit without this set's orders.
func (r *Recent) Remember(set *workset.Set) (whole bool) {
	maps.Insert(r.wallets, set.Wallets.All())
	maps.Insert(r.skus, set.SKUs.All())
	r.receipts = make(map[string]*shop.Receipt, len(set.NewReceipts))
	for _, receipt := range set.NewReceipts {
		r.receipts[receipt.Key] = receipt
	}
	limited := func(sku string) bool { return SKUs.guardsMore(r.skus[sku]) }
	return len(set.Coupons.Changed())+len(set.Products.Changed()) == 0 && !slices.ContainsFunc(set.SKUs.Changed(), limited)
}

func (r *Recent) recall(set *workset.Set) {
	set.Wallets.FillWanted(r.wallets)
	set.SKUs.FillWanted(r.skus)
	set.Receipts.FillWanted(r.receipts)
}
