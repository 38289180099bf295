package query

import (
	"encoding/base64"
	"errors"
	"path/filepath"
	"testing"

	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/wire"
)

func errorOf[T any](_ T, err error) error { return err }

// Whatever a cursor holds, every list answers with a page or refuses the cursor.
func FuzzCursor(f *testing.F) {
	for _, text := range []string{
		`{"l":"order","n":5}`, `{"l":"SKU","t":"tee"}`, `{"l":"coupon","t":"\u0000"}`, `{"l":"point_pages","n":9223372036854775807,"i":3}`,
		`{"l":"point_pages","n":1,"i":-1}`, `{"l":"refund","n":-9223372036854775808}`, `{"l":"claim","n":1e3}`, `null`, `[]`, "\xff", ``,
	} {
		f.Add(text)
	}
	r := NewReader(dbtest.Open(f, filepath.Join(f.TempDir(), "shop.db")))
	f.Fuzz(func(t *testing.T, text string) {
		for _, cursor := range []string{text, base64.RawURLEncoding.EncodeToString([]byte(text))} {
			ctx, p := t.Context(), Paging{Cursor: cursor}
			for i, err := range []error{
				errorOf(r.SKUs(ctx, SKUFilter{}, p)), errorOf(r.Coupons(ctx, p)), errorOf(r.Likes(ctx, "ann", p)),
				errorOf(r.Orders(ctx, OrderFilter{}, p)), errorOf(r.Refunds(ctx, RefundFilter{}, p)),
				errorOf(r.Claims(ctx, "ann", Period{}, p)), errorOf(r.PointEntries(ctx, "ann", Period{}, p)),
				errorOf(r.Products(ctx, ProductFilter{}, p)), errorOf(r.Products(ctx, ProductFilter{Sort: "likes"}, p)),
				errorOf(r.Products(ctx, ProductFilter{Sort: "sold"}, p)),
			} {
				if refusal, ok := errors.AsType[*wire.Problem](err); err != nil && (!ok || refusal.Field != "cursor") {
					t.Errorf("list %d, cursor %q: %v", i, cursor, err)
				}
			}
		}
	})
}

// Whatever a page ends on, its cursor leads back there, and on no other list.
func FuzzCursorRoundTrip(f *testing.F) {
	f.Add(int64(0), uint32(0), "tee")
	f.Add(int64(-1<<63), uint32(1<<31), `"한\<`)
	f.Fuzz(func(t *testing.T, number int64, index uint32, text string) {
		var in input
		want := position{List: "one", Number: number, Index: int64(index), Text: in.text("text", text)}
		p := Paging{Cursor: *want.cursor()}
		if _, got, err := p.start("one"); err != nil || *got != want {
			t.Errorf("%+v came back as %+v, %v", want, got, err)
		}
		if _, _, err := p.start("other"); err == nil {
			t.Error("another list took the cursor")
		}
	})
}
