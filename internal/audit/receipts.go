package audit

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/stockade/stockade/internal/db"
)

// receiptsAtOnce is how many receipts share one look-up.
const receiptsAtOnce = 500

// home is where the things of one kind of receipt are kept.
type home struct {
	table, column string
	numbered      bool
}

var homes = map[string]home{
	orderPrefix:  {"orders", "id", true},
	refundPrefix: {"refunds", "id", true},
	claimPrefix:  {"claims", "id", true},
	"sku":        {"skus", "sku", false},
	"pts":        {"wallets", "member_id", false},
}

// checkReceipts makes sure that a repeat of each idempotency key has something to be shown.
// No portable SQL can parse an id, so this is a join by hand.
func (a *auditor) checkReceipts() error {
	count, err := a.begin("idempotency_keys")
	for after, more := "", true; more && err == nil; {
		keys, read := map[string]map[string]string{}, 0 // by kind, then by what they made
		err = a.each("select idempotency_key, kind, made from idempotency_keys where idempotency_key > ? order by idempotency_key limit ?", func(row db.Row) {
			count()
			after, read = row.Text(0), read+1
			kind := row.Text(1)
			if keys[kind] == nil {
				keys[kind] = map[string]string{}
			}
			keys[kind][row.Text(2)] = after
		}, after, receiptsAtOnce)
		more = read == receiptsAtOnce
		for kind, byMade := range keys {
			if err == nil && kind != "void" {
				err = a.findMade(kind, byMade)
			}
		}
	}
	return err
}

func (a *auditor) findMade(kind string, keys map[string]string) error {
	if h, known := homes[kind]; known {
		args := make([]any, 0, len(keys))
		for made := range keys {
			if h.numbered {
				id, _ := strconv.ParseInt(strings.TrimPrefix(made, kind+"_"), 32, 64) // a damaged id finds nothing
				args = append(args, id)
			} else {
				args = append(args, made)
			}
		}
		err := a.each("select "+h.column+" from "+h.table+" where "+h.column+" in ("+db.Marks(len(args))+")", func(row db.Row) {
			if h.numbered {
				delete(keys, shown(kind, row.Int(0)))
			} else {
				delete(keys, row.Text(0))
			}
		}, args...)
		if err != nil {
			return err
		}
	}
	for _, made := range slices.Sorted(maps.Keys(keys)) {
		a.fault("receipt.made", "the idempotency key %q made the %s %q, which does not exist", keys[made], kind, made)
	}
	return nil
}
