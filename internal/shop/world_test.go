package shop_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

// opening is when every story begins.
var opening = time.Date(2026, 3, 31, 14, 0, 0, 0, time.UTC)

// world is a shop in memory, whose clock moves only when a story says so.
type world struct {
	shop.View
	rows      *store.Set
	now       shop.Time
	serial    shop.ID
	orders    []shop.ID
	movements []pastMovement
	// answer and events are those of the last command.
	answer []byte
	events []string
}

// A step acts on the world or checks it. JSON is written without its outer braces.
type step func(*world) error

// stories are tables of steps, by name.
type stories map[string][]step

func (s stories) run(t *testing.T) {
	for name, steps := range s {
		t.Run(name, func(t *testing.T) {
			rows := store.NewWholeSet()
			w := &world{View: rows.View(), rows: rows, now: shop.TimeOf(opening)}
			for i, step := range steps {
				if err := step(w); err != nil {
					t.Fatalf("step %d: %v", i+1, err)
				}
			}
		})
	}
}

func all(steps ...step) step {
	return func(w *world) (err error) {
		for _, step := range steps {
			if err == nil {
				err = step(w)
			}
		}
		return err
	}
}

func tick(d time.Duration) step {
	return func(w *world) error {
		w.now += shop.Time(d.Microseconds())
		return nil
	}
}

func encode[T any](value T) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

func decode[T any](fields string) (value T) {
	decoder := json.NewDecoder(strings.NewReader("{" + fields + "}"))
	decoder.DisallowUnknownFields()
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		panic(fmt.Errorf("%s: %w", fields, err))
	}
	return value
}

func (w *world) env() shop.Env {
	w.serial++
	return shop.Env{Now: w.now, ID: shop.FirstID(w.now) + w.serial, Actor: "key_1"}
}

func do[C shop.Command, R any](build func(*world) (C, error), answer func(*shop.Changes) R) step {
	return func(w *world) error {
		command, err := build(w)
		if err != nil {
			return err
		}
		changes, refusal := command.Decide(w, w.env())
		if refusal != nil {
			return refusal
		}
		w.rows.Apply(changes)
		w.serial += changes.MoreIDs
		for m := range shop.RowsOf[*shop.Movement](changes) {
			w.movements = append(w.movements, pastMovement{m, w.now})
		}
		if changes.Made.Kind == shop.KindOrder {
			w.orders = append(w.orders, shop.ResultOf[*shop.Order](changes).ID)
		}
		w.answer, w.events = encode(answer(changes)), nil
		for _, event := range changes.Events {
			w.events = append(w.events, string(event.Type))
		}
		return nil
	}
}

func first[P shop.Row](c *shop.Changes) P { return slices.Collect(shop.RowsOf[P](c))[0] }

// refused expects a refusal, which becomes the answer.
func refused(code wire.Code, s step) step {
	return func(w *world) error {
		err := s(w)
		refusal, ok := errors.AsType[*shop.Refusal](err)
		if !ok || refusal.Code != code {
			return errors.Join(fmt.Errorf("want %s", code), err)
		}
		w.answer = encode(refusal)
		return nil
	}
}

func invalid(field string, s step) step {
	return all(refused(wire.InvalidRequest, s), answered(`"field":`+strconv.Quote(field)))
}

// contains reports whether got has every field of want. Lists must be of one length.
func contains(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for name, value := range want {
			ok = ok && contains(object[name], value)
		}
		return ok
	case []any:
		list, ok := got.([]any)
		ok = ok && len(list) == len(want)
		for i := range want {
			ok = ok && contains(list[i], want[i])
		}
		return ok
	}
	return got == want
}

func match(got []byte, fields string) error {
	if !contains(decode[any](string(got[1:len(got)-1])), decode[any](fields)) {
		return fmt.Errorf("want {%s} in %s", fields, got)
	}
	return nil
}

func answered(fields string) step { return func(w *world) error { return match(w.answer, fields) } }

func emitted(types string) step {
	return func(w *world) error {
		if got := strings.Join(w.events, " "); got != types {
			return fmt.Errorf("want the events %q, got %q", types, got)
		}
		return nil
	}
}
