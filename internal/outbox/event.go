package outbox

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/stockade/stockade/wire"
)

// Event is a numbered event as it was stored. Its data is passed on without being parsed.
type Event struct {
	Seq int64
	// line is a wire.Event without its seq.
	line []byte
}

// Label is what routes an event. Its id is the same in every delivery.
type Label struct {
	ID   string
	Type wire.EventType
}

// Labels reads events' labels with one decoder. The zero value is ready.
type Labels struct {
	decoder jsontext.Decoder
	input   bytes.Buffer
}

// Of returns an event's label. It stops once it has both fields, which usually spares it the data.
func (l *Labels) Of(e Event) (label Label, err error) {
	l.input = *bytes.NewBuffer(e.line)
	l.decoder.Reset(&l.input, jsontext.AllowDuplicateNames(true))
	_, err = l.decoder.ReadToken()
	for err == nil && (label.ID == "" || label.Type == "") {
		var name jsontext.Value
		switch name, err = l.decoder.ReadValue(); string(name) {
		case `"id"`:
			label.ID, err = l.text()
		case `"type"`:
			var text string
			text, err = l.text()
			label.Type = wire.EventType(text)
		case "":
		default:
			err = l.decoder.SkipValue()
		}
	}
	if err != nil {
		return label, fmt.Errorf("the id and type of event %d: %w", e.Seq, err)
	}
	return label, nil
}

func (l *Labels) text() (string, error) {
	token, err := l.decoder.ReadToken()
	if err != nil {
		return "", err
	}
	return token.String(), nil
}

// Size returns the most that JSON takes.
func (e Event) Size() int { return len(e.line) + len(`"seq":9007199254740991,,`) }

// JSON returns the wire.Event, in memory of its own.
func (e Event) JSON() []byte { return e.appendJSON(make([]byte, 0, e.Size())) }

// WithoutData returns the wire.Event with null for its data.
func (e Event) WithoutData() ([]byte, error) {
	var event wire.Event
	if err := json.Unmarshal(e.line, &event); err != nil {
		return nil, fmt.Errorf("event %d: %w", e.Seq, err)
	}
	event.Seq, event.Data = e.Seq, nil
	return json.Marshal(&event)
}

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
		room += event.Size()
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
