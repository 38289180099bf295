package sheet

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/stockade/stockade/wire"
)

// Most unknown columns are safe to ignore. One that says what is off sale, or holds the counts or sale prices of a
// translated export, is not: the import stops until the user names it, or says that the file has no such column.

// clue tells from a column's header and cells that it may hold a field. The tests get cells that are not blank, as words.
type clue struct {
	field field
	// header, if set, must match the simplified header, and every must hold for all cells.
	header *regexp.Regexp
	every  func(string) bool
	// harmful is a cell that it would be wrong to ignore. The column must have one.
	harmful func(string) bool
}

func anyCell(string) bool { return true }

func oneOf(words ...string) func(string) bool {
	return func(word string) bool { return slices.Contains(words, word) }
}

func matching(pattern string) func(string) bool { return regexp.MustCompile(pattern).MatchString }

var (
	// onSaleHeader matches a column in which yes means on sale, and offSaleHeader one in which it means the opposite.
	onSaleHeader = regexp.MustCompile(`^(is|product|item|sales?|listing|post|catalog)?(status|active|enabled|published|visible|visibility|online|live|listed|forsale|sellable|availability|availableforsale|stockstatus)$` +
		`|^(aktiv|actief|actif|activo|attivo|ativo|statut|estado|stato|veröffentlicht|sichtbar|publié|publicado|статус|상태|状态|狀態|ステータス)$` +
		`|(판매|진열|전시|노출|상품)(상태|여부)|公開|販売状|上架`)
	offSaleHeader = regexp.MustCompile(`^(is)?(hidden|draft|private|archived|disabled|inactive|discontinued|deleted|soldout|outofstock|notforsale|unpublished)$|^hide(product|item|from.*)?$|품절|非公開`)
	// onSaleFlagHeader is looser, for a column of only yes and no, such as "Active (0/1)" or "Enabled in main shop".
	onSaleFlagHeader = regexp.MustCompile(`^(is|product|item)?(active|enabled|published|visible|online|instock|availablefor)` +
		`|^(available|sell|sold|show|display)(on|in)?(online|site|web|store|shop|catalog)` +
		`|^(is)?(canbesold|allowpurchases?|purchasable|orderable|sale?able)$`)
	countHeader = regexp.MustCompile(`^(stock|inventory|available|qty|quantity|onhand)(qty|quantity|count|level|onhand)?$`)

	isCount   = matching(`^-?\d+([.,]0+)?$|^parent$`)
	isWooType = matching(`^(simple|variable|variation|grouped|external)(, ?(downloadable|virtual))*$`)
)

func isOffSale(word string) bool { return statuses[word] != "" && statuses[word] != wire.Active }

func saysOnSale(word string) bool {
	return statusOf(word) == wire.Active || word == "in stock" || word == "instock" || word == "available"
}

// statusClues find a status under any header, or any word under a header that is about being on sale.
func statusClues(f field) []clue {
	return []clue{
		{f, nil, func(word string) bool { return statusOf(word) != "" || saysOnSale(word) }, isOffSale},
		{f, onSaleHeader, anyCell, func(word string) bool { return !saysOnSale(word) }},
		{f, onSaleFlagHeader, oneOf(slices.Concat(yeses, noes)...), oneOf(noes...)},
		{f, offSaleHeader, anyCell, func(word string) bool { return !slices.Contains(noes, word) }},
	}
}

// translatedWooClues rest on WooCommerce translating its headers, and never its cells.
var translatedWooClues = []clue{
	{fieldType, nil, anyCell, matching(`^(variable|variation|grouped|external)\b`)},
	{fieldPublished, nil, oneOf("1", "0", "-1", "2"), oneOf("0", "-1", "2")},
	{fieldVisibility, nil, oneOf("visible", "catalog", "search", "hidden"), oneOf("hidden")},
	{fieldInStock, nil, oneOf("1", "0", "backorder"), anyCell},
	{fieldStock, nil, isCount, anyCell},
	{fieldSalePrice, nil, matching(`^[\d.,]+$`), anyCell},
	{fieldSalePriceStart, nil, matching(`^\d{4}-\d\d-\d\d`), anyCell},
	{fieldSalePriceEnd, nil, matching(`^\d{4}-\d\d-\d\d`), anyCell},
	{fieldParent, nil, anyCell, anyCell},
}

// lacksColumn reports whether the file has no column for the field, and the user has not said that it has none.
func (t *table) lacksColumn(f field) bool {
	_, said := t.opts.Columns[string(f)]
	return !said && !t.has(f)
}

// isSetAside reports whether the column would be a field's, had the user not mapped that field otherwise.
func (t *table) isSetAside(column int) bool {
	for f := range t.opts.Columns {
		if slices.ContainsFunc(t.layout.headers[field(f)], func(name string) bool { return simplify(name) == t.simple[column] }) {
			return true
		}
	}
	return false
}

// clues returns those that are worth following in this file.
func (t *table) clues() (clues []clue) {
	switch {
	case t.layout == shopifyInventory, t.has(fieldExported):
	case t.layout == wooCommerce && isTranslated(t.header):
		clues = slices.DeleteFunc(slices.Clone(translatedWooClues), func(c clue) bool { return !t.wooNeeds(c.field) })
	case t.layout == wooCommerce && t.has(fieldInStock): // without its count, a SKU would be unlimited
		clues = append(statusClues(fieldPublished), clue{fieldStock, countHeader, isCount, anyCell})
	case t.layout == wooCommerce, t.has(fieldStatus):
		clues = statusClues(fieldPublished)
	case t.layout == plainLayout && !t.has(fieldPublished):
		clues = append(statusClues(fieldStatus), clue{fieldRegularPrice, nil, isWooType, anyCell})
	default:
		clues = statusClues(fieldStatus)
	}
	return slices.DeleteFunc(clues, func(c clue) bool { return !t.lacksColumn(c.field) })
}

// suspect is an ignored column that a clue may fit.
type suspect struct {
	*clue
	column   int
	seenHarm bool
}

// suspects returns the ignored columns that fit a clue, in the order of the clues.
func (t *table) suspects(clues []clue) (suspects []suspect) {
	for c := range clues {
		for i := range t.ignored() {
			if t.isSetAside(i) {
				continue
			}
			if clues[c].header == nil || clues[c].header.MatchString(t.simple[i]) {
				suspects = append(suspects, suspect{clue: &clues[c], column: i})
			}
		}
	}
	for rec := range t.body() {
		if len(suspects) == 0 {
			break
		}
		if r := (&row{table: t, cells: rec.cells}); rec.err != nil || rec.Position == t.last && r.isTotal() {
			continue
		}
		kept := suspects[:0]
		for _, s := range suspects {
			if s.column < len(rec.cells) && rec.cells[s.column] != "" {
				cell := word(rec.cells[s.column])
				if !s.every(cell) {
					continue
				}
				s.seenHarm = s.seenHarm || s.harmful(cell)
			}
			kept = append(kept, s)
		}
		suspects = kept
	}
	return slices.DeleteFunc(suspects, func(s suspect) bool { return !s.seenHarm })
}

func (t *table) checkIgnoredColumns() error {
	var fields []field
	candidates := map[field][]string{}
	for _, s := range t.suspects(t.clues()) {
		if candidates[s.field] == nil {
			fields = append(fields, s.field)
		}
		if name := printable(t.names[s.column]); !slices.Contains(candidates[s.field], name) {
			candidates[s.field] = append(candidates[s.field], name)
		}
	}
	if len(fields) == 0 {
		return nil
	}
	var lines strings.Builder
	for _, f := range fields {
		if f == fieldRegularPrice {
			fmt.Fprintf(&lines, "\n  %s, in place of price: the column %.80q suggests a WooCommerce export", f, candidates[f][0])
		} else {
			fmt.Fprintf(&lines, "\n  %s: perhaps %.80q", f, candidates[f][:min(len(candidates[f]), 5)])
		}
	}
	return fmt.Errorf("the file has columns that Stockade does not know, and ignoring them could sell what is off sale, or at the wrong price. These fields are still to be mapped:%s\n"+
		"Name each with --column FIELD=HEADER, or say that the file has no such column, as in --column %s=", lines.String(), fields[0])
}
