// Package query answers gets and lists. It takes no locks, and pages by keyset.
package query

import (
	"context"
	"encoding/base64"
	"math"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/budget"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

const (
	// pageBytes ends a page of very large rows early.
	pageBytes = 2 << 20
	// copies is how many times its stored size a row takes, on its way to an answer.
	copies = 6
)

// Reader reads one database.
type Reader struct{ db *db.DB }

// NewReader returns a reader of the database.
func NewReader(database *db.DB) *Reader { return &Reader{database} }

// Paging says which page of a list is wanted.
type Paging struct {
	// Limit is wire.DefaultPageSize if it is 0.
	Limit  int
	Cursor string
}

// Period is from From up to, and not including, To. Zero is open.
type Period struct{ From, To shop.Time }

// position is the last item of a page, in whichever fields its list sorts by.
type position struct {
	// List keeps one list's cursor from being taken for another's.
	List   string `json:"l"`
	Number int64  `json:"n,omitzero"`
	Index  int64  `json:"i,omitzero"`
	Text   string `json:"t,omitzero"`
}

var errCursor = wire.Invalidf("cursor", "is not one that this list returned")

// start returns the page's size, and the position that it follows; nil for the first page.
func (p Paging) start(list string) (limit int, after *position, err error) {
	switch {
	case p.Limit < 0 || p.Limit > wire.MaxPageSize:
		return 0, nil, wire.Invalidf("limit", "must be from 1 to %d", wire.MaxPageSize)
	case p.Limit == 0:
		p.Limit = wire.DefaultPageSize
	}
	if p.Cursor == "" {
		return p.Limit, nil, nil
	}
	text, err := base64.RawURLEncoding.DecodeString(p.Cursor)
	if err != nil || json.Unmarshal(text, &after) != nil || after == nil || after.List != list || after.Index < 0 || strings.ContainsRune(after.Text, 0) {
		return 0, nil, errCursor
	}
	return p.Limit, after, nil
}

func (p position) cursor() *string {
	text, _ := json.Marshal(p) // stored text is valid UTF-8
	return new(base64.RawURLEncoding.EncodeToString(text))
}

// filter builds a WHERE clause.
type filter struct {
	conditions []string
	args       []any
}

func (f *filter) add(condition string, args ...any) {
	f.conditions, f.args = append(f.conditions, condition), append(f.args, args...)
}

func (f *filter) equal(column, value string) {
	if value != "" {
		f.add(column+" = ?", value)
	}
}

func (f *filter) among(column string, values []string) {
	f.add(column + " in (" + db.Marks(len(values)) + ")")
	for _, value := range values {
		f.args = append(f.args, value)
	}
}

var likeEscaper = strings.NewReplacer("!", "!!", "%", "!%", "_", "!_")

// containing finds every word in the id and name. It splits first, because one character's search form may be several words.
func (f *filter) containing(search string) {
	for word := range strings.FieldsSeq(search) {
		f.add("search_text like ? escape '!'", "%"+likeEscaper.Replace(shop.SearchForm(word))+"%")
	}
}

func (f *filter) String() string {
	if len(f.conditions) == 0 {
		return ""
	}
	return " where " + strings.Join(f.conditions, " and ")
}

// source is a table as a list.
type source[R, T any] struct {
	name      string
	selectAll string
	columns   db.Columns[R]
	resource  func(*R) T
}

func (s source[R, T]) decode(ctx context.Context, from db.Row) (*R, error) {
	if err := budget.Charge(ctx, copies*int64(s.columns.TextBytes(from))); err != nil {
		return nil, err
	}
	return s.columns.Decode(from)
}

// get returns the row with the key, or refuses with not_found.
func (s source[R, T]) get(ctx context.Context, r *Reader, column string, key any, shown string) (item T, err error) {
	var row *R
	// It waits for room by itself, because the repeat of a write comes here too.
	err = budget.Retry(ctx, func() error {
		return r.db.Read(ctx, func(q db.Querier) error {
			return q.Each(func(from db.Row) (err error) {
				row, err = s.decode(ctx, from)
				return err
			}, s.selectAll+" where "+column+" = ?", key)
		})
	})
	switch {
	case err != nil:
		return item, err
	case row == nil:
		return item, shop.NotFound(s.name, shown)
	}
	return s.resource(row), nil
}

// page reads up to limit rows, and one more to learn whether there is a next page.
func (s source[R, T]) page(ctx context.Context, q db.Querier, f *filter, orderBy string, limit int, positionOf func(*R) position) (wire.Page[T], error) {
	page := wire.Page[T]{Items: []T{}}
	var last *R
	room := pageBytes
	err := q.Each(func(from db.Row) (err error) {
		if len(page.Items) == limit || room < 0 {
			page.NextCursor = positionOf(last).cursor()
			return db.ErrStop
		}
		room -= s.columns.TextBytes(from)
		if last, err = s.decode(ctx, from); err == nil {
			page.Items = append(page.Items, s.resource(last))
		}
		return err
	}, s.selectAll+f.String()+" order by "+orderBy+" limit ?", append(f.args, limit+1)...)
	return page, err
}

// byKey lists rows by a text key, ascending.
func (s source[R, T]) byKey(ctx context.Context, r *Reader, f *filter, p Paging, column string, keyOf func(*R) string) (page wire.Page[T], err error) {
	limit, after, err := p.start(s.name)
	if err != nil {
		return page, err
	}
	if after != nil {
		f.add(column+" > ?", after.Text)
	}
	err = r.db.Read(ctx, func(q db.Querier) (err error) {
		page, err = s.page(ctx, q, f, column, limit, func(row *R) position { return position{List: s.name, Text: keyOf(row)} })
		return err
	})
	return page, err
}

// newestFirst lists rows by their id, which holds their creation time.
func (s source[R, T]) newestFirst(ctx context.Context, r *Reader, f *filter, p Paging, period Period, idOf func(*R) shop.ID) (page wire.Page[T], err error) {
	limit, after, err := p.start(s.name)
	if err != nil {
		return page, err
	}
	// One upper bound, so that every planner seeks to the tighter of the two.
	before := int64(math.MaxInt64)
	if period.To != 0 {
		before = int64(shop.FirstID(period.To))
	}
	if after != nil {
		before = min(before, after.Number)
	}
	if before != math.MaxInt64 {
		f.add("id < ?", before)
	}
	if period.From != 0 {
		f.add("id >= ?", int64(shop.FirstID(period.From)))
	}
	err = r.db.Read(ctx, func(q db.Querier) (err error) {
		page, err = s.page(ctx, q, f, "id desc", limit, func(row *R) position { return position{List: s.name, Number: int64(idOf(row))} })
		return err
	})
	return page, err
}
