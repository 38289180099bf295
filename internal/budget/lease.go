package budget

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/stockade/stockade/wire"
)

// patience is how long one lease waits for room, in all.
const patience = 10 * time.Second

// ErrNoRoom means that the work has not been given the memory that it needs.
var ErrNoRoom = wire.Problemf(wire.Busy, "Too many large requests are under way. Send this one again shortly.")

// ErrNoRoomToAnswer is not busy, which would say that nothing has happened.
var ErrNoRoomToAnswer = wire.Problemf(wire.Unavailable, "Too many large answers are under way to send this one. Send the request again, with the same key.")

// Lease is the memory of one piece of work, and its context, so that whatever loads something large
// can count it. It is for one goroutine at a time, and must not be copied once it is in use.
type Lease struct {
	context.Context
	pool *Pool
	name string
	// needed is what has been counted, and refused is what the last Charge that failed would have made it.
	needed, refused int64
	waited          time.Duration

	// The pool's lock guards changes to these. owner is nil until the lease first draws.
	owner *owner
	drawn int64
}

// Lease returns an empty lease, which must be released.
func (p *Pool) Lease(ctx context.Context, owner string) Lease {
	return Lease{Context: ctx, pool: p, name: owner}
}

type leaseKey struct{}

// Value implements context.Context.
func (l *Lease) Value(key any) any {
	if key == (leaseKey{}) {
		return l
	}
	return l.Context.Value(key)
}

func (l *Lease) covers(bytes int64) bool { return bytes <= max(l.drawn, Free) }

// Take counts more bytes, and waits until there is room for them.
func (l *Lease) Take(bytes int64) error {
	err := l.await(l.needed + bytes)
	if err == nil {
		l.needed += bytes
	}
	return err
}

// try draws that many bytes in all, if that needs no wait.
func (l *Lease) try(bytes int64) bool {
	if l.covers(bytes) {
		return true
	}
	p := l.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	p.join(l)
	ok := p.outside == l || p.fits(l, bytes)
	if ok {
		p.set(l, bytes)
	}
	return ok
}

func (l *Lease) await(bytes int64) error {
	if l.try(bytes) {
		return nil
	}
	p, w, start := l.pool, &waiter{lease: l, bytes: bytes, granted: make(chan struct{})}, time.Now()
	p.mu.Lock()
	p.waiting = append(p.waiting, w)
	l.owner.waiting++
	p.grant()
	p.mu.Unlock()
	select {
	case <-w.granted:
	case <-l.Done():
	case <-time.After(patience - l.waited):
	}
	l.waited += time.Since(start)

	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.Index(p.waiting, w)
	if i < 0 {
		return nil
	}
	p.waiting = slices.Delete(p.waiting, i, i+1)
	l.owner.waiting--
	return ErrNoRoom
}

// Keep says that the work now has just that many bytes, which it had made room for.
func (l *Lease) Keep(bytes int64) {
	if l.needed = bytes; l.owner == nil && bytes <= Free {
		return
	}
	p := l.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	p.join(l)
	if bytes <= Free {
		p.leave(l)
	} else {
		p.set(l, bytes)
	}
	p.grant()
}

// Overdraw is Cover for work that cannot run again, such as the answer to a write. It may pass the pool's
// size, and its owner's half, by a quarter of the pool.
func (l *Lease) Overdraw(bytes int64) bool {
	if l.try(bytes) {
		return true
	}
	p := l.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	l.owner.waiting++
	p.cutStalled()
	l.owner.waiting--
	if more := bytes - l.drawn; l.owner.drawn+more > p.size*3/4 || p.drawn+more > p.size*5/4 {
		return false
	}
	p.set(l, bytes)
	return true
}

// Release gives everything back. The lease can then be used again.
func (l *Lease) Release() {
	l.Keep(0)
	l.waited = 0
}

// Cover makes sure that the lease has that many bytes in all. It fails at once, for Retry to wait.
func (l *Lease) Cover(bytes int64) error {
	if !l.try(bytes) {
		l.refused = bytes
		return ErrNoRoom
	}
	return nil
}

// Transfer says that the work now waits for a peer to send or take up to a Chunk. If the peer stalls while
// others need the room, cut is called, which must end the wait and not block. Nil says that the wait is over.
func (l *Lease) Transfer(cut func()) {
	if l.owner == nil {
		return
	}
	l.pool.mu.Lock()
	defer l.pool.mu.Unlock()
	if cut == nil {
		delete(l.pool.transfers, l)
	} else {
		l.pool.transfers[l] = transfer{time.Now(), cut}
	}
}

// Charge counts more bytes in the context's lease, if it has one. It fails at once, because its caller may
// have a connection to the database: Retry does the waiting.
func Charge(ctx context.Context, bytes int64) error {
	l, ok := ctx.Value(leaseKey{}).(*Lease)
	if !ok {
		return nil
	}
	err := l.Cover(l.needed + bytes)
	if err == nil {
		l.needed += bytes
	}
	return err
}

// Retry runs a read. Whenever that has found no room, it waits for some, and runs the read again.
func Retry(ctx context.Context, read func() error) error {
	l, ok := ctx.Value(leaseKey{}).(*Lease)
	if !ok {
		return read()
	}
	for before, again := l.needed, false; ; again = true {
		err := read()
		if l.refused == 0 || !errors.Is(err, ErrNoRoom) {
			return err
		}
		wanted := l.refused
		if again {
			wanted += wanted - before // it grows as it goes, so this saves it many more rounds
		}
		l.refused = 0
		l.Keep(before)
		if err := l.await(wanted); err != nil {
			return err
		}
	}
}
