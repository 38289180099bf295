package sheet_test

import (
	"io"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"github.com/stockade/stockade/internal/money"
	"github.com/stockade/stockade/internal/sheet"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "sku,name,price,stock\nA,Café,5.60,3\nB,\"12\"\" ruler\",1355.90,1200\n"
	f := newShop(t, "EUR")
	f.catalog(clean, sheet.Options{})
	f.has("A|Café|560|3", `B|12" ruler|135590|1200`)

	for name, file := range map[string]string{
		"mark, CRLF, quoted header": "\ufeff\"sku\"" + strings.ReplaceAll(clean[3:], "\n", "\r\n"),
		"UTF-16 with tabs":          must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))),
		"old Mac line ends":         strings.ReplaceAll(clean, "\n", "\r"),
		"the same, breaks in cells": "sku,name,price,stock,notes\rA,Café,5.60,3,\"a\nb\nc\nd\"\rB,12\" ruler,1355.90,1200,\r",
		"semicolons, commas":        "sep=;\nsku;name;price;stock\nA;Café;5,60;3\nB;12\" ruler;1.355,90;1.200\n",
		"bars, signs, decimals":     "sku|name|Price (EUR)|Qty\nA|Café|€5.6|3.0\nB|12\" ruler|1,355.90 EUR|1,200",
		"case and spaces":           " SKU , Name ,PRICE, Stock\n A , \"Café\" , 5.60 ,\u00a03\nB, \"12\"\" ruler\" ,1355.90,1200\n",
		"title, gaps, totals":       "Price list, by SKU\n\n,,,\n,sku,name,price,stock\n\n,A,Café,5.60,3\n,,,,\n,B,12\" ruler,1355.90,1200\n,Total,,,1203\n",
		"trailing separators":       "sku,name,price,stock\nA,Café,5.60,3,\nB,12\" ruler,1355.90,1200,\n",
		"decomposed accents":        strings.ReplaceAll(clean, "é", "e\u0301"),
		"a column named handle":     "sku,handle,name,price,stock\nA,a,Café,5.60,3\nB,b,12\" ruler,1355.90,1200\n",
		"two files joined":          clean + clean,
		"other order, more columns": "stock,notes,price,sku,name\n3,\"a\nb\",5.60,A,Café\n1200,,1355.90,B,12\" ruler\n",
	} {
		// Against the clean file's shop, any misreading is a change.
		report, err := f.tryCatalog(file, sheet.Options{DryRun: true})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if report.Faults() != "" || report.Counts != (sheet.Counts{Unchanged: 2}) {
			t.Errorf("%s:\n%s%s", name, report.Summary(true), report.Faults())
		}
	}
}

func TestBadFilesAreNamedAndChangeNothing(t *testing.T) {
	f := newShop(t, "EUR")
	for file, phrases := range map[string][]string{
		"":                       {"no rows"},
		"sku,price\n":            {"no rows"},
		"Artikel,Preis\nA,1\n":   {"--column", "Artikel | Preis"},
		"sku,prcie\nA,1\n":       {"prcie", "--column"},
		"sku,stock,qty\nA,1,2\n": {"columns 2", "and 3", "stock"},
		"sku,price,stock\nok,1,1\nA,1,\"2,3\"\nB,x,1\n,1,1\nC,-1,1\nD,,1\n": {
			"5 bad rows", `row 3: stock "2,3" is not a whole number`, `row 4: price "x"`, "row 5: it has no SKU", "row 6", "row 7", "has no price", "--skip-bad-rows",
		},
		"sku,price\n8.9012E+12,1\n":                                                        {"row 2", "damaged by a spreadsheet"},
		"sku,price\nA,1.234\n":                                                             {"row 2", "--decimal"},
		"sku,price\nA,5.999\nB,1.5\n":                                                      {"row 2", "decimal places"},
		"sku;price;stock\nA;5,60;1,000\n":                                                  {"row 2", "--decimal"},
		"sku,name,price,stock\nA,5.60,3\nB,Cap,1\n":                                        {"1 bad row", "row 2", "too few cells"},
		"sku,name,price,stock\nA,Tee,3\nB,Cap,1,1\n":                                       {"row 2", "too few cells, 3 of 4"},
		"sku,price,stock,notes\nA,3,7\nB,3,7\nC,1,1,\n":                                    {"2 bad rows", "too few cells"},
		"Handle,Title,Variant Inventory Qty,Variant Price,Variant Grams\ncap,Cap,19,200\n": {"row 2", "too few cells"},
		"sku,price\nA,$5\n":                                                                {"shop's currency"},
		"sku,price,currency\nA,5,USD\n":                                                    {"shop's currency"},
		"sku,price,stock\nA,5,60,3\n":                                                      {"row 2", "more cells"},
		"sku,price,stock\nA,5,60,\nB,1,1\n":                                                {"row 2", "more cells"},
		"sku,price\nA,1\nB,1\nA,2\n":                                                       {"row 2: the SKU \"A\" is also on row 4", "row 4: the SKU \"A\" is also on row 2"},
		"sku,price,notes\nA,1,\"open\nB,2,\nC,3,\"x\"\n":                                   {"row 2", "quote"},
		"sku,notes,price\nA,\"two\nlines\",1\nB,,x\n":                                      {"row 3 (line 4)"},
		"sku,price,sale_starts_at\nA,1,2030-01-31\n":                                       {"offset"},
		"sku,price,limit_per_member\nA,1,0\n":                                              {"row 2: limit_per_member must be at least 1"},
		"sku,price\n" + strings.Repeat("x", 129) + ",1":                                    {"128 characters"},
		"sku,name,price\nA,a\x00b,1\n":                                                     {"row 2", "NUL"},
		"PK\x03\x04\x14\x00\x9c":                                                           {"save the file as CSV"},
	} {
		f.refuses(file, sheet.Options{}, phrases...)
	}
	newShop(t, "").refuses("sku,price\nA,12\n", sheet.Options{}, "--currency")
}

func TestRowsThatEndEarlyByHabitAreReadAndReported(t *testing.T) {
	f := newShop(t, "EUR")
	report := f.catalog("sku,price,stock,status\nA,1,2\nB,3\nC,5,6,paused\n", sheet.Options{})
	f.has("A||100|2", "B||300|0", "C||500|6|paused")
	mentions(t, report.Summary(false), "on 2 rows: a row that ends early")
}

func TestBadRowsAreSkippedOnRequest(t *testing.T) {
	f := newShop(t, "EUR")
	report := must(f.tryCatalog("sku,price\nA,1\nB,1\nA,2\nC,x\n", sheet.Options{SkipBadRows: true}))
	mentions(t, report.Summary(false), "1 SKU created", "3 bad rows skipped")
	f.has("B||100|0")
}

func TestNumericSKUsAndOddCounts(t *testing.T) {
	f := newShop(t, "KRW")
	report := f.catalog("sku,price,stock\n17,\"12,000\",1\n0017,1,-3\n'0018,1,'-3\n\"=\"\"0019\"\"\",1,\n'Tis,1,2\n", sheet.Options{})
	f.has("'Tis||1|2", "0017||1|0", "0018||1|0", "0019||1|0", "17||12000|1")
	mentions(t, report.Summary(false), "on 2 rows: stock below zero", `row 4: "0018" had -3`)

	for _, blank := range []string{"", "parent", "Not stocked"} {
		f.catalog("sku,stock,price\n17,"+blank+",\n", sheet.Options{Stock: sheet.SetStock})
	}
	f.catalog("Nr;Preis\n0017;9.000\n", sheet.Options{DecimalMark: money.Comma, Columns: map[string]string{"sku": "nr", "price": "Preis"}})
	f.has("'Tis||1|2", "0017||9000|0", "0018||1|0", "0019||1|0", "17||12000|1")
}

func TestLegacyEncodingMustBeNamed(t *testing.T) {
	f, file := newShop(t, "KRW"), must(korean.EUCKR.NewEncoder().String("sku,name,price\nA,똠방각하 티셔츠,9000\n"))
	f.refuses(file, sheet.Options{}, "line 2", "--encoding")
	f.refuses(file, sheet.Options{Encoding: "klingon"}, "--encoding klingon")
	f.catalog(file, sheet.Options{Encoding: "CP949"})
	f.has("A|똠방각하 티셔츠|9000|0")
}

func TestALastRowWithItsOwnSKUIsNoTotal(t *testing.T) {
	f := newShop(t, "EUR")
	f.catalog("name,sku,price\nTee,A,1\nTotal,B,5\n", sheet.Options{})
	f.has("A|Tee|100|0", "B|Total|500|0")
}

func TestTotalsAndBrokenQuotesExcuseNoShortRow(t *testing.T) {
	f := newShop(t, "EUR")
	for _, last := range []string{"Total,17\n", "C,\"1,1\n"} {
		f.refuses("sku,price,stock\nA,5,10\nB,7\n"+last, sheet.Options{}, "row 3: it has too few cells")
	}
}

func TestTrailingSeparatorsHideNoMissingCell(t *testing.T) {
	for _, header := range []string{"sku,price,stock\n", "sku,price,stock,\n"} {
		f := newShop(t, "EUR")
		f.refuses(header+"A,5,10,\nB,7,\n", sheet.Options{}, "row 3: it has too few cells, 3 of 4")
		must(f.tryCatalog(header+"A,5,10,\nB,7,\nC,1,,\n", sheet.Options{SkipBadRows: true}))
		f.has("A||500|10", "C||100|0")
	}
	f := newShop(t, "EUR")
	f.catalog("sku,price,stock,\nA,5,10,\nB,7,3\n", sheet.Options{})
	f.catalog("sku,price,stock,\nC,5,10\nD,7,\n", sheet.Options{})
	f.catalog("sku,price,stock\nE,5,10,\nTotal,5,10\n", sheet.Options{})
	f.catalog("sku,price,stock,\nF,5,\n", sheet.Options{})
	f.has("A||500|10", "B||700|3", "C||500|10", "D||700|0", "E||500|10", "F||500|0")
	f.refuses("sku,price,stock\nG,5,\nH,7,50,\n", sheet.Options{}, "2 bad rows")
}

func TestABadByteIsFoundUnderAnyLineEnd(t *testing.T) {
	f := newShop(t, "EUR")
	for _, end := range []string{"\n", "\r\n", "\r"} {
		f.refuses("sku,price"+end+"A,1"+end+"\xe9t\xe9,1"+end, sheet.Options{}, "line 3 is not UTF-8")
	}
}

func TestLineEndsCostOneCopyAtMost(t *testing.T) {
	allocated := func(do func()) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		do()
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	f, file := newShop(t, "EUR"), strings.Repeat("no header\r\nin here\r", 400_000)
	reading := allocated(func() { must(io.ReadAll(strings.NewReader(file))) })
	opening := allocated(func() { f.refuses(file, sheet.Options{}, "no row names") })
	if copies := (float64(opening) - float64(reading)) / float64(len(file)); copies > 1.5 {
		t.Errorf("the file was copied %.1f times", copies)
	}
}
