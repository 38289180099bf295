package audit

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/stockade/stockade/internal/db"
)

// keysAtOnce is how many keys share one look-up.
const keysAtOnce = 500

// madeTable is where the things of one kind are kept that a key can make.
type madeTable struct {
	noun, table, column string
	numbered            bool
}

var madeTables = map[string]madeTable{
	orderPrefix:    {"order", "orders", "id", true},
	refundPrefix:   {"refund", "refunds", "id", true},
	shipmentPrefix: {"shipment", "shipments", "id", true},
	claimPrefix:    {"claim", "claims", "id", true},
	"sku":          {"SKU", "skus", "sku", false},
	"pts":          {"wallet", "wallets", "member_id", false},
}

// checkKeys makes sure that a repeat of each idempotency key has something to be shown.
// No portable SQL can parse an id, so this is a join by hand.
func (a *auditor) checkKeys() error {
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
		}, after, keysAtOnce)
		more = read == keysAtOnce
		for kind, byMade := range keys {
			if err == nil && kind != "void" {
				err = a.findMade(kind, byMade)
			}
		}
	}
	return err
}

func (a *auditor) findMade(kind string, keys map[string]string) error {
	if h, known := madeTables[kind]; known {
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
		a.fault(subject{}, "idempotency_key.made", "a repeat of the idempotency key %q would be shown the %s %q, which does not exist",
			keys[made], cmp.Or(madeTables[kind].noun, kind), made)
	}
	return nil
}
