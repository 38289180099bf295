// Package auth issues API keys, stores their hashes, and checks the ones that requests bring.
package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"unicode"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

// Scope is what a key may do.
type Scope string

// Each scope includes the one before it.
const (
	Read     Scope = "read"
	Checkout Scope = "checkout"
	Admin    Scope = "admin"
)

var scopes = []Scope{Read, Checkout, Admin}

// Allows reports whether the scope includes the needed one.
func (s Scope) Allows(needed Scope) bool {
	return slices.Index(scopes, s) >= slices.Index(scopes, needed)
}

// Key is an API key without its secret.
type Key struct {
	ID, Name             string
	Scope                Scope
	CreatedAt, RevokedAt shop.Time
	hash                 string
}

var keyColumns = db.Columns[Key]{
	db.Text("id", func(k *Key) *string { return &k.ID }),
	db.Text("hash", func(k *Key) *string { return &k.hash }),
	db.Text("name", func(k *Key) *string { return &k.Name }),
	db.Text("scope", func(k *Key) *Scope { return &k.Scope }),
	db.Int("created_at", func(k *Key) *shop.Time { return &k.CreatedAt }),
	db.Int("revoked_at", func(k *Key) *shop.Time { return &k.RevokedAt }),
}

// hashOf needs no salt or stretching: a secret is random, not a password.
func hashOf(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func newSecret() string { return "stk_" + strings.ToLower(rand.Text()) }

func insert(q db.Querier, name string, scope Scope, secret string) (id string, err error) {
	id = "key_" + strings.ToLower(rand.Text()[:8])
	if scope == Admin {
		if _, err = q.Exec("update stockade set first_key_issued = 1"); err != nil {
			return "", err
		}
	}
	_, err = q.Exec("insert into api_keys (id, hash, name, scope, created_at, revoked_at) values (?, ?, ?, ?, $NOW, 0)",
		id, hashOf(secret), name, string(scope))
	return id, err
}

// Create issues a key. Its secret cannot be read again.
func Create(ctx context.Context, database *db.DB, name string, scope Scope) (id, secret string, err error) {
	if !slices.Contains(scopes, scope) {
		return "", "", fmt.Errorf("there is no scope %q: choose read, checkout or admin", scope)
	}
	if name != "" {
		if name, err = shop.Identifier("name", name); err != nil {
			return "", "", err
		}
	}
	if name == suppliedName {
		return "", "", fmt.Errorf("the name %q is kept for the key in STOCKADE_ADMIN_KEY: choose another", name)
	}
	secret = newSecret()
	err = database.Write(ctx, func(q db.Querier) (err error) {
		id, err = insert(q, name, scope, secret)
		return err
	})
	return id, secret, err
}

// List returns every key, revoked ones too, oldest first.
func List(ctx context.Context, database *db.DB) (keys []Key, err error) {
	err = database.Poll(ctx, func(q db.Querier) (err error) {
		keys, err = selectKeys(q, "order by created_at, id")
		return err
	})
	return keys, err
}

func selectKeys(q db.Querier, clauses string, args ...any) (keys []Key, err error) {
	err = q.Each(func(row db.Row) error {
		key, err := keyColumns.Decode(row)
		if err == nil {
			keys = append(keys, *key)
		}
		return err
	}, "select "+keyColumns.Names()+" from api_keys "+clauses, args...)
	return keys, err
}

// Revoke ends a key, given by its id or its secret, and returns its id. The row stays, because the ledger names it.
func Revoke(ctx context.Context, database *db.DB, idOrSecret string) (id string, err error) {
	err = database.Write(ctx, func(q db.Querier) error {
		keys, err := selectKeys(q, "where id = ? or hash = ?", idOrSecret, hashOf(idOrSecret))
		if len(keys) == 0 {
			return cmp.Or(err, errors.New("there is no such key: stockade keys list shows their ids"))
		}
		id = keys[0].ID
		_, err = q.Exec("update api_keys set revoked_at = $NOW where id = ? and revoked_at = 0", id)
		return err
	})
	return id, err
}

// IssueFirst returns a new admin key's secret if the database has never had an admin key, and otherwise "".
// Of several instances that start together, one gets it.
func IssueFirst(ctx context.Context, database *db.DB) (secret string, err error) {
	err = database.Write(ctx, func(q db.Querier) error {
		secret = ""
		first, err := q.Exec("update stockade set first_key_issued = 1 where first_key_issued = 0")
		if err != nil || first == 0 {
			return err
		}
		secret = newSecret()
		_, err = insert(q, "first start", Admin, secret)
		return err
	})
	return secret, err
}

const (
	// shortestSecret keeps a supplied key from being guessed.
	shortestSecret = 16
	// suppliedName is how a key from STOCKADE_ADMIN_KEY is told from the others.
	suppliedName = "supplied at start"
)

// Supply stores the operator's own admin key, and revokes those that earlier starts have supplied. A key that
// has been revoked stays so, and ends no other: a start with an old value must not lock everybody out.
func Supply(ctx context.Context, database *db.DB, secret string, log *slog.Logger) error {
	secret = strings.TrimSpace(secret)
	if len(secret) < shortestSecret || strings.ContainsFunc(secret, unicode.IsControl) {
		return fmt.Errorf("the admin key must have at least %d characters, on one line", shortestSecret)
	}
	var revoked bool
	var replaced []Key
	err := database.Write(ctx, func(q db.Querier) error {
		same, err := selectKeys(q, "where hash = ?", hashOf(secret))
		if err == nil && len(same) == 0 {
			_, err = insert(q, suppliedName, Admin, secret)
		}
		if revoked, replaced = len(same) > 0 && same[0].RevokedAt != 0, nil; revoked || err != nil {
			return err
		}
		const others = "where name = ? and scope = 'admin' and revoked_at = 0 and hash <> ?"
		if replaced, err = selectKeys(q, others, suppliedName, hashOf(secret)); len(replaced) > 0 {
			_, err = q.Exec("update api_keys set revoked_at = $NOW "+others, suppliedName, hashOf(secret))
		}
		return err
	})
	if err != nil {
		return err
	}
	if revoked {
		log.Warn("the supplied admin key has been revoked, and stays so; supply a new one")
	}
	for _, key := range replaced {
		log.Warn("revoked the admin key that an earlier start supplied", "key", key.ID)
	}
	return nil
}
