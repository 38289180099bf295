package strategies

import (
	"testing"

	"github.com/stockade/stockade/internal/shop"
)

// deciding is a command that always decides the same.
type deciding struct {
	shop.VoidKey
	changes shop.Changes
}

func (d deciding) Decide(shop.View, shop.Env) (*shop.Changes, *shop.Refusal) { return &d.changes, nil }

type laterRow struct{ shop.Row }

func TestASagaRunsOnlyForAnOrderThatItUnderstands(t *testing.T) {
	for name, test := range map[string]struct {
		changes shop.Changes
		isPlain bool
	}{
		"its own SKU":           {shop.Changes{Rows: []shop.Row{&shop.Order{}, &shop.SKU{ID: "tee"}, &shop.Movement{SKU: "tee"}}}, true},
		"a SKU found by a SKU":  {shop.Changes{Rows: []shop.Row{&shop.Order{}, &shop.Movement{SKU: "part"}}}, false},
		"a row of another kind": {shop.Changes{Rows: []shop.Row{&shop.Order{}, laterRow{}}}, false},
		"a step of long work":   {shop.Changes{Unfinished: true}, false},
	} {
		trial := &rehearsal{Command: deciding{changes: test.changes}, skus: []string{"tee"}}
		if changes, _ := trial.Decide(nil, shop.Env{}); trial.isPlain != test.isPlain || len(changes.Rows) > 0 || changes.Unfinished {
			t.Errorf("%s: isPlain is %t, and the rehearsal decided %+v", name, trial.isPlain, changes)
		}
	}
}
