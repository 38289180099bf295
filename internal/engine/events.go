package engine

import (
	"bytes"

	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
)

// sharedEventBytes bounds the buffer that a caller may keep alive through its Result.
const sharedEventBytes = 2 << 20

// eventEncoder encodes a cycle's events once, for the store and for the callers alike.
type eventEncoder struct {
	data   bytes.Buffer
	events []store.Event
}

// encode takes the events of one job, with so many jobs still to come.
func (e *eventEncoder) encode(events []shop.Event, toCome int) ([]store.Event, error) {
	first := len(e.events)
	for _, event := range events {
		start := e.data.Len()
		if err := json.MarshalWrite(&e.data, event.Data); err != nil {
			return nil, err
		}
		e.events = append(e.events, store.Event{Type: event.Type, Data: e.data.Bytes()[start:e.data.Len():e.data.Len()]})
	}
	if first == 0 && len(events) > 0 { // the others are much like the first
		e.data.Grow(min(sharedEventBytes/2, toCome*(e.data.Len()+32)))
		e.events = append(make([]store.Event, 0, len(events)+toCome), e.events...)
	}
	return e.events[first:len(e.events):len(e.events)], nil
}
