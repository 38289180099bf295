// Package ops is the operations that every interface calls: the API, the console, the broker and the
// command line. Each takes and returns wire types. An error is a refusal, or see Explain.
package ops

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"log/slog"

	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

// Service is the operations on one database. The reads are those of its Reader.
type Service struct {
	*query.Reader
	db     *db.DB
	engine *engine.Engine
	likes  *gatherer[store.LikeChange, int64]
	// Observe, if set before the first call, is told how each order and each claim was answered. The error is nil for a success.
	Observe func(kind shop.Kind, replayed bool, err error)
}

// New returns the operations that run on the engine and its database.
func New(database *db.DB, e *engine.Engine) *Service {
	// A group serves many callers, so none of their contexts may end it.
	likes := newGatherer(func(changes []store.LikeChange) ([]int64, error) {
		return store.SetLikes(context.Background(), database, changes)
	})
	return &Service{Reader: query.NewReader(database), db: database, engine: e, likes: likes}
}

// Call is who asks, and under which idempotency key if the operation needs one.
type Call struct {
	// Actor is the id of the API key, which the ledger records.
	Actor string
	Key   string
}

// Made is the answer of an operation that has an idempotency key.
type Made[T any] struct {
	Resource T
	// Replayed says that the key had made the resource before.
	Replayed bool
	// JSON is the resource encoded, if that has been done already.
	JSON []byte
}

// Edited is the answer of a PUT or PATCH.
type Edited[T any] struct {
	Resource T
	Created  bool
}

// Explain returns what a caller is told of an error. It logs the ones that it cannot explain.
func Explain(log *slog.Logger, err error) *wire.Problem {
	if problem, ok := errors.AsType[*wire.Problem](err); ok {
		return problem
	}
	switch {
	case errors.Is(err, db.ErrLockTimeout), errors.Is(err, db.ErrConflict), errors.Is(err, db.ErrDeadlock):
		return wire.Problemf(wire.Busy, "The rows that the request needs are in use. Send it again, with the same key.")
	case errors.Is(err, db.ErrNewerSchema):
		return wire.Problemf(wire.Unavailable, "A newer release has migrated the database. Upgrade this instance.")
	case errors.Is(err, db.ErrUnavailable):
		return wire.Problemf(wire.Unavailable, "The database is unavailable, so the outcome is unknown. Send the request again, with the same key.")
	}
	log.Error("a request failed", "error", err)
	return wire.Problemf(wire.InternalError, "Stockade failed, and its log says why. It is safe to send the request again with the same key.")
}

// Fingerprint hashes an operation's name, its target and its normalised body. Keys never expire, so
// the hash of a request must stay the same in every release: a new field must be left out when it is empty.
func Fingerprint[T any](operation, target string, body T) (int64, error) {
	hash := sha256.New()
	hash.Write([]byte(operation + "\n" + target + "\n"))
	if err := json.MarshalWrite(hash, body); err != nil {
		return 0, err
	}
	var sum [sha256.Size]byte
	return int64(binary.BigEndian.Uint64(hash.Sum(sum[:0]))), nil
}

// keyed returns the request for a command that has an idempotency key.
func keyed[T any](call Call, command shop.Command, operation, target string, body T) (engine.Request, error) {
	key, err := shop.IdempotencyKey(call.Key)
	if err != nil {
		return engine.Request{}, err
	}
	fingerprint, err := Fingerprint(operation, target, body)
	return engine.Request{Command: command, Key: key, Fingerprint: fingerprint, Actor: call.Actor}, err
}

// resolve turns a keyed request's result into its resource: as the command left it, or for a repeat as it stands now.
func resolve[T any](ctx context.Context, result engine.Result, fresh func(*shop.Changes) T, get func(context.Context, string) (T, error)) (Made[T], error) {
	switch {
	case result.Err != nil:
		return Made[T]{}, result.Err
	case result.Repeat != nil:
		resource, err := get(ctx, result.Repeat.ID)
		return Made[T]{Resource: resource, Replayed: true}, err
	}
	return Made[T]{Resource: fresh(result.Changes)}, nil
}

// observed reports an answer on its way out.
func observed[T any](s *Service, kind shop.Kind, made Made[T], err error) (Made[T], error) {
	if s.Observe != nil {
		s.Observe(kind, made.Replayed, err)
	}
	return made, err
}

// edit runs a PUT or PATCH, unless making its command failed.
func edit[T any](ctx context.Context, s *Service, command shop.Command, err error, resource func(*shop.Changes) T) (Edited[T], error) {
	if err != nil {
		return Edited[T]{}, err
	}
	result := s.engine.Do(ctx, engine.Request{Command: command})
	if result.Err != nil {
		return Edited[T]{}, result.Err
	}
	return Edited[T]{Resource: resource(result.Changes), Created: result.Changes.Created}, nil
}

// Ready reports whether the database can be used now.
func (s *Service) Ready(ctx context.Context) error { return s.db.Ready(ctx) }
