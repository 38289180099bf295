package store

import (
	"cmp"
	"crypto/rand"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

// parcelBytes is where a transaction's events go on in another row, which bounds what a reader must load.
const parcelBytes = 256 << 10

var (
	insertParcels = &db.Template{
		Verb: db.Insert, Table: "outbox",
		Fields: []db.Field{{Name: "id"}, {Name: "created_at"}, {Name: "size"}, {Name: "events", IsText: true}},
	}
	insertUnnumbered = &db.Template{
		Verb: db.Insert, Table: "pending_events",
		Fields: []db.Field{{Name: "outbox_id"}, {Name: "created_at"}, {Name: "size"}, {Name: "bytes"}},
	}
)

// addEvents packs events into outbox rows, one line each: a wire.Event without its seq, which is
// given after the commit. A small row in unnumbered asks for that. Package outbox relies on the
// order of a line's fields.
func addEvents(w *writes, events []*shop.Event) {
	if len(events) == 0 {
		return
	}
	opening := `{"id":"evt_` + strings.ToLower(rand.Text()[:20])
	timestamp := `","timestamp":"` + w.now.UTC().Format(time.RFC3339Nano) + `","data":`
	var ids, times, sizes, lengths []int64
	var parcels []string
	var parcel strings.Builder
	size := int64(0)
	for i, event := range events {
		parcel.WriteString(opening)
		parcel.WriteString(strconv.FormatInt(int64(i), 32))
		parcel.WriteString(`","type":"`)
		parcel.WriteString(string(event.Type))
		parcel.WriteString(timestamp)
		start := parcel.Len()
		w.err = cmp.Or(w.err, json.MarshalWrite(&parcel, event.Data))
		event.JSON = parcel.String()[start:]
		parcel.WriteString("}\n")
		if size++; size == 1 {
			// The others are much like the first.
			parcel.Grow(min(parcelBytes, (len(events)-1-i)*(parcel.Len()+32)))
		}
		if parcel.Len() >= parcelBytes || i == len(events)-1 {
			ids, lengths = append(ids, int64(w.nextID())), append(lengths, int64(parcel.Len()))
			times, sizes, parcels = append(times, int64(w.now)), append(sizes, size), append(parcels, parcel.String())
			parcel.Reset()
			size = 0
		}
	}
	w.inserts = append(w.inserts,
		db.Statement{Template: insertParcels, Values: []db.Vector{{Ints: ids}, {Ints: times}, {Ints: sizes}, {Texts: parcels}}},
		db.Statement{Template: insertUnnumbered, Values: []db.Vector{{Ints: ids}, {Ints: times}, {Ints: sizes}, {Ints: lengths}}})
}
