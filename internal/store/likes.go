package store

import (
	"context"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

// SetLike records whether a member likes a product, outside the cycle, and returns the product's likes.
// The counter moves only with the member's own row, so a member counts once.
func SetLike(ctx context.Context, database *db.DB, product, member string, liked bool) (likes int64, err error) {
	err = database.Write(ctx, func(q db.Querier) error {
		if found, err := q.Int("select count(*) from products where id = ?", product); err != nil {
			return err
		} else if found == 0 {
			return shop.NotFound("product", product)
		}
		change := unlike
		if liked {
			change = like
		}
		if err := change(q, product, member); err != nil {
			return err
		}
		likes, err = q.Int("select likes from like_counts where product = ?", product)
		return err
	})
	return likes, err
}

// like may lose either insert to a twin. That is a conflict, and the next run finds the row.
func like(q db.Querier, product, member string) error {
	if already, err := q.Int("select count(*) from likes where member_id = ? and product = ?", member, product); err != nil || already > 0 {
		return err
	}
	if _, err := q.Exec("insert into likes (member_id, product, created_at) values (?, ?, $NOW)", member, product); err != nil {
		return err
	}
	counted, err := q.Exec("update like_counts set likes = likes + 1 where product = ?", product)
	if err == nil && counted == 0 {
		_, err = q.Exec("insert into like_counts (product, likes) values (?, 1)", product)
	}
	return err
}

func unlike(q db.Querier, product, member string) error {
	deleted, err := q.Exec("delete from likes where member_id = ? and product = ?", member, product)
	if err == nil && deleted > 0 {
		_, err = q.Exec("update like_counts set likes = likes - 1 where product = ?", product)
	}
	return err
}
