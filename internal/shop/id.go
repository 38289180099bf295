package shop

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Time is microseconds since 1970 in UTC, which every database stores and compares alike. Zero is none.
type Time int64

// Second is the length of a second.
const Second Time = 1_000_000

// epoch stands for the first instant of 1970, a microsecond late so that it is not taken for none.
const epoch Time = 1

// TimeOf converts t.
func TimeOf(t time.Time) Time {
	if micros := t.UnixMicro(); micros != 0 {
		return Time(micros)
	}
	return epoch
}

// UTC converts the time back.
func (t Time) UTC() time.Time {
	if t == epoch {
		t = 0
	}
	return time.UnixMicro(int64(t)).UTC()
}

func (t Time) optional() *time.Time {
	if t == 0 {
		return nil
	}
	return new(t.UTC())
}

func (t Time) String() string { return t.UTC().Format(time.RFC3339Nano) }

// ahead reports whether t is set and has not come yet.
func (t Time) ahead(now Time) bool { return t != 0 && now < t }

// passed reports whether t is set and has come, so an end is exclusive.
func (t Time) passed(now Time) bool { return t != 0 && now >= t }

// ID is a creation time followed by a serial number. So ids rise without a sequence, and a range of
// times is a range of primary keys. Two transactions of the same microsecond may draw the same id;
// the primary key catches that, and one of them runs again.
type ID int64

const serialBits = 11

// IDsPerMicrosecond is how many ids share one creation time.
const IDsPerMicrosecond = 1 << serialBits

// FirstID returns the lowest id that can be created at t or later.
func FirstID(t Time) ID {
	return ID(min(max(t, 0), math.MaxInt64>>serialBits) << serialBits)
}

// Time returns when the id was created.
func (id ID) Time() Time { return Time(id >> serialBits) }

// Kind is a kind of resource. For those that have an ID, it is also the id's prefix.
type Kind string

// The kinds of resource that an idempotency key can make.
const (
	KindOrder    Kind = "ord"
	KindRefund   Kind = "ref"
	KindClaim    Kind = "clm"
	KindShipment Kind = "shp"
	KindSKU      Kind = "sku"
	KindWallet   Kind = "pts"
	KindVoid     Kind = "void"
)

// Format returns the id as users see it, or "" for none. It has letters so that no spreadsheet or
// JSON parser rounds it.
func (k Kind) Format(id ID) string {
	if id == 0 {
		return ""
	}
	var digits [13]byte
	return string(k) + "_" + string(strconv.AppendInt(digits[:0], int64(id), 32))
}

// Parse is the reverse of Format.
func (k Kind) Parse(text string) (ID, bool) {
	id, err := strconv.ParseInt(strings.TrimPrefix(text, string(k)+"_"), 32, 64)
	return ID(id), err == nil && id > 0 && k.Format(ID(id)) == text
}

// Ref names a resource, by the id that users see.
type Ref struct {
	Kind Kind
	ID   string
}
