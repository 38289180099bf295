// Package budget bounds the bytes that work in progress keeps in memory.
//
// Each piece of work counts what it needs in a Lease, which draws on a Pool. Small work draws nothing,
// and takes no lock. The rest waits for room, and peers that have stalled are cut off to make it.
package budget

import (
	"slices"
	"sync"
	"time"
)

const (
	// Free is what a lease may use without drawing on its pool.
	Free = 8 << 10
	// Chunk is what a peer must send or take within stallAfter, or it has stalled.
	Chunk      = 256 << 10
	stallAfter = time.Second
	lookEvery  = stallAfter / 10
)

// Pool is bytes that several owners share, such as API keys. No owner gets more than half.
//
// One lease at a time runs outside the pool. So work of any size gets done, and leases that each wait
// for more cannot wait on one another for ever.
type Pool struct {
	size int64

	mu      sync.Mutex
	drawn   int64
	owners  map[string]*owner
	outside *Lease
	// waiting has the newest last.
	waiting []*waiter
	// oldestFirst says from which end of waiting the next are let in.
	oldestFirst bool
	// transfers has the leases whose progress is up to a peer.
	transfers map[*Lease]transfer
	looking   bool
}

type owner struct {
	drawn           int64
	leases, waiting int
}

type waiter struct {
	lease   *Lease
	bytes   int64
	granted chan struct{}
}

type transfer struct {
	since time.Time
	cut   func()
}

// NewPool returns a pool of that many bytes.
func NewPool(size int64) *Pool {
	return &Pool{size: size, owners: map[string]*owner{}, transfers: map[*Lease]transfer{}}
}

// Drawn returns the bytes that are in use.
func (p *Pool) Drawn() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.outside != nil {
		return p.drawn + p.outside.drawn
	}
	return p.drawn
}

// The other methods need the lock.

func (p *Pool) join(l *Lease) {
	if l.owner != nil {
		return
	}
	if l.owner = p.owners[l.name]; l.owner == nil {
		l.owner = &owner{}
		p.owners[l.name] = l.owner
	}
	l.owner.leases++
}

func (p *Pool) leave(l *Lease) {
	p.set(l, 0)
	delete(p.transfers, l)
	if l.owner.leases--; l.owner.leases == 0 {
		delete(p.owners, l.name)
	}
	l.owner = nil
}

// fits reports whether the pool has room for the lease to come to that many bytes.
func (p *Pool) fits(l *Lease, bytes int64) bool {
	if p.outside != l {
		bytes -= l.drawn
	}
	return bytes <= 0 || (p.drawn+bytes <= p.size && l.owner.drawn+bytes <= p.size/2)
}

// set brings a lease to that many bytes. The one that is outside comes back in if it then fits.
func (p *Pool) set(l *Lease, bytes int64) {
	if p.outside == l {
		if !p.fits(l, bytes) {
			l.drawn = bytes
			return
		}
		p.outside, l.drawn = nil, 0
	}
	p.drawn += bytes - l.drawn
	l.owner.drawn += bytes - l.drawn
	l.drawn = bytes
}

// grant lets in those that fit, and one more to run outside: of the owner that has least. The newest and
// the oldest go first by turns. So a pile of stalled requests does not keep a new one waiting until each
// has been cut off, and a stream of new ones does not keep an old one waiting until it gives up.
func (p *Pool) grant() {
	var least *waiter
	inOrder, before := slices.Backward(p.waiting), len(p.waiting)
	if p.oldestFirst {
		inOrder = slices.All(p.waiting)
	}
	for _, w := range inOrder {
		switch {
		case p.fits(w.lease, w.bytes):
			p.admit(w)
		case least == nil || w.lease.owner.drawn < least.lease.owner.drawn:
			least = w
		}
	}
	if least != nil && p.outside == nil {
		p.set(least.lease, 0)
		p.outside = least.lease
		p.admit(least)
		defer p.grant() // what it had drawn is free now
	}
	p.waiting = slices.DeleteFunc(p.waiting, func(w *waiter) bool { return w.lease == nil })
	if len(p.waiting) < before {
		p.oldestFirst = !p.oldestFirst
	}
	if len(p.waiting) > 0 && !p.looking {
		p.looking = true
		time.AfterFunc(lookEvery, p.look)
	}
}

func (p *Pool) admit(w *waiter) {
	p.set(w.lease, w.bytes)
	w.lease.owner.waiting--
	w.lease = nil
	close(w.granted)
}

// look runs while anybody waits.
func (p *Pool) look() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.looking = false
	if len(p.waiting) > 0 {
		p.cutStalled()
		p.grant()
	}
}

// cutStalled spares the transfers that are in nobody's way: an owner that is past its half frees only its own.
func (p *Pool) cutStalled() {
	full := p.drawn > p.size || slices.ContainsFunc(p.waiting, func(w *waiter) bool {
		return w.lease.owner.drawn+w.bytes-w.lease.drawn <= p.size/2
	})
	for l, t := range p.transfers {
		if (full || l.owner.waiting > 0 || l == p.outside) && time.Since(t.since) >= stallAfter {
			t.cut()
			delete(p.transfers, l)
		}
	}
}
