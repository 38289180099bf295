// Package audit recomputes every counter from the history.
//
// It shares no code with the rules or the store, so that a fault in them cannot hide itself: it
// reads the tables with plain SQL, and has its own idea of the JSON in them.
package audit

import (
	"context"
	"strconv"

	"github.com/stockade/stockade/internal/db"
)

// MaxListed bounds the discrepancies that a report names.
const MaxListed = 200

// Options configures an audit.
type Options struct {
	// Progress, if set, is called as each table is begun, and then every few thousand rows.
	Progress func(Progress)
	// Part narrows the audit. It still reads everything.
	Part Part
}

// Progress says how far an audit has read.
type Progress struct {
	Table         string
	Rows, Of      int64
	SecondReading bool
}

// Discrepancy is one stored fact that the rest of the database contradicts.
type Discrepancy struct {
	// Kind names the counter or rule, such as sku.available.
	Kind   string
	Detail string
	// Repairable says that a counter is wrong, and that the books behind it agree with each other.
	Repairable bool
}

func (d Discrepancy) String() string { return d.Kind + ": " + d.Detail }

// Report is what an audit found.
type Report struct {
	// Discrepancies has the first MaxListed of Total. Past a thousand, Total is a lower bound.
	Discrepancies       []Discrepancy
	Total, Unrepairable int64
	// Partial says that there was more damage than one audit can examine. It then gives no Corrections.
	Partial     bool
	Corrections []Correction
	// LastRepair is the number of the last repair that the audit saw.
	LastRepair int64
	// Rows counts the rows that were read, by table.
	Rows map[string]int64
}

// Clean reports whether everything adds up.
func (r Report) Clean() bool { return r.Total == 0 }

// auditor is one audit of one snapshot.
type auditor struct {
	q      db.Querier
	opts   Options
	report Report
	// locations has the ids of those that exist.
	locations map[string]bool
	books
	findings
}

// Run audits one snapshot of the database, so orders may flow meanwhile. An error means that it could not run.
func Run(ctx context.Context, database *db.DB, opts Options) (Report, error) {
	a := &auditor{opts: opts, report: Report{Rows: map[string]int64{}}, locations: map[string]bool{}, books: newBooks(opts.Part), findings: newFindings()}
	err := database.Snapshot(ctx, func(q db.Querier) error {
		a.q = q
		return steps(a.readLocations, a.postAll, a.checkCatalog, a.checkKeys, a.nameImbalances, a.reportSymptoms, a.checkTotals,
			a.checkPurchases, a.checkClaimLimits, a.listCorrections)
	})
	return a.report, err
}

func steps(all ...func() error) error {
	for _, step := range all {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// postAll reads each table once, in whichever order the database finds fastest.
func (a *auditor) postAll() error {
	return steps(a.postSKUs, a.postProducts, a.postLikes, a.postMovements, a.postSagas, a.postWallets, a.postPointEntries,
		a.postCoupons, a.postClaims, a.postOrders, a.postRefunds, a.postShipments, a.postRepairs)
}

// nameImbalances reads everything a second time, but only if the books do not balance.
func (a *auditor) nameImbalances() error {
	suspects, unexamined := a.narrow()
	if suspects == 0 {
		return nil
	}
	if err := a.postAll(); err != nil {
		return err
	}
	a.reportImbalances()
	a.report.Total += unexamined
	a.report.Partial = a.report.Partial || unexamined > 0
	return nil
}

// scan streams some columns of a whole table.
func (a *auditor) scan(table, columns string, each func(db.Row)) error {
	count, err := a.begin(table)
	if err != nil {
		return err
	}
	return a.each("select "+columns+" from "+table, func(row db.Row) {
		each(row)
		count()
	})
}

func (a *auditor) each(query string, each func(db.Row), args ...any) error {
	return a.q.Each(func(row db.Row) error {
		each(row)
		return nil
	}, query, args...)
}

// begin announces a table, and returns what counts one of its rows.
func (a *auditor) begin(table string) (count func(), err error) {
	const progressEvery = 4096
	at := Progress{Table: table, SecondReading: a.secondReading()}
	if a.opts.Progress != nil {
		at.Of, err = a.q.Int("select count(*) from " + table)
		a.opts.Progress(at)
	}
	return func() {
		at.Rows++
		a.report.Rows[table] = at.Rows
		if a.opts.Progress != nil && at.Rows%progressEvery == 0 {
			a.opts.Progress(at)
		}
	}, err
}

// The prefixes of the ids that users see.
const (
	orderPrefix    = "ord"
	refundPrefix   = "ref"
	shipmentPrefix = "shp"
	claimPrefix    = "clm"
)

func shown(prefix string, id int64) string { return prefix + "_" + strconv.FormatInt(id, 32) }
