package budget

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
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

func TestAStreamOfNewWorkKeepsNobodyWaitingForLong(t *testing.T) {
	for _, size := range []int64{mib, 100 * mib} {
		synctest.Test(t, func(t *testing.T) {
			p, end := NewPool(8*mib), time.Now().Add(2*patience)
			var clients sync.WaitGroup
			for range 40 {
				clients.Go(func() {
					for time.Now().Before(end) {
						l, start := p.Lease(t.Context(), "a"), time.Now()
						if err := l.Take(size); err != nil || time.Since(start) > 2*time.Second {
							t.Errorf("for %d MiB, got %v after %s", size/mib, err, time.Since(start))
						}
						time.Sleep(10 * time.Millisecond)
						l.Release()
						time.Sleep(time.Millisecond)
					}
				})
			}
			clients.Wait()
			time.Sleep(lookEvery)
		})
	}
}

func TestABodyOfUnknownLengthTakesRoomForWhatItHas(t *testing.T) {
	const limit = 4 * mib
	for _, length := range []int64{0, Free, 12_000, 4 * Free, 2 * mib, limit, limit + 1, 2 * limit} {
		p := NewPool(64 * mib)
		l := p.Lease(t.Context(), "a")
		r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", strings.NewReader(strings.Repeat("x", int(length))))
		r.ContentLength = -1
		var body bytes.Buffer
		err := l.ReadBody(httptest.NewRecorder(), r, &body, limit)
		if read := int64(body.Len()); err != nil || read != min(length, limit+1) || p.Drawn() > 4*length || p.Drawn() < read-Free {
			t.Errorf("of %d bytes, %d were read and %d drawn: %v", length, read, p.Drawn(), err)
		}
	}
}
