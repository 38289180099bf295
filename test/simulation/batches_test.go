package simulation

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/strategies"
)

// replayed is a command that keeps its simulated time and id, whatever the database's clock says.
type replayed struct {
	shop.Command
	at shop.Env
}

func (r replayed) Decide(v shop.View, _ shop.Env) (*shop.Changes, *shop.Refusal) {
	return r.Command.Decide(v, r.at)
}

// describe returns all that a result tells its caller and the feed.
func describe(r engine.Result) string {
	told := []any{r.Err, r.Repeat}
	if c := r.Changes; c != nil {
		// A saga's version starts again once its row has been removed.
		rows := slices.DeleteFunc(append([]shop.Row{}, c.Rows...), func(row shop.Row) bool {
			_, isSaga := row.(*shop.Saga)
			return isSaga
		})
		told = append(told, c.Made, c.Created, c.Result, rows, c.Events)
	}
	return fmt.Sprintf("%v %s", r.Err, must(json.Marshal(told)))
}

// script is requests with the results that they have when each runs alone.
type script struct {
	requests []engine.Request
	want     []engine.Result
}

func (s *script) add(request engine.Request, want engine.Result) {
	s.requests, s.want = append(s.requests, request), append(s.want, want)
}

// newScript simulates, and then mixes in repeats, reuses and voids of the idempotency keys.
func newScript(w world, n, length int, random *rand.Rand) (s script) {
	commands := rapid.Custom(func(t *rapid.T) []played {
		return simulate(t, w, n, length, habit(n-1)%habits).played
	}).Example(n)
	for i, p := range commands {
		request := engine.Request{Command: replayed{p.command, p.at}, Key: fmt.Sprint(n, "-", i)}
		if p.refusal != nil {
			request.Key = fmt.Sprint(n, "-", i+1) // a refusal leaves its key to the next command
			s.add(request, engine.Result{Err: p.refusal})
			continue
		}
		made := p.changes.Made
		if made == (shop.Ref{}) {
			request.Key = ""
		}
		s.add(request, engine.Result{Changes: p.changes})
		switch roll := random.IntN(12); {
		case request.Key == "":
		case roll == 0:
			s.add(request, engine.Result{Repeat: &made})
		case roll == 1:
			s.add(engine.Request{Command: shop.VoidKey{}, Key: request.Key}, engine.Result{Repeat: &made})
		case roll == 2:
			request.Fingerprint++
			s.add(request, engine.Result{Err: (&shop.UsedKey{Key: request.Key}).Admit(request.Fingerprint)})
		case roll == 3:
			void := shop.UsedKey{Key: "void-" + request.Key, Made: shop.Ref{Kind: shop.KindVoid}}
			request.Key = void.Key
			s.add(engine.Request{Command: shop.VoidKey{}, Key: void.Key}, engine.Result{Changes: &shop.Changes{Made: void.Made}})
			s.add(request, engine.Result{Err: void.Admit(0)})
		}
	}
	return s
}

func (s script) perform(t *testing.T, e *engine.Engine, largestBatch int, random *rand.Rand) {
	t.Helper()
	for from := 0; from < len(s.requests); {
		to := min(len(s.requests), from+1+random.IntN(largestBatch))
		for i, result := range e.DoAll(t.Context(), s.requests[from:to]) {
			if got, want := describe(result), describe(s.want[from+i]); got != want {
				t.Fatalf("%s: request %d, in the batch %d to %d:\n got %s\nwant %s", e.Strategy.Name, from+i, from, to-1, got, want)
			}
		}
		from = to
	}
}

func TestNoBatchingOrGuardChangesAnAnswer(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		database, w, random, n := dbtest.Open(t, location), newWorld(), rand.New(rand.NewPCG(1, 2)), 0
		done := map[reflect.Type]bool{}
		for _, strategy := range strategies.All {
			if strings.HasPrefix(strategy.Name, "redis") {
				continue // they only wrap one of the guards
			}
			largestBatches := []int{1}
			if strategy.BatchWeight > 1 {
				largestBatches = []int{3, 6, 12, 12, 25, 25, 50, 50, 100, 400}
			}
			e := must(engine.Start(database, engine.Options{Strategy: strategy, NoExpiry: true}))
			t.Cleanup(e.Close)
			for _, largest := range largestBatches {
				n++
				s := newScript(w, n, 200, random)
				s.perform(t, e, largest, random)
				for i, request := range s.requests {
					if r, ok := request.Command.(replayed); ok && s.want[i].Changes != nil && len(s.want[i].Changes.Rows) > 0 {
						done[reflect.TypeOf(r.Command)] = true
					}
				}
			}
		}
		for _, command := range []shop.Command{&shop.EditLocation{}, &shop.TransferStock{}, &shop.CountStock{}, &shop.ShipOrder{}, shop.MarkShipped{}} {
			if !done[reflect.TypeOf(command)] {
				t.Errorf("no %T changed anything", command)
			}
		}
		audittest.Check(t, location)
	})
}
