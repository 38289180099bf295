package shop

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/stockade/stockade/wire"
)

// What these functions return is stored. To change one takes a migration, and Fold must never change.

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// Fold returns text without its letter case. A coupon's key is its folded code.
func Fold(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	return norm.NFC.String(cases.Fold().String(norm.NFD.String(text)))
}

// localCase finishes what Fold leaves to each language: Turkish pairs I with ı and İ with i, and Greek
// capitals drop their accent.
var localCase = strings.NewReplacer(
	"i\u0307", "i", "ı", "i",
	"ά", "α", "έ", "ε", "ή", "η", "ί", "ι", "ό", "ο", "ύ", "υ", "ώ", "ω", "ΐ", "ϊ", "ΰ", "ϋ",
)

// localLetters are those that localCase gives.
const localLetters = "iαεηιουωϊϋ"

// SharedKey returns what the keys of a code have in common, in whichever language its letter case was
// changed. It is empty for a code that has one key only.
func SharedKey(key string) string {
	if !isASCII(key) {
		key = localCase.Replace(key)
	}
	if !strings.ContainsAny(key, localLetters) {
		return ""
	}
	return key
}

// accentsOptional are the scripts whose marks people leave out when they search. In others, such as
// kana, Thai and Cyrillic, a mark makes another letter.
var accentsOptional = []*unicode.RangeTable{unicode.Latin, unicode.Greek, unicode.Arabic, unicode.Hebrew}

// plainLetters covers what Unicode does not take apart into a letter and a mark, and the Russian ё.
var plainLetters = strings.NewReplacer(
	"ı", "i", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "ŧ", "t", "æ", "ae", "œ", "oe", "þ", "th", "ё", "е", "’", "'", "‘", "'",
)

// SearchForm returns text as a search compares it: without letter case, accents or width.
func SearchForm(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	var letter rune
	bare := strings.Map(func(r rune) rune {
		if !unicode.Is(unicode.Mn, r) {
			letter = r
		} else if unicode.In(letter, accentsOptional...) {
			return -1
		}
		return r
	}, cases.Fold().String(norm.NFKD.String(text)))
	// Composed again, 가 is no part of 각, nor カ of ガ.
	return plainLetters.Replace(norm.NFC.String(bare))
}

// SearchText returns what a search looks in. The line break keeps a match inside the id or the name.
func SearchText(id, name string) string { return SearchForm(id + "\n" + name) }

// CleanReference returns a reference as it is compared: trimmed and NFC-normalised. One that would
// then be empty, or too long to store, stays as it is.
func CleanReference(reference string) string {
	clean := norm.NFC.String(strings.TrimSpace(reference))
	if clean == "" || len(clean) > wire.MaxReferenceChars*utf8.UTFMax {
		return reference
	}
	return clean
}
