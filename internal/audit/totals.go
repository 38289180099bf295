package audit

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/db"
)

// Bounds on the SKUs, and on their locations together, whose running totals are in memory at once.
const (
	totalsAtOnce         = 50_000
	locationTotalsAtOnce = 200_000
)

// traffic is what has really moved at one location: every movement but counts and repairs.
type traffic struct {
	Arrived int64 `json:"arrived"`
	Left    int64 `json:"left"`
	Sold    int64 `json:"sold"`
}

// runningTotals follows one SKU through its history.
type runningTotals struct {
	at map[string]traffic
	// reached is the last segment's id only if those before it have all been read. Ids can be out of order if a clock was set back.
	reached int64
	// firstWrong is the first segment with wrong totals that a count could still go by.
	firstWrong int64
}

// checkTotals compares the running totals in indexed history rows, which late counts go by, with the movements
// before them. That needs the history in order, so it is read again for each share of the SKUs that have such rows.
func (a *auditor) checkTotals() error {
	for after := ""; ; {
		skus := map[string]*runningTotals{}
		err := a.each("select sku from skus where pages >= ? and sku > ? order by sku limit ?", func(row db.Row) {
			after = row.Text(0)
			skus[after] = &runningTotals{at: map[string]traffic{}}
		}, indexEvery, after, max(1, min(totalsAtOnce, locationTotalsAtOnce/len(a.locations))))
		if err != nil || len(skus) == 0 {
			return err
		}
		if err := a.followTotals(skus); err != nil {
			return err
		}
		for _, sku := range slices.Sorted(maps.Keys(skus)) {
			if about, wrong := ofSKU.named(sku), skus[sku].firstWrong; wrong != 0 && a.isUnblemished(about) {
				remember(a, a.corrections, about, newCorrection(about))
				a.add(Discrepancy{"sku.running_totals", "the running totals of " + about.String() + " from " + timeOf(wrong) +
					" differ from its movements, and would mislead a count from before then", true})
			}
		}
	}
}

func (a *auditor) followTotals(skus map[string]*runningTotals) error {
	count, err := a.begin(stockHistory.table)
	if err != nil {
		return err
	}
	return a.each("select id, owners, previous, sizes, entries, totals from "+stockHistory.table+" order by id", func(row db.Row) {
		count()
		segments, _ := readSegments[movement](row)
		for i, s := range segments {
			running := skus[s.owner]
			if running == nil {
				continue
			}
			running.add(s)
			if totals := row.Bytes(5); i == 0 && len(totals) > 0 && running.firstWrong == 0 && running.reached == s.id && !running.equal(totals) {
				running.firstWrong = s.id
			}
		}
	})
}

func (r *runningTotals) add(s segment[movement]) {
	r.reached += s.id - s.previous
	for _, m := range s.entries {
		switch m.Cause {
		case "count":
		case "repair": // it has made the counts from before it stale
			r.firstWrong = 0
		default:
			for location, u := range m.change().locations() {
				sum := r.at[location]
				if r.at[location] = (traffic{sum.Arrived + u.total(), sum.Left + u.Shipped, sum.Sold + u.Sold}); r.at[location] == (traffic{}) {
					delete(r.at, location)
				}
			}
		}
	}
}

func (r *runningTotals) equal(totals []byte) bool {
	var listed []struct {
		Location string `json:"location"`
		traffic
	}
	if json.Unmarshal(totals, &listed) != nil {
		return false
	}
	stored := map[string]traffic{}
	for _, at := range listed {
		if at.traffic != (traffic{}) {
			stored[at.Location] = at.traffic
		}
	}
	return maps.Equal(stored, r.at)
}
