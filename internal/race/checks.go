package race

import (
	"context"
	"fmt"
	"slices"

	"github.com/stockade/stockade/internal/audit"
	"github.com/stockade/stockade/internal/db"
)

// reconcile holds what buyers were told against a sale's supply, and against what its counters have left.
func (r *Result) reconcile(s *sale, told *answers, left int64) {
	slices.Sort(told.members)
	secondOrders := int64(len(told.members) - len(slices.Compact(slices.Clone(told.members))))
	r.Oversold += secondOrders + max(0, told.units-secondOrders-s.supply)
	if told.soldOut {
		r.Undersold += max(0, s.supply-told.units)
	}
	drift := told.units - (s.supply - left)
	r.Lost += max(drift, -drift)
}

// judge audits the heat's database, and names every check that failed. Right and wrong designs face the same ones.
func (r *Result) judge(ctx context.Context, database *db.DB) error {
	for _, check := range []struct {
		n          int64
		noun, rest string
	}{
		{r.Oversold, "unit", " oversold"},
		{r.Undersold, "unit", " unsold after a buyer heard that none was left"},
		{r.Lost, "lost update", ""},
		{r.Deadlocks, "deadlock", ""},
	} {
		if check.n > 0 {
			r.Faults = append(r.Faults, plural(check.n, check.noun)+check.rest)
		}
	}
	report, err := audit.Run(ctx, database, audit.Options{})
	if err != nil {
		return fmt.Errorf("auditing: %w", err)
	}
	r.Audit = Clean
	if !report.Clean() {
		r.Audit = Failed
		r.Faults = append(r.Faults, "a failed audit ("+report.Discrepancies[0].String()+")")
	}
	return nil
}
