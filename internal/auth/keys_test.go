package auth_test

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db/dbtest"
)

func TestMain(m *testing.M) { daemon.Main(m) }

func TestANewSuppliedKeyRevokesOnlyTheOldOne(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		const oldSecret, newSecret = "the-old-admin-key", "the-new-admin-key"
		database := dbtest.Open(t, location)
		first, err := auth.IssueFirst(t.Context(), database)
		if err != nil {
			t.Fatal(err)
		}
		_, created, err := auth.Create(t.Context(), database, "", auth.Admin)
		if err != nil {
			t.Fatal(err)
		}
		if _, _, err := auth.Create(t.Context(), database, "supplied at start", auth.Admin); err == nil {
			t.Error("a key was created that would be taken for a supplied one")
		}

		for i, start := range []struct{ supplied, live, logs string }{
			{oldSecret, oldSecret, ""},
			{newSecret, newSecret, "revoked the admin key"},
			{newSecret, newSecret, ""},
			{oldSecret, newSecret, "has been revoked, and stays so"},
		} {
			var logged strings.Builder
			if err := auth.Supply(t.Context(), database, start.supplied, slog.New(slog.NewTextHandler(&logged, nil))); err != nil {
				t.Fatal(err)
			}
			if got := logged.String(); !strings.Contains(got, start.logs) || (got == "") != (start.logs == "") {
				t.Errorf("start %d logged %q, want %q", i, got, start.logs)
			}
			checker := auth.NewChecker(database)
			for secret, want := range map[string]bool{first: true, created: true, oldSecret: start.live == oldSecret, newSecret: start.live == newSecret} {
				if _, err := checker.Check(t.Context(), secret, auth.Admin); (err == nil) != want {
					t.Errorf("after start %d, %s gives %v", i, secret, err)
				}
			}
		}
	})
}
