package cli

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server/binary"
)

func TestKeys(t *testing.T) {
	t.Parallel()
	location := dbtest.New(t, db.SQLite)
	keys := func(status int, args ...string) string {
		t.Helper()
		output := binary.Run(t, append(append([]string{"keys"}, args...), "--db", location)...)
		if output.Status != status {
			t.Fatalf("keys %s: %+v, want the status %d", args, output, status)
		}
		return output.Stdout
	}
	c := apitest.New(t, binary.Serve(t, location).URL)
	c.Stock("tee", 5, `{"price": 100}`)

	secret := strings.TrimSuffix(keys(0, "create", "--scope", "checkout", "--name", "web shop"), "\n")
	c.As(secret).Buy("m", "tee", 1).Is(201)
	c.As(secret).Do("PATCH /v1/skus/tee", `{"price": 1}`).Refused(403, "forbidden")

	listed := keys(0, "list")
	row := regexp.MustCompile(`(?m)^(key_\w+) +checkout +\S+ +- +web shop$`).FindStringSubmatch(listed)
	if row == nil || strings.Contains(listed, secret) {
		t.Fatalf("want the key without its secret in:\n%s", listed)
	}
	keys(2, "revoke", "key_unknown")
	keys(0, "revoke", row[1])
	keys(0, "revoke", apitest.AdminKey)
	c.As(secret).Await("/v1/skus/tee", `{"code": "unauthorized"}`)
	if listed := keys(0, "list"); strings.Contains(listed, " - ") {
		t.Errorf("want every key revoked in:\n%s", listed)
	}

	// A restart with the variable still set does not bring the supplied key back.
	apitest.New(t, binary.Serve(t, location).URL).Get("/v1/skus/tee").Refused(401, "unauthorized")
}
