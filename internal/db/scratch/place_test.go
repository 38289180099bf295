package scratch_test

import (
	"testing"

	"github.com/stockade/stockade/internal/db/scratch"
)

func TestPlaceHasNoPassword(t *testing.T) {
	for location, want := range map[string]string{
		"data/shop.db": "data",
		"postgres://u:secret@db1:5432,db2:5432/shop":  "postgres://db1:5432,db2:5432/shop",
		"postgres://db/shop?password=se@cret":         "postgres://db/shop",
		"mysql://u:se@cret@db/shop?ssl-mode=REQUIRED": "mysql://db/shop",
		"redis://:secret@cache:6379":                  "redis://cache:6379",
	} {
		if got := scratch.Place(location); got != want {
			t.Errorf("the place of %s is %q, want %q", location, got, want)
		}
	}
}
