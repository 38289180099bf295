package sheet

import (
	"encoding/base64"
	"encoding/binary"
	"hash/fnv"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// baseline is the exported_as cell of Stockade's own export. It has a hash of each term as it was
// exported, so an import can tell which cells were edited, and whether the shop has changed them since.
type baseline struct {
	// Version makes a later export's baseline differ once the SKU has moved.
	Version int64
	Hashes  [len(terms)]uint32
	// Shelves is the hash of stock_by_location.
	Shelves uint32
}

// term is a cell that a baseline covers.
type term struct {
	field field
	// text spells the value one way, so a spreadsheet that saves 12.50 as 12.5 edits nothing.
	text func(*wire.SKUFields) string
	// copy sends the value in another edit. A blank cell is sent as null.
	copy func(to, from *wire.SKUFields)
}

func termOf[T any](f field, value func(*wire.SKUFields) *wire.Optional[T], text func(T) string) term {
	return term{
		field: f,
		text: func(fields *wire.SKUFields) string {
			if v := value(fields); v.HasValue() {
				return text(v.Value)
			}
			return ""
		},
		copy: func(to, from *wire.SKUFields) {
			if *value(to) = *value(from); !value(to).Sent {
				*value(to) = wire.Null[T]()
			}
		},
	}
}

func oneLine[T ~string](text T) string {
	return strings.Join(strings.Fields(norm.NFC.String(string(text))), " ")
}

func integer(n int64) string     { return strconv.FormatInt(n, 10) }
func instant(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

func blankIfZero(n int64) string {
	if n == 0 {
		return ""
	}
	return integer(n)
}

var terms = [...]term{
	termOf(fieldName, func(f *wire.SKUFields) *wire.Optional[string] { return &f.Name }, oneLine),
	termOf(fieldProduct, func(f *wire.SKUFields) *wire.Optional[string] { return &f.Product }, oneLine),
	termOf(fieldPrice, func(f *wire.SKUFields) *wire.Optional[int64] { return &f.Price }, integer),
	termOf(fieldStatus, func(f *wire.SKUFields) *wire.Optional[wire.Status] { return &f.Status }, oneLine),
	termOf(fieldUnlimited, func(f *wire.SKUFields) *wire.Optional[bool] { return &f.Unlimited }, strconv.FormatBool),
	termOf(fieldDiscountable, func(f *wire.SKUFields) *wire.Optional[bool] { return &f.Discountable }, strconv.FormatBool),
	termOf(fieldSaleStartsAt, func(f *wire.SKUFields) *wire.Optional[time.Time] { return &f.SaleStartsAt }, instant),
	termOf(fieldSaleEndsAt, func(f *wire.SKUFields) *wire.Optional[time.Time] { return &f.SaleEndsAt }, instant),
	termOf(fieldLimitPerMember, func(f *wire.SKUFields) *wire.Optional[int64] { return &f.LimitPerMember }, integer),
	termOf(fieldLimitSince, func(f *wire.SKUFields) *wire.Optional[time.Time] { return &f.LimitSince }, instant),
	termOf(fieldBackorderLimit, func(f *wire.SKUFields) *wire.Optional[int64] { return &f.BackorderLimit }, blankIfZero),
	termOf(fieldComponents, func(f *wire.SKUFields) *wire.Optional[[]wire.Component] { return &f.Components }, componentsText),
}

func (t term) hash(fields *wire.SKUFields) uint32 { return hashOf(t.text(fields)) }

func hashOf(text string) uint32 {
	hash := fnv.New32a()
	hash.Write([]byte(text))
	return hash.Sum32()
}

func fromPointer[T any](value *T) wire.Optional[T] {
	if value == nil {
		return wire.Optional[T]{}
	}
	return wire.Set(*value)
}

// fieldsOf returns a SKU's terms as the edit that would set them.
func fieldsOf(sku *shop.SKU) *wire.SKUFields {
	r := sku.Resource()
	return &wire.SKUFields{
		Name: wire.Set(r.Name), Product: wire.Set(r.Product), Price: wire.Set(r.Price), Status: wire.Set(r.Status),
		Unlimited: wire.Set(r.Unlimited), Discountable: wire.Set(r.Discountable),
		SaleStartsAt: fromPointer(r.SaleStartsAt), SaleEndsAt: fromPointer(r.SaleEndsAt),
		LimitPerMember: fromPointer(r.LimitPerMember), LimitSince: fromPointer(r.LimitSince),
		BackorderLimit: wire.Set(r.BackorderLimit), Components: wire.Set(r.Components),
	}
}

// baselinePrefix keeps a spreadsheet from taking a baseline for a number or a formula.
const baselinePrefix = "s"

// firstBaselineBytes is the size of a baseline from schema 1: a version and ten hashes. The later cells were blank.
const firstBaselineBytes = 8 + 10*4

func baselineOf(sku *shop.SKU) string {
	s, fields := baseline{Version: sku.Version, Shelves: hashOf(shelvesText(shelvesOf(sku)))}, fieldsOf(sku)
	for i, t := range terms {
		s.Hashes[i] = t.hash(fields)
	}
	raw, _ := binary.Append(nil, binary.BigEndian, &s) // its size is fixed
	return baselinePrefix + base64.RawURLEncoding.EncodeToString(raw)
}

func (r *row) baseline() (s baseline) {
	if text := r.cell(fieldExported); text != "" {
		raw, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(text, baselinePrefix))
		if len(raw) == firstBaselineBytes {
			for len(raw) < binary.Size(s) {
				raw = binary.BigEndian.AppendUint32(raw, hashOf(""))
			}
		}
		if err == nil {
			_, err = binary.Decode(raw, binary.BigEndian, &s)
		}
		if err != nil {
			r.fail(fieldExported, "is not as it was exported. Clear it to import the row as it stands")
		}
	}
	return s
}

// edits returns the cells that were edited since the export, and the first of them that the shop has
// meanwhile changed to something else. A column that was removed changes nothing.
func (s baseline) edits(h *header, cells *wire.SKUFields, sku *shop.SKU) (edited wire.SKUFields, clash field) {
	live := fieldsOf(sku)
	for i, t := range terms {
		present := h.has(t.field) || t.field == fieldPrice && h.has(fieldPriceMinor)
		if inFile := t.hash(cells); present && inFile != s.Hashes[i] {
			if now := t.hash(live); now != s.Hashes[i] && now != inFile && clash == "" {
				clash = t.field
			}
			t.copy(&edited, cells)
		}
	}
	return edited, clash
}
