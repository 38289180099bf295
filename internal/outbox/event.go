package outbox

import (
	"bytes"
	"strconv"

	"github.com/stockade/stockade/wire"
)

// Event is a numbered event as it was stored. Its data is passed on without being parsed.
type Event struct {
	Seq int64
	// line is {"id":"…","type":"…","timestamp":"…","data":…}, and those three texts hold no quote.
	line []byte
}

// ID returns the event's id, which is the same in every delivery.
func (e Event) ID() string { return e.text(`"id":"`) }

// Type returns the event's type.
func (e Event) Type() wire.EventType { return wire.EventType(e.text(`"type":"`)) }

func (e Event) text(opening string) string {
	_, rest, _ := bytes.Cut(e.line, []byte(opening))
	value, _, _ := bytes.Cut(rest, []byte(`"`))
	return string(value)
}

// JSON returns the wire.Event, in memory of its own.
func (e Event) JSON() []byte { return e.appendJSON(make([]byte, 0, e.room())) }

// WithoutData returns the wire.Event with null for its data.
func (e Event) WithoutData() []byte {
	envelope, _, _ := bytes.Cut(e.line, []byte(`"data":`))
	return append(Event{e.Seq, envelope}.JSON(), `"data":null}`...)
}

func (e Event) room() int { return len(e.line) + len(`"seq":9007199254740991,,`) }

func (e Event) appendJSON(to []byte) []byte {
	to = strconv.AppendInt(append(to, `{"seq":`...), e.Seq, 10)
	return append(append(to, ','), e.line[1:]...)
}

// Page is a stretch of the feed.
type Page struct {
	Events  []Event
	LastSeq int64
}

// JSON returns the wire.EventPage.
func (p Page) JSON() []byte {
	room := 64
	for _, event := range p.Events {
		room += event.room()
	}
	text := append(make([]byte, 0, room), `{"items":[`...)
	for i, event := range p.Events {
		if i > 0 {
			text = append(text, ',')
		}
		text = event.appendJSON(text)
	}
	return append(strconv.AppendInt(append(text, `],"last_seq":`...), p.LastSeq, 10), '}')
}
