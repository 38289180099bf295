package budget

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const mib = 1 << 20

func take(t *testing.T, p *Pool, owner string, bytes int64) *Lease {
	t.Helper()
	l := new(p.Lease(t.Context(), owner))
	if err := l.Take(bytes); err != nil {
		t.Fatalf("%s taking %d bytes: %v", owner, bytes, err)
	}
	return l
}

// crowded returns a pool in which the owner a has its half, and the lease that runs outside.
func crowded(t *testing.T) (p *Pool, inside *Lease) {
	p = NewPool(8 * mib)
	inside = take(t, p, "a", 4*mib)
	take(t, p, "a", 100*mib)
	return p, inside
}

func TestOneOwnerLeavesRoomForOthersAndForSmallWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, _ := crowded(t)
		start := time.Now()
		take(t, p, "a", Free)
		take(t, p, "b", 4*mib)
		if waited := time.Since(start); waited > 0 {
			t.Errorf("they waited %s", waited)
		}
		late := p.Lease(t.Context(), "a")
		if err := late.Take(mib); !errors.Is(err, ErrNoRoom) || time.Since(start) != patience {
			t.Errorf("got %v after %s", err, time.Since(start))
		}
		time.Sleep(lookEvery)
	})
}

func TestOnlyAStalledTransferThatIsInTheWayIsCut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, inside := crowded(t)
		take(t, p, "b", mib).Transfer(func() { t.Error("another owner's transfer was cut") })
		var cut atomic.Bool
		go func() {
			for range 5 {
				inside.Transfer(func() { cut.Store(true) })
				time.Sleep(stallAfter / 2)
			}
			for !cut.Load() {
				time.Sleep(lookEvery)
			}
			inside.Release()
		}()
		start := time.Now()
		take(t, p, "a", mib)
		if waited := time.Since(start); waited < 3*stallAfter || waited > 4*stallAfter {
			t.Errorf("it was cut after %s, and stalled after %s", waited, 2*stallAfter)
		}
		time.Sleep(lookEvery)
	})
}

func TestLeasesThatAllGrowAllFinishWithinTheBound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const size, steps = 8 * mib, 6
		p := NewPool(size)
		var working sync.WaitGroup
		for i := range 40 {
			working.Go(func() {
				l := p.Lease(t.Context(), string(rune('a'+i%3)))
				defer l.Release()
				err := errors.Join(l.Take(mib), Retry(&l, func() error {
					for range steps {
						if err := Charge(&l, mib); err != nil {
							return err
						}
						time.Sleep(time.Millisecond)
					}
					return nil
				}))
				if drawn := p.Drawn(); err != nil || drawn > size+(1+2*steps)*mib {
					t.Errorf("%d MiB are drawn, and the error is %v", drawn/mib, err)
				}
			})
		}
		working.Wait()
		time.Sleep(lookEvery)
		if p.Drawn() != 0 || len(p.owners) != 0 {
			t.Errorf("%d bytes and %d owners are left", p.Drawn(), len(p.owners))
		}
	})
}
