package store

import (
	"crypto/rand"
	"strconv"
	"strings"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/wire"
)

// outboxRowBytes is where a transaction's events go on in another row, which bounds what a reader must load.
const outboxRowBytes = 256 << 10

var (
	insertOutbox = &db.Template{
		Verb: db.Insert, Table: "outbox",
		Fields: []db.Field{{Name: "id"}, {Name: "created_at"}, {Name: "size"}, {Name: "events", IsText: true}},
	}
	insertPending = &db.Template{
		Verb: db.Insert, Table: "pending_events",
		Fields: []db.Field{{Name: "outbox_id"}, {Name: "created_at"}, {Name: "size"}, {Name: "bytes"}},
	}
)

var outbox = register("outbox", 800, func() part { return &newEvents{} })

// Event is an event with its data as JSON.
type Event struct {
	Type wire.EventType
	Data []byte
}

// newEvents is the events of one transaction.
type newEvents struct{ events []Event }

// AddEvents has the events stored with the set's changes.
func (s *Set) AddEvents(events []Event) {
	if len(events) == 0 {
		return
	}
	p := s.part(outbox).(*newEvents)
	p.events = append(p.events, events...)
}

func (*newEvents) load(*round)       {}
func (p *newEvents) isChanged() bool { return len(p.events) > 0 }
func (p *newEvents) rewind()         { p.events = nil }

// write packs the events into outbox rows, one line each: a wire.Event without its seq, which is
// given after the commit. A small row in pending_events asks for that.
func (p *newEvents) write(w *writes) {
	events := p.events
	if len(events) == 0 {
		return
	}
	opening := `{"id":"evt_` + strings.ToLower(rand.Text()[:20])
	timestamp := `","timestamp":"` + w.now.UTC().Format(time.RFC3339Nano) + `","data":`
	var ids, times, sizes, lengths []int64
	var rows []string
	var row strings.Builder
	size := int64(0)
	for i, event := range events {
		row.WriteString(opening)
		row.WriteString(strconv.FormatInt(int64(i), 32))
		row.WriteString(`","type":"`)
		row.WriteString(string(event.Type))
		row.WriteString(timestamp)
		row.Write(event.Data)
		row.WriteString("}\n")
		if size++; size == 1 {
			// The others are much like the first.
			row.Grow(min(outboxRowBytes+row.Len(), (len(events)-1-i)*(row.Len()+32)))
		}
		if row.Len() >= outboxRowBytes || i == len(events)-1 {
			ids, lengths = append(ids, int64(w.nextID())), append(lengths, int64(row.Len()))
			times, sizes, rows = append(times, int64(w.now)), append(sizes, size), append(rows, row.String())
			row.Reset()
			size = 0
		}
	}
	w.inserts = append(w.inserts,
		db.Statement{Template: insertOutbox, Values: []db.Vector{{Ints: ids}, {Ints: times}, {Ints: sizes}, {Texts: rows}}},
		db.Statement{Template: insertPending, Values: []db.Vector{{Ints: ids}, {Ints: times}, {Ints: sizes}, {Ints: lengths}}})
}
