//go:build unix

package torture

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/stockade/stockade/wire"
)

// check names what found a fault.
type check string

const (
	inHistory  check = "history"
	inAudit    check = "audit"
	inFeed     check = "feed"
	inAnswers  check = "answers"
	inRecovery check = "recovery"
	// inTime is a history that was not decided in time, which is no pass.
	inTime check = "timeout"
)

// findings is what was wrong with a round.
type findings struct{ by map[check][]string }

func (f *findings) add(by check, format string, args ...any) {
	if f.by == nil {
		f.by = map[check][]string{}
	}
	f.by[by] = append(f.by[by], fmt.Sprintf(format, args...))
}

// checkMade wants a database's orders, refunds and shipments to be exactly those that keys are known to have made.
func checkMade(shops []*shop, orders []wire.Order, refunds []wire.Refund, shipments []wire.Shipment, found *findings) {
	made := map[string]string{}
	for _, s := range shops {
		for _, k := range s.keys {
			if k.made != nil && (k.made.Order != nil || k.made.Refund != nil || k.made.Shipment != nil) {
				made[k.made.id()] = k.text
			}
		}
	}
	account := func(id, key string) {
		if made[id] != key {
			found.add(inHistory, "%s exists, and no answer for its key %s showed it", id, key)
		}
		delete(made, id)
	}
	for _, order := range orders {
		account(order.ID, order.Reference)
	}
	for _, refund := range refunds {
		if refund.Kind == wire.ByRefund {
			account(refund.ID, refund.Reason)
		}
	}
	for _, shipment := range shipments {
		account(shipment.ID, shipment.Reference)
	}
	for id, key := range made {
		found.add(inHistory, "%s, which key %s made, is lost", id, key)
	}
}

// addExpiries adds what nobody asked for. The model still decides whether each could have happened.
func (s *shop) addExpiries(f feed) {
	for _, k := range s.keys {
		if k.made == nil || k.made.Order == nil {
			continue
		}
		for _, event := range f.orders[k.made.Order.ID] {
			if event.kind != wire.EventOrderExpired || event.order.ExpiresAt == nil {
				continue
			}
			s.calls = append(s.calls, &call{
				command: expire{onOrder{k, event.order.ID}}, instance: -1, outcome: done, answer: answer{VoidResult: wire.VoidResult{Order: event.order}},
				start: min(instant(event.order.ExpiresAt.UnixNano())-clockSlack, event.arrival), end: event.arrival,
			})
		}
	}
}

// history returns the calls that could matter, each with the time by which it had had its effect.
func (s *shop) history() (history []*call) {
	for _, recorded := range s.calls {
		c := *recorded
		if c.outcome == unknown {
			if c.end = never; c.key != nil {
				c.end = c.key.settled
			}
		}
		// Only the side of a key that won can have had an effect.
		_, voids := c.command.(voidKey)
		if c.outcome != moot && c.start <= c.end && (c.outcome != unknown || c.key == nil || voids == c.key.voided) {
			history = append(history, &c)
		}
	}
	return history
}

// lend lets the calls that overlap a saga see its units as taken: that is the price of redis-saga.
func (s *shop) lend(history []*call, isSaga func(instance int) bool, recovered instant) {
	for _, saga := range s.calls {
		cart, places := saga.command.(place)
		if !places || saga.outcome == moot || !isSaga(saga.instance) {
			continue
		}
		// A saga whose order a repeat made answers at once, and may leave its own units to the sweeper.
		end := saga.end
		if saga.outcome == unknown || saga.outcome == done && slices.ContainsFunc(s.calls, saga.racedBy) {
			end = recovered
		}
		for _, c := range history {
			for _, item := range cart.items {
				if c.start <= end && c.end >= saga.start && item.sku == plainSKU {
					c.borrowed[item.sku] += item.quantity
				}
			}
		}
	}
}

func (c *call) racedBy(repeat *call) bool {
	return repeat != c && repeat.key == c.key && repeat.start <= c.end && (repeat.end >= c.start || repeat.outcome == unknown)
}

// checkHistory looks for an order of the calls that the model accepts. If there is none, it draws the history into the folder.
func (s *shop) checkHistory(history []*call, within time.Duration, folder string, found *findings) {
	model := porcupine.Model{
		Init:              func() any { return s.opening() },
		Step:              func(before, c, _ any) (bool, any) { return step(before.(*state), c.(*call)) },
		Equal:             func(a, b any) bool { return a.(*state).equal(b.(*state)) },
		DescribeOperation: func(c, _ any) string { return c.(*call).String() },
		DescribeState:     func(s any) string { return fmt.Sprintf("%+v", s.(*state).counters) },
	}
	operations := make([]porcupine.Operation, len(history))
	for i, c := range history {
		operations[i] = porcupine.Operation{ClientId: c.instance + 1, Input: c, Call: int64(c.start), Return: int64(c.end)}
	}
	switch result, info := porcupine.CheckOperationsVerbose(model, operations, within); result {
	case porcupine.Unknown:
		found.add(inTime, "the %d calls of %s were not decided in %v", len(history), s.name, within)
	case porcupine.Illegal:
		found.add(inHistory, "%s is not linearizable: %s", s.name, s.explain(history, info.PartialLinearizations()[0]))
		if err := porcupine.VisualizePath(model, info, filepath.Join(folder, s.name+".html")); err != nil {
			found.add(inHistory, "drawing %s: %v", s.name, err)
		}
	}
}

// explain shows the end of the longest order that the model accepts, and the calls that could not follow it.
func (s *shop) explain(history []*call, prefixes [][]int) string {
	const shown = 8
	longest := slices.MaxFunc(append(prefixes, nil), func(a, b []int) int { return cmp.Compare(len(a), len(b)) })
	var text strings.Builder
	st := s.opening()
	for n, i := range longest {
		if _, st = step(st, history[i]); n >= len(longest)-shown {
			fmt.Fprintf(&text, "\n  accepted %v", history[i])
		}
	}
	fmt.Fprintf(&text, "\n  state %+v", st.counters)
	var rest []*call
	for i, c := range history {
		if !slices.Contains(longest, i) {
			rest = append(rest, c)
		}
	}
	due := slices.MinFunc(rest, func(a, b *call) int { return cmp.Compare(a.end, b.end) }).end
	for _, c := range rest {
		if c.start <= due {
			fmt.Fprintf(&text, "\n  stuck at %v", c)
		}
	}
	return text.String()
}

func (c *call) String() string {
	since := func(at instant) float64 { return time.Duration(at - instant(epoch.UnixNano())).Seconds() }
	var key string
	if c.key != nil {
		key = " under " + c.key.text
	}
	return fmt.Sprintf("[%.4f, %.4f] instance %d: %s%+v%s: %s %s %s",
		since(c.start), since(c.end), c.instance, c.name(), c.command, key, c.outcome, c.code, describe(c.answer))
}
