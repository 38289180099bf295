// Package sheet imports and exports CSV files as people really save them.
package sheet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileBytes bounds an import, which is checked whole before anything is written.
const MaxFileBytes = 1 << 30

// ErrTooLarge is for a file past MaxFileBytes.
var ErrTooLarge = errors.New("the file is over the limit of 1 GiB: split it")

// codePages gives the WHATWG names of the encodings that Windows users know by number.
var codePages = map[string]string{"cp949": "euc-kr", "cp932": "shift_jis", "cp936": "gbk", "cp950": "big5", "cp874": "windows-874"}

// readText returns a file as UTF-8: from what its byte order mark says, or else the named encoding.
func readText(file io.Reader, encodingName string) ([]byte, error) {
	name := strings.ToLower(cmp.Or(encodingName, "utf-8"))
	named, err := htmlindex.Get(cmp.Or(codePages[name], name))
	if err != nil {
		return nil, fmt.Errorf("--encoding %s is not one that Stockade knows; try utf-8, utf-16le, cp1252, cp949 or shift_jis", encodingName)
	}
	if named == unicode.UTF8 {
		named = encoding.Nop // its decoder would hide bad bytes from the validator
	}
	limited := &io.LimitedReader{R: file, N: MaxFileBytes + 1}
	text, err := io.ReadAll(transform.NewReader(limited, transform.Chain(unicode.BOMOverride(named.NewDecoder()), encoding.UTF8Validator)))
	if limited.N == 0 {
		return nil, ErrTooLarge
	}
	text = unifyLineEnds(text)
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		line := 1 + bytes.Count(text, []byte("\n"))
		return nil, fmt.Errorf("line %d is not UTF-8 text: save the file as CSV in UTF-8, or name its encoding, such as --encoding cp1252 or --encoding cp949", line)
	}
	return text, err
}

// unifyLineEnds is for the bare CR of Excel's "CSV (Macintosh)", which encoding/csv does not know.
func unifyLineEnds(text []byte) []byte {
	if bytes.Contains(text, []byte("\r\n")) { // ReplaceAll copies even without a match
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	for i, b := range text {
		if b == '\r' {
			text[i] = '\n'
		}
	}
	return text
}
