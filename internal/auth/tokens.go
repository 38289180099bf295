package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/wire"
)

// BrowserToken is a kind of token that stands for an API key in a browser, so that the key itself is in no
// cookie or URL. Tokens are stored hashed, work at every instance, and end with their key.
type BrowserToken string

// A Session is a signed-in browser's cookie. A Link opens sessions, and only the demo issues one.
const (
	Session BrowserToken = "session"
	Link    BrowserToken = "link"
)

// TokenLifetime is a working day.
const TokenLifetime = 12 * time.Hour

var errTokenEnded = wire.Problemf(wire.Unauthorized, "This sign-in has ended. Sign in again.")

// Issue returns a new token for the key.
func (kind BrowserToken) Issue(ctx context.Context, database *db.DB, keyID string) (string, error) {
	token := rand.Text()
	return token, database.Write(ctx, func(q db.Querier) error {
		if _, err := q.Exec("delete from browser_tokens where expires_at <= $NOW"); err != nil {
			return err
		}
		_, err := q.Exec("insert into browser_tokens (hash, kind, key_id, expires_at) values (?, ?, ?, $NOW + ?)",
			hashOf(token), string(kind), keyID, TokenLifetime.Microseconds())
		return err
	})
}

// Check returns the live key that a token stands for.
func (kind BrowserToken) Check(ctx context.Context, database *db.DB, token string) (key *Key, err error) {
	err = database.Read(ctx, func(q db.Querier) error {
		keys, err := selectKeys(q, `where revoked_at = 0
			and id = (select key_id from browser_tokens where browser_tokens.hash = ? and kind = ? and expires_at > $NOW)`, hashOf(token), string(kind))
		if len(keys) == 0 {
			return cmp.Or[error](err, errTokenEnded)
		}
		key = &keys[0]
		return nil
	})
	return key, err
}

// End makes a token useless.
func (kind BrowserToken) End(ctx context.Context, database *db.DB, token string) error {
	return database.Write(ctx, func(q db.Querier) error {
		_, err := q.Exec("delete from browser_tokens where hash = ? and kind = ?", hashOf(token), string(kind))
		return err
	})
}
