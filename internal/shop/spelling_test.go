package shop_test

import (
	"strings"
	"testing"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/stockade/stockade/internal/shop"
)

func TestSearchForm(t *testing.T) {
	finds := func(typed, name string) bool { return strings.Contains(shop.SearchForm(name), shop.SearchForm(typed)) }
	for typed, name := range map[string]string{
		"creme": "Crème brûlée", "CRÈME": "creme", "brûlée": "bru\u0302le\u0301e", "ipek sal": "İPEK ŞAL", "kırmızı": "KIRMIZI", "KIRMIZI": "kırmızı",
		"smorrebrod": "SMØRREBRØD", "grosse": "GRÖẞE", "straße": "Strasse", "lodz": "Łódź", "dong": "Đồng", "oeuf": "Œuf", "l'eau": "L’eau",
		"usb3": "ＵＳＢ３", "ＴＥＥ": "tee", "καφες": "ΚΑΦΈΣ", "елка": "Ёлка", "كتاب": "كِتَاب",
		"머그": "머그컵", "한": "\u1112\u1161\u11ab", "ㅋㅋ": "ㅋㅋㅋ", "バッグ": "ﾊﾞｯｸﾞ", "が": "か\u3099", "東京": "東京タワー",
	} {
		if !finds(typed, name) {
			t.Errorf("%q does not find %q", typed, name)
		}
	}
	for typed, name := range map[string]string{
		"가": "각", "사과": "사관", "ㄱ": "가", "ハン": "パン", "バン": "パン", "か": "が", "ｶ": "ｶﾞ", "ツ": "ッ", "мои": "мой", "ข้าว": "ขาว", "कुल": "कल",
	} {
		if finds(typed, name) {
			t.Errorf("%q finds %q", typed, name)
		}
	}
}

func TestACodeSharesItsKeyInEveryLanguagesCase(t *testing.T) {
	for _, code := range []string{"KIŞ20", "İNDİRİM", "ılık", "spring", "καλοκαίρι", "Μαΐου"} {
		want := shop.SharedKey(shop.Fold(code))
		for _, tag := range []language.Tag{language.English, language.Turkish, language.Greek} {
			for _, typed := range []string{cases.Upper(tag).String(code), cases.Lower(tag).String(code)} {
				if got := shop.SharedKey(shop.Fold(typed)); got != want || got == "" {
					t.Errorf("%q has the shared key %q, and %q has %q", code, want, typed, got)
				}
			}
		}
	}
}

func TestACleanReferenceFitsItsColumn(t *testing.T) {
	grows := strings.Repeat("\U0001D160", 255) // NFC makes three characters of each
	if got := shop.CleanReference(grows); got != grows {
		t.Errorf("the clean form has %d bytes", len(got))
	}
}
