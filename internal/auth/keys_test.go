package auth_test

import (
	"log"
	"regexp"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
)

func TestAReplacedAdminKeyWorksAndIsNamedAtEachStartUntilItIsRevoked(t *testing.T) {
	const oldSecret, newSecret = "the-old-admin-key", "the-new-admin-key"
	database := dbtest.Open(t, dbtest.New(t, db.SQLite))
	defer log.SetOutput(log.Writer())
	start := func(secret string) (toRevoke []string) {
		t.Helper()
		var logged strings.Builder
		log.SetOutput(&logged)
		if revoked, err := auth.Supply(t.Context(), database, secret); revoked || err != nil {
			t.Fatalf("revoked is %v, and the error %v", revoked, err)
		}
		return regexp.MustCompile(`key_\w+`).FindAllString(logged.String(), -1)
	}

	if named := start(oldSecret); named != nil {
		t.Errorf("the first start names %q", named)
	}
	start(newSecret)
	old, err := auth.NewChecker(database).Check(t.Context(), oldSecret, auth.Admin)
	if err != nil {
		t.Fatal(err)
	}
	if named := start(newSecret); len(named) != 1 || named[0] != old.ID {
		t.Errorf("a restart names %q, want %s", named, old.ID)
	}
	if _, err := auth.Revoke(t.Context(), database, old.ID); err != nil {
		t.Fatal(err)
	}
	if named := start(newSecret); named != nil {
		t.Errorf("after the revocation a start names %q", named)
	}
}
