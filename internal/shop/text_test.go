package shop_test

import (
	"errors"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// Each of these tables maps an input to its stored form, or to "" if it is refused.
var (
	identifiers = map[string]string{
		"tee": "tee", " Tee\u00a0": "Tee", "a b/c%2F?": "a b/c%2F?", "0017": "0017", "e\u0301": "é", "\u1112\u1161\u11ab": "한",
		strings.Repeat("e\u0301", 128): strings.Repeat("é", 128), strings.Repeat("😀", 128): strings.Repeat("😀", 128),
		"": "", " \t": "", "a\x00": "", "a\nb": "", "a\u0085b": "", "\xff": "", strings.Repeat("a", 129): "",
	}
	idempotencyKeys = map[string]string{
		"k": "k", "\t\"k\"\t": "k", `"a\"b\\"`: `a"b\`, `"`: `"`, `a\"b`: `a\"b`, `"` + strings.Repeat("k", 255) + `"`: strings.Repeat("k", 255),
		"": "", `""`: "", "a\x7f": "", "\xc3": "", strings.Repeat("k", 256): "",
	}
)

func identifier(text string) (string, error) { return shop.Identifier("sku", text) }

func checkForms(t *testing.T, forms map[string]string, parse func(string) (string, error)) {
	t.Helper()
	for text, want := range forms {
		if got, err := parse(text); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestIdentifiers(t *testing.T)     { checkForms(t, identifiers, identifier) }
func TestIdempotencyKeys(t *testing.T) { checkForms(t, idempotencyKeys, shop.IdempotencyKey) }

func TestCouponCodesIgnoreCase(t *testing.T) {
	for a, b := range map[string]string{"SPRING": "spring", "ÉTÉ": "été", "STRASSE": "straße", "ΣΟΦΟΣ": "σοφος"} {
		if shop.Fold(a) != shop.Fold(b) {
			t.Errorf("%q and %q differ", a, b)
		}
	}
	if shop.Fold("ete") == shop.Fold("été") {
		t.Error("accents are ignored")
	}
}

func TestUsedKeysAdmitOnlyRepeats(t *testing.T) {
	made, voided := shop.UsedKey{Fingerprint: 7, Made: shop.Ref{Kind: shop.KindOrder}}, shop.UsedKey{Made: shop.Ref{Kind: shop.KindVoid}}
	if made.Admit(7) != nil || made.Admit(8).Code != wire.IdempotencyKeyReused || voided.Admit(0).Code != wire.IdempotencyKeyVoided {
		t.Error(made.Admit(7), made.Admit(8), voided.Admit(0))
	}
}

func TestProfiles(t *testing.T) {
	profile := shop.Profile{Member: "ann", Attributes: "{}"}
	edit := func(how shop.Edit, fields string) step {
		return func(w *world) (err error) {
			profile, err = profile.Edited(how, decode[wire.MemberFields](fields))
			w.answer = encode(profile.Resource())
			return err
		}
	}
	stories{"a profile is versioned like the catalog": {
		refused(wire.NotFound, edit(patch, `"name":"Ann"`)),
		edit(put, `"name":"Ann","attributes":{"a":1,"b":2}`), edit(put, `"name":"Ann","attributes":{"b":2, "a":1}`), answered(`"revision":1`),
		refused(wire.VersionRequired, edit(put, `"name":"Anne"`)), edit(patch, `"name":"Anne"`), answered(`"revision":2,"attributes":{"a":1}`),
		refused(wire.VersionMismatch, edit(ifMatch(patch, "1"), `"name":"A"`)), invalid("attributes", edit(patch, `"attributes":7`)),
		edit(patch, `"attributes":null`), answered(`"name":"Anne","attributes":{"a":null}`),
	}}.run(t)
}

// accepted fails the test on an error that is not a client's refusal.
func accepted(t *testing.T, err error) bool {
	t.Helper()
	if refusal, ok := errors.AsType[*shop.Refusal](err); err != nil && (!ok || refusal.Status/100 != 4 || !utf8.ValidString(refusal.Detail)) {
		t.Fatalf("not a refusal: %q", err)
	}
	return err == nil
}

func storable(text string) bool {
	return text != "" && utf8.ValidString(text) && text == strings.TrimSpace(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

func FuzzIdentifier(f *testing.F) {
	for text := range identifiers {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		id, err := identifier(text)
		if !accepted(t, err) {
			return
		}
		if !storable(id) || utf8.RuneCountInString(id) > wire.MaxIdentifierChars {
			t.Errorf("%q is accepted as %q", text, id)
		}
		for _, spelling := range []string{id, " " + text + "\n", norm.NFD.String(id)} {
			if again, err := identifier(spelling); err != nil || again != id {
				t.Errorf("%+q is %+q, but %+q is %+q, %v", text, id, spelling, again, err)
			}
		}
		asciiUpper := strings.Map(func(r rune) rune {
			if r < utf8.RuneSelf {
				return unicode.ToUpper(r)
			}
			return r
		}, id)
		if key := shop.Fold(id); !storable(key) || shop.Fold(asciiUpper) != key {
			t.Errorf("%+q folds to %+q, and %+q to %+q", id, key, asciiUpper, shop.Fold(asciiUpper))
		}
	})
}

func FuzzIdempotencyKey(f *testing.F) {
	for text := range idempotencyKeys {
		f.Add(text)
	}
	escape := strings.NewReplacer(`"`, `\"`, `\`, `\\`)
	f.Fuzz(func(t *testing.T, text string) {
		key, err := shop.IdempotencyKey(text)
		if !accepted(t, err) {
			return
		}
		if quoted, err := shop.IdempotencyKey(`"` + escape.Replace(key) + `"`); !storable(key) || len(key) > wire.MaxKeyBytes || quoted != key {
			t.Errorf("%q is accepted as %q, and that in quotes as %q, %v", text, key, quoted, err)
		}
	})
}

func FuzzOrderID(f *testing.F) {
	for _, text := range []string{"ord_1", "ord_7vvvvvvvvvvvv", "ord_8000000000000", "ord_", "ord_0", "ord_-1", "ord_+1", "ord_01", "ord_A", "ref_1", "1", "\xff"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if id, err := shop.OrderID(text); accepted(t, err) && (id <= 0 || shop.KindOrder.Format(id) != text) {
			t.Errorf("%q is a second name for %d", text, id)
		}
	})
}
