package store

import (
	"maps"
	"time"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/workset"
)

const (
	// mostRecentRows bounds a table's remembered rows, at a few MiB.
	mostRecentRows = 16_000
	// recentFor bounds how long a change that raised no version, such as one made by hand, goes unseen.
	recentFor = 5 * time.Second
)

// Recent remembers wallets and SKUs as they were last committed here, to spare loading them again.
// That is only an early read: whoever decides on it must check versions. It is for one goroutine.
type Recent struct {
	wallets remembered[shop.Wallet]
	skus    remembered[shop.SKU]
}

// Remember takes the rows of a set whose transaction has succeeded.
func (r *Recent) Remember(set *workset.Set) {
	maps.Insert(r.wallets.rows(), set.Wallets.All())
	maps.Insert(r.skus.rows(), set.SKUs.All())
}

func (r *Recent) recall(set *workset.Set) {
	set.Wallets.FillWanted(r.wallets.rows())
	set.SKUs.FillWanted(r.skus.rows())
}

type remembered[R any] struct {
	byKey map[string]*R
	since time.Time
}

// rows forgets them all once they are too many or too old. Those in use are back after one transaction.
func (r *remembered[R]) rows() map[string]*R {
	if len(r.byKey) > mostRecentRows || time.Since(r.since) > recentFor {
		r.byKey, r.since = map[string]*R{}, time.Now()
	}
	return r.byKey
}
