package events_test

import (
	"fmt"
	"net/http"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server/binary"
	"github.com/stockade/stockade/wire"
)

// A limit on the size of a process's files stands in for a full disk.
func TestTheFeedGoesOnAnsweringOnAFullDisk(t *testing.T) {
	location := sqlite(t)
	open(t, location).stock("tee").Close()
	server := binary.Serve(t, location)
	s := shop{TB: t, url: server.URL, key: apitest.AdminKey}
	s.orders(3)
	equal(t, "last_seq", s.page("").LastSeq, 3)

	var room unix.Rlimit
	pid := server.Process.Process.Pid
	must(t, unix.Prlimit(pid, unix.RLIMIT_FSIZE, nil, &room))
	must(t, unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 1, Max: room.Max}, nil))
	// These stand for the last commits that found room.
	for i := range 4 {
		must(t, dbtest.Open(t, location).Write(t.Context(), func(q db.Querier) error { return insertEvents(q, fmt.Sprint("evt_", i), 1+i, 1) }))
	}
	s.refused(wire.Unavailable, http.MethodPost, "/v1/orders", orderOf("tee"))
	full := s.events(0, 2)
	equal(t, "events on the full disk", len(full), 7)
	s.refused(wire.CursorExpired, http.MethodGet, "/v1/events?after=8", "")

	must(t, unix.Prlimit(pid, unix.RLIMIT_FSIZE, &room, nil))
	s.order()
	later := s.events(0, 100)
	equal(t, "events once there is room", len(later), 8)
	for i, event := range full {
		equal(t, "id", later[i].ID, event.ID)
	}
}
