package sheet_test

import (
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/sheet"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

func TestOpeningBalances(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		f := openShop(t, location, "")
		run := func(file string, opts sheet.Options) (*sheet.Report, error) {
			return sheet.ImportPoints(t.Context(), f.Service, strings.NewReader(file), opts)
		}
		balances := func(want1, want2 int64) {
			t.Helper()
			if got1, got2 := must(f.Points(t.Context(), "007")).Balance, must(f.Points(t.Context(), "m-2")).Balance; got1 != want1 || got2 != want2 {
				t.Errorf("the balances are %d and %d, want %d and %d", got1, got2, want1, want2)
			}
		}
		const file = "Member ID;Points\n'007;1,200\nm-2;50\nm-3;0\nTotal;1250\n"

		if _, err := run(file, sheet.Options{Total: new(int64(1251))}); err == nil || !strings.Contains(err.Error(), "1250") {
			t.Errorf("a wrong control total gave %v", err)
		}
		mentions(t, must(run("member,points\n007,1\nm-2,-1\n007,1\nm-4,\nm-5,1.5\n", sheet.Options{})).Faults(), "5 bad rows", "also on row 4", "below zero")
		mentions(t, must(run(file, sheet.Options{DryRun: true})).Summary(true), "2 members credited, with 1250 points")
		balances(0, 0)

		mentions(t, must(run(file, sheet.Options{Total: new(int64(1250))})).Summary(false), "2 members credited", "adds up to 1250")
		must(f.AdjustPoints(t.Context(), call(), "007", wire.PointsAdjustment{Delta: -200}))
		mentions(t, must(run("points,member\n50,m-2\n1200,007\n", sheet.Options{})).Summary(false), "0 members credited", "2 members already credited")
		mentions(t, must(run("member,points\nm-2,60\n", sheet.Options{})).Faults(), "row 2", "opening balance of 50")
		balances(1000, 50)
	})
}

func TestPointsAreWholeSoAPointSeparatesThousands(t *testing.T) {
	f := newShop(t, "")
	for file, total := range map[string]int64{"a,12.500\n": 12500, "a,12.500\nb,3.000\nc,7\n": 15507, "a,3.000\n": 0, "a,12.500\nb,3.00\n": 3} {
		report := must(sheet.ImportPoints(t.Context(), f.Service, strings.NewReader("member,points\n"+file), sheet.Options{DryRun: true}))
		if report.FileTotal != total || report.Stopped != (total < 12500) {
			t.Errorf("%q adds up to %d: %s", file, report.FileTotal, report.Faults())
		}
	}
}

func TestAnOpeningBalanceFromSchema1IsStillKnown(t *testing.T) {
	f := newShop(t, "")
	f.storedBySchema1("import-c0ea215ab347eeb31ab7e3b3f6fb51b5", 50, must(shop.NewAdjustPoints("m", wire.PointsAdjustment{Delta: 50, Reason: "opening balance"})))
	must(f.AdjustPoints(t.Context(), call(), "m", wire.PointsAdjustment{Delta: 7, Reason: "opening balance"}))
	for points, phrase := range map[string]string{"50": "1 member already credited", "57": "opening balance of 50", "0": "opening balance of 50"} {
		report := must(sheet.ImportPoints(t.Context(), f.Service, strings.NewReader("member,points\nm,"+points), sheet.Options{}))
		mentions(t, report.Summary(false)+report.Faults(), phrase)
	}
	if balance := must(f.Points(t.Context(), "m")).Balance; balance != 57 {
		t.Errorf("the balance is %d", balance)
	}
}
