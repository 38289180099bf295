package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

// Like is a member's like of a product.
type Like struct{ Member, Product string }

// LikeChange gives a like, or takes it back.
type LikeChange struct {
	Like
	Liked bool
}

// These stand for the likes of a product that does not exist, and of one whose count somebody keeps locked.
const (
	NoSuchProduct = -1
	LikesLocked   = -2
)

type likeRow struct {
	Like
	createdAt shop.Time
}

type likeCount struct {
	product string
	likes   int64
}

var likes = newTable("likes", textsKey(func(l *likeRow) *Like { return &l.Like },
	keyPart[Like]{"member_id", func(l *Like) *string { return &l.Member }},
	keyPart[Like]{"product", func(l *Like) *string { return &l.Product }},
), layout[Like, likeRow]{
	terms:     db.Columns[likeRow]{db.Int("created_at", func(l *likeRow) *shop.Time { return &l.createdAt })},
	freshKeys: true,
}, nil)

var likeCounts = newTable("like_counts", textKey("product", func(c *likeCount) *string { return &c.product }), layout[string, likeCount]{
	state: db.Columns[likeCount]{db.Int("likes", func(c *likeCount) *int64 { return &c.likes })},
}, nil)

// SetLikes makes the changes in their order, in one transaction outside the cycle. It returns the
// product's likes after each. A product's count is locked, and guards its likes.
func SetLikes(ctx context.Context, database *db.DB, changes []LikeChange) (after []int64, err error) {
	set := func(lock *db.Template) error {
		return db.Retry(func() error {
			return database.Batch(ctx, db.BatchOptions{LockWait: db.SharedLockWait}, func(batch db.Batch) error {
				l, err := loadLikes(batch, changes, lock)
				if err != nil {
					return err
				}
				after = l.apply(changes)
				return l.commit(batch)
			})
		})
	}
	if err = set(likeCounts.lock); errors.Is(err, db.ErrLockTimeout) {
		err = set(likeCounts.lockIfFree)
	}
	return after, err
}

// liking is one transaction's likes.
type liking struct {
	now shop.Time
	// counts has every product that exists, and storedCounts those that have a row.
	storedCounts, counts map[string]int64
	storedLikes, likes   map[Like]bool
}

func loadLikes(batch db.Batch, changes []LikeChange, lock *db.Template) (*liking, error) {
	l := &liking{storedCounts: map[string]int64{}, counts: map[string]int64{}, storedLikes: map[Like]bool{}}
	products := map[string]bool{}
	for _, change := range changes {
		products[change.Product], l.storedLikes[change.Like] = true, false
	}
	ids := likeCounts.key.sorted(slices.Collect(maps.Keys(products)))
	err := batch.Send(
		db.Statement{Template: Products.readVersions, Values: ids, Each: decoding(Products.checked, func(p *shop.Product) { l.counts[p.ID] = 0 })},
		db.Statement{Template: likeCounts.read, Values: ids, Each: decoding(likeCounts.Columns, func(c *likeCount) { l.storedCounts[c.product] = LikesLocked })},
		db.Statement{Template: lock, Values: ids, Each: decoding(likeCounts.Columns, func(c *likeCount) { l.storedCounts[c.product] = c.likes })},
		db.Statement{Template: likes.read, Values: likes.key.sorted(slices.Collect(maps.Keys(l.storedLikes))), Each: func(row db.Row) error {
			like := Like{Member: row.Text(0), Product: row.Text(1)}
			if _, counted := l.storedCounts[like.Product]; !counted {
				return fmt.Errorf("%w: the first like of a product came meanwhile", db.ErrConflict)
			}
			l.storedLikes[like] = true
			return nil
		}},
		readClock(&l.now),
	)
	maps.Copy(l.counts, l.storedCounts)
	l.likes = maps.Clone(l.storedLikes)
	return l, err
}

func (l *liking) apply(changes []LikeChange) []int64 {
	after := make([]int64, len(changes))
	for i, change := range changes {
		count, exists := l.counts[change.Product]
		switch {
		case !exists:
			after[i] = NoSuchProduct
			continue
		case count == LikesLocked:
			after[i] = LikesLocked
			continue
		case change.Liked && !l.likes[change.Like]:
			count++
		case !change.Liked && l.likes[change.Like]:
			count--
		}
		l.likes[change.Like], l.counts[change.Product], after[i] = change.Liked, count, count
	}
	return after
}

func (l *liking) commit(batch db.Batch) error {
	counts := rows[string, likeCount]{table: likeCounts}
	for product, count := range l.counts {
		stored, hasRow := l.storedCounts[product]
		if hasRow {
			counts.fill(&likeCount{product, stored}, historyHead{})
		}
		if count != stored {
			counts.put(&likeCount{product, count})
		}
	}
	var given, taken []*likeRow
	for _, like := range slices.SortedFunc(maps.Keys(l.likes), likes.key.compare) {
		switch liked := l.likes[like]; {
		case liked && !l.storedLikes[like]:
			given = append(given, &likeRow{like, l.now})
		case !liked && l.storedLikes[like]:
			taken = append(taken, &likeRow{Like: like})
		}
	}
	if given == nil && taken == nil {
		return nil
	}
	w := &writes{}
	counts.write(w)
	likes.drop(w, taken)
	likes.add(w, rowsToWrite[likeRow]{after: given})
	statements, err := w.statements()
	if err != nil {
		return err
	}
	return batch.Commit(statements...)
}
