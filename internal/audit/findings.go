package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// findings keeps one damage to one line, and keeps a repair away from books that are damaged themselves.
type findings struct {
	// doubted subjects have books that disagree with each other, and explained ones have had their line.
	doubted, explained map[subject]bool
	explainedOrders    map[int64]bool
	corrections        map[subject]Correction
	symptoms           map[subject]Discrepancy
}

func newFindings() findings {
	return findings{map[subject]bool{}, map[subject]bool{}, map[int64]bool{}, map[subject]Correction{}, map[subject]Discrepancy{}}
}

// remember adds to a map of bounded size.
func remember[K comparable, V any](a *auditor, in map[K]V, key K, value V) {
	if len(in) < maxSuspects {
		in[key] = value
	} else {
		a.report.Partial = true
	}
}

func (a *auditor) add(found Discrepancy) {
	if a.report.Total++; len(a.report.Discrepancies) < MaxListed {
		a.report.Discrepancies = append(a.report.Discrepancies, found)
	}
	if !found.Repairable {
		a.report.Unrepairable++
	}
}

// fault reports what one row shows by itself, which puts the subject's books in doubt. The second
// reading would only repeat it.
func (a *auditor) fault(about subject, kind, format string, args ...any) {
	if !a.secondReading() && a.opts.Part.has(about) {
		remember(a, a.doubted, about, true)
		a.add(Discrepancy{Kind: kind, Detail: fmt.Sprintf(format, args...)})
	}
}

// explainingFault is a fault from which whatever else is wrong with the subject may follow.
func (a *auditor) explainingFault(about subject, kind, format string, args ...any) {
	if !a.explained[about] && a.opts.Part.has(about) {
		remember(a, a.explained, about, true)
		a.fault(about, kind, format, args...)
	}
}

// symptom is a fault that a damaged counter would explain. It is reported only if the subject has no other finding.
func (a *auditor) symptom(about subject, kind, format string, args ...any) {
	if !a.secondReading() && a.opts.Part.has(about) {
		remember(a, a.symptoms, about, Discrepancy{Kind: kind, Detail: fmt.Sprintf(format, args...)})
	}
}

func (a *auditor) reportSymptoms() error {
	for _, about := range slices.SortedFunc(maps.Keys(a.symptoms), func(a, b subject) int { return cmp.Compare(a.name, b.name) }) {
		if a.isUnblemished(about) {
			a.add(a.symptoms[about])
		}
	}
	return nil
}

// isUnblemished reports whether the subject has been examined, and has had no finding so far.
func (a *auditor) isUnblemished(about subject) bool {
	_, miscounted := a.corrections[about]
	return !miscounted && !a.doubted[about] && !a.report.Partial && a.opts.Part.has(about)
}

// orderFault reports the first fault of an order.
func (a *auditor) orderFault(o *order, kind, format string, args ...any) {
	if !a.explainedOrders[o.id] {
		if len(a.explainedOrders) < maxSuspects {
			a.explainedOrders[o.id] = true
		}
		a.fault(subject{}, kind, "%s by %q %s", describeOrder(o.id), o.member, fmt.Sprintf(format, args...))
	}
}

// reportImbalances words the accounts that do not balance, causes first.
func (a *auditor) reportImbalances() {
	all := a.imbalances()
	jumps, ofOrders := map[subject][]imbalance{}, map[int64][]imbalance{}
	for _, found := range all {
		if found.counter == "" || found.book == presumedUnits && a.doubtsPresumed(found, all) {
			a.doubted[found.subject()] = true
		}
		if found.rank == jump {
			jumps[found.subject()] = append(jumps[found.subject()], found)
		}
	}
	for _, found := range all {
		about := found.subject()
		if found.counter != "" && !a.doubted[about] {
			a.correct(found)
		}
		switch {
		case a.explained[about], found.of == ofClaimCount && a.doubted[ofCoupon.named(found.name)]:
			delete(a.corrections, about)
		case found.order != 0:
			ofOrders[found.order] = append(ofOrders[found.order], found)
		case found.rank == jump:
			if own := jumps[about]; own != nil {
				detail := fmt.Sprintf("the counters of %s are right, but %s", about, describeJumps(own))
				a.add(Discrepancy{found.kind, detail, !a.doubted[about]})
				delete(jumps, about)
			}
		default:
			difference := found.describeDifference()
			if found.book == stockOfSKU.available() && found.stored < 0 {
				found.book = shortSKUs
			}
			detail := found.describe() + difference
			if own := jumps[about]; own != nil && own[0].counter == found.counter {
				detail += "; " + describeJumps(own)
				delete(jumps, about)
			}
			if found.counter == "" && found.rank != miscountedHistory {
				a.explained[about] = true
			}
			if found.counter == "" || !a.doubted[about] || !followsFromAnOrder(about, all) {
				a.add(Discrepancy{found.kind, detail, found.counter != "" && !a.doubted[about]})
			}
		}
	}
	for _, order := range slices.Sorted(maps.Keys(ofOrders)) {
		if !a.explainedOrders[order] {
			a.add(describeOrderImbalances(ofOrders[order]))
			a.explainedOrders[order] = true
		}
	}
}

// doubtsPresumed reports whether an order or a movement may be what is wrong. What counts presumed is known only
// as the difference of the two.
func (a *auditor) doubtsPresumed(presumed imbalance, all []imbalance) bool {
	return presumed.derived < 0 || len(a.explainedOrders) > 0 || slices.ContainsFunc(all, func(found imbalance) bool {
		return found.of == ofOrder || found.name == presumed.name && (found.book == stockOfSKU.shipped() || found.book == stockOfLocation.shipped())
	})
}

func followsFromAnOrder(about subject, all []imbalance) bool {
	return slices.ContainsFunc(all, func(found imbalance) bool { return found.order != 0 && found.subject() == about })
}

func (a *auditor) correct(found imbalance) {
	c, begun := a.corrections[found.subject()]
	if !begun {
		c = newCorrection(found.subject())
	}
	if found.rank == jump {
		c.Jumps = append(c.Jumps, Jump{found.n, found.stored - found.derived})
		lastCount := a.exact[account{book: stockOfSKU.available(), name: found.name}].next
		if found.of == ofSKU && ascending(1, found.next, lastCount) {
			c.Counted += found.stored - found.derived
		}
	} else {
		c.Deltas[Counter{found.counter, found.location}] = found.derived - found.stored
	}
	a.corrections[found.subject()] = c
}

// listCorrections gives none from a partial audit, which may have missed a reason for doubt.
func (a *auditor) listCorrections() error {
	if !a.report.Partial {
		a.report.Corrections = slices.SortedFunc(maps.Values(a.corrections), func(a, b Correction) int {
			return cmp.Or(cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Member, b.Member))
		})
	}
	return nil
}

func (found imbalance) describeDifference() string {
	text := offBy(found.stored, found.derived)
	switch excess := min(0, found.stored) - found.derived; {
	case found.counter == "", found.book == strayShort:
		return ""
	case excess > 0 && found.book == stockOfSKU.available():
		return fmt.Sprintf("%s, so it is oversold by %d", text, excess)
	case excess > 0 && found.book == balances:
		return fmt.Sprintf("%s, so the member has overspent by %d", text, excess)
	}
	return text
}

func offBy(stored, derived int64) string {
	if stored < derived {
		return fmt.Sprintf(" (%d too few)", derived-stored)
	}
	return fmt.Sprintf(" (%d too many)", stored-derived)
}

// describeJumps says when a counter changed without an entry in its history.
func describeJumps(jumps []imbalance) string {
	const mostShown = 3
	var each []string
	for _, j := range jumps[:min(len(jumps), mostShown)] {
		when := "between " + timeOf(j.n) + " and " + timeOf(j.next)
		switch {
		case j.n == 0 && j.next == 0:
			when = "with no history at all"
		case j.n == 0:
			when = "before " + timeOf(j.next)
		case j.next == 0:
			when = "after " + timeOf(j.n)
		}
		each = append(each, fmt.Sprintf("by %+d %s", j.stored-j.derived, when))
	}
	if more := len(jumps) - len(each); more > 0 {
		each = append(each, fmt.Sprintf("at %d more times", more))
	}
	return jumps[0].counter + " changed without a record " + strings.Join(each, ", and ")
}

// describeOrderImbalances words the first that an order has, and names who else is affected.
func describeOrderImbalances(all []imbalance) Discrepancy {
	const mostShown = 5
	detail, named := all[0].describe(), []string{all[0].subject().String()}
	for _, found := range all {
		if name := found.subject().String(); found.of != ofOrder && len(named) <= mostShown && !slices.Contains(named, name) {
			named = append(named, name)
		}
	}
	if len(named) > 1 {
		detail += "; the order also disagrees with " + strings.Join(named[1:], ", ")
	}
	return Discrepancy{Kind: all[0].kind, Detail: detail}
}

func describeOrder(id int64) string { return "order " + shown(orderPrefix, id) + " of " + timeOf(id) }

// timeOf returns when an id was made.
func timeOf(id int64) string { return time.UnixMicro(id >> idTimeShift).UTC().Format(time.RFC3339) }
