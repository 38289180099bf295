package ops

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

const (
	// importActor stands in the ledgers where an API key's id would.
	importActor = "import"
	// busyTries bounds how often a row that met a busy database is sent again.
	busyTries = 10
	// searchedPages bounds a search of one history for what an import wrote.
	searchedPages = 100

	openingBalance = "opening balance"
)

// ImportRow is one row of a file, validated and ready to preview or apply.
type ImportRow struct {
	command     shop.Command
	key         string
	fingerprint int64
}

// Imported is what a row did, or would do.
type Imported struct {
	Created, Changed bool
	// Revision and Short are the SKU's afterwards, and Units is how far its free units moved.
	Revision, Short, Units int64
	// Count is the outcome, if the row was a count.
	Count wire.CountStatus
	// Repeated says that the row's key had been used, so it did nothing.
	Repeated bool
	// Err is a refusal if nothing changed. Any other error leaves the outcome unknown.
	Err error
}

// ImportKey returns the idempotency key that the parts lead to. Keys never expire, so it must stay the same in every release.
func ImportKey(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return "import-" + hex.EncodeToString(sum[:16])
}

// SKURow returns a row that sets a SKU's terms and stock. It is applied once under its key, if it has one.
func SKURow(sku shop.ImportedSKU, key string) (ImportRow, error) {
	command, err := shop.NewImportSKU(sku)
	return ImportRow{command: command, key: key}, err
}

// ProductNameRow returns a row that renames a product.
func ProductNameRow(id, name string) (ImportRow, error) {
	command, err := shop.NewEditProduct(id, shop.Edit{}, wire.ProductFields{Name: wire.Set(name)})
	return ImportRow{command: command}, err
}

// OpeningBalanceRow returns a row whose key is of the member alone, so that no file can open a balance twice.
func OpeningBalanceRow(member string, points int64) (ImportRow, error) {
	body := wire.PointsAdjustment{Delta: points, Reason: openingBalance}
	command, err := shop.NewAdjustPoints(member, body)
	if err != nil {
		return ImportRow{}, err
	}
	fingerprint, err := Fingerprint(openingBalance, member, body)
	return ImportRow{command: command, key: ImportKey(openingBalance, member), fingerprint: fingerprint}, err
}

// Preview is the shop as it stands, for an import to check its rows against.
type Preview struct {
	shop.View
	env shop.Env
}

// Preview loads the rows that needs looks at, without locking them, and calls look once.
func (s *Service) Preview(ctx context.Context, needs, look func(Preview)) error {
	return s.engine.Peek(ctx, func(v shop.View) { needs(Preview{View: v}) }, func(v shop.View, env shop.Env) { look(Preview{v, env}) })
}

// Try has the rules judge a row, and changes nothing.
func (p Preview) Try(row ImportRow) Imported {
	changes, refusal := row.command.Decide(p.View, p.env)
	if refusal != nil {
		return Imported{Err: refusal}
	}
	return imported(changes)
}

// Opened reports whether the member has had an opening balance, and whether it was of that many points.
func (p Preview) Opened(member string, points int64) (opened, same bool) {
	used := p.UsedKey(ImportKey(openingBalance, member))
	if used == nil {
		return false, false
	}
	row, err := OpeningBalanceRow(member, points)
	// The keys that schema 1 stored have the amount itself for a fingerprint.
	return true, err == nil && (used.Fingerprint == row.fingerprint || used.Fingerprint == points)
}

func imported(changes *shop.Changes) Imported {
	result := Imported{Created: changes.Created, Changed: len(changes.Rows) > 0}
	if sku := shop.ResultOf[*shop.SKU](changes); sku != nil {
		result.Revision = sku.Revision
	}
	for movement := range shop.RowsOf[*shop.Movement](changes) {
		result.Units += movement.Available - movement.Short
	}
	for sku := range shop.RowsOf[*shop.SKU](changes) {
		result.Short = sku.Short
	}
	result.Count, _ = shop.CountOutcome(changes)
	return result
}

// Import applies each row by itself, and returns their results in order.
func (s *Service) Import(ctx context.Context, rows []ImportRow) []Imported {
	results, pending := make([]Imported, len(rows)), make([]int, len(rows))
	for i := range pending {
		pending[i] = i
	}
	for try := 0; try < busyTries && len(pending) > 0; try++ {
		requests := make([]engine.Request, len(pending))
		for j, i := range pending {
			requests[j] = engine.Request{Command: rows[i].command, Key: rows[i].key, Fingerprint: rows[i].fingerprint, Actor: importActor}
		}
		var busy []int
		for j, result := range s.engine.DoAll(ctx, requests) {
			i := pending[j]
			if results[i] = (Imported{Repeated: result.Repeat != nil, Err: result.Err}); result.Changes != nil {
				results[i] = imported(result.Changes)
			}
			if refusal, refused := errors.AsType[*shop.Refusal](result.Err); refused && refusal.Code == wire.Busy && ctx.Err() == nil {
				busy = append(busy, i)
			}
		}
		pending = busy
	}
	return results
}

// ImportedMovement returns the newest movement that an import made on the SKU and that matches, or nil if none is among the recent ones.
func (s *Service) ImportedMovement(ctx context.Context, sku string, matches func(wire.Movement) bool) (*wire.Movement, error) {
	return newest(ctx, s.Movements, sku, func(m wire.Movement) bool { return m.APIKey == importActor && matches(m) })
}

// OpeningBalance returns the ledger entry that opened the member's balance, or nil if it is not among the recent ones.
func (s *Service) OpeningBalance(ctx context.Context, member string) (*wire.PointEntry, error) {
	return newest(ctx, s.PointEntries, member, func(e wire.PointEntry) bool { return e.APIKey == importActor && e.Reason == openingBalance })
}

func newest[T any](ctx context.Context, list func(context.Context, string, query.Period, query.Paging) (wire.Page[T], error), owner string, matches func(T) bool) (*T, error) {
	paging := query.Paging{Limit: wire.MaxPageSize}
	for range searchedPages {
		page, err := list(ctx, owner, query.Period{}, paging)
		for _, item := range page.Items {
			if matches(item) {
				return &item, nil
			}
		}
		if err != nil || page.NextCursor == nil {
			return nil, err
		}
		paging.Cursor = *page.NextCursor
	}
	return nil, nil
}

// Currency returns the code of the shop's currency, or "" if it has none yet.
func (s *Service) Currency(ctx context.Context) (code string, err error) {
	err = s.db.Read(ctx, func(q db.Querier) (err error) {
		code, err = store.Currency(q)
		return err
	})
	return code, err
}

// SetCurrency gives the shop its currency, which can be done once.
func (s *Service) SetCurrency(ctx context.Context, code string) error {
	return store.SetCurrency(ctx, s.db, code)
}
