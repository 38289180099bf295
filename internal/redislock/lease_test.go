package redislock_test

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/redislock"
	"github.com/stockade/stockade/internal/redislock/redistest"
)

func TestMain(m *testing.M) { daemon.Main(m) }

const patience = time.Minute

func open(t *testing.T, url string, lease time.Duration) *redislock.Locker {
	t.Helper()
	locker, err := redislock.Open(t.Context(), redislock.Options{URL: url, Namespace: t.Name(), Lease: lease})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { locker.Close() })
	return locker
}

func takeWithin(locker *redislock.Locker, wait time.Duration, names ...string) (*redislock.Lease, error) {
	ctx, cancel := context.WithTimeout(context.Background(), wait)
	defer cancel()
	lease := locker.NewLease()
	return lease, lease.Take(ctx, names...)
}

func take(t *testing.T, locker *redislock.Locker, names ...string) *redislock.Lease {
	t.Helper()
	lease, err := takeWithin(locker, patience, names...)
	if err != nil {
		t.Fatalf("taking %v: %v", names, err)
	}
	return lease
}

func TestOwnersTakeTurnsAndWaitersAreWokenOneAtATime(t *testing.T) {
	t.Parallel()
	const owners = 300 // too many to finish in time if each waited for the periodic look
	server := redistest.Start(t)
	lockers := []*redislock.Locker{open(t, server.URL, 0), open(t, server.URL, 0)}
	var inside atomic.Int64
	var all sync.WaitGroup
	for i := range owners {
		all.Go(func() {
			names := [][]string{{"hot"}, {fmt.Sprint(i), "hot"}, {"hot", "warm"}}[i%3]
			lease, err := takeWithin(lockers[i%2], patience/2, names...)
			defer lease.Release()
			if others := inside.Add(1) - 1; err != nil || others != 0 {
				t.Errorf("owner %d met %d others, and the error %v", i, others, err)
			}
			time.Sleep(100 * time.Microsecond)
			inside.Add(-1)
		})
	}
	all.Wait()

	client := server.Client()
	defer client.Close()
	stats := client.InfoMap(t.Context(), "commandstats").Item("Commandstats", "cmdstat_evalsha")
	text, _, _ := strings.Cut(strings.TrimPrefix(stats, "calls="), ",")
	if calls, err := strconv.Atoi(text); err != nil || calls > 10*owners {
		t.Errorf("%d owners made these calls: %q", owners, stats)
	}
}

func TestAWaiterForSeveralLocksHasNoneMeanwhile(t *testing.T) {
	t.Parallel()
	locker := open(t, redistest.URL(t), 0)
	b := take(t, locker, "b")
	if _, err := takeWithin(locker, 100*time.Millisecond, "a", "b"); !errors.Is(err, redislock.ErrBusy) {
		t.Fatalf("the error is %v, want busy", err)
	}
	take(t, locker, "a").Release()
	b.Release()
	take(t, locker, "a", "b").Release()
}

func TestALeaseLastsWhileItsOwnerLivesAndNoLonger(t *testing.T) {
	t.Parallel()
	const lease = 1500 * time.Millisecond
	owner, waiter := open(t, redistest.URL(t), lease), open(t, redistest.URL(t), lease)
	defer take(t, owner, "a").Release()
	if _, err := takeWithin(waiter, lease+time.Second, "a"); !errors.Is(err, redislock.ErrBusy) {
		t.Fatalf("the error is %v, want busy for longer than one lease", err)
	}
	owner.Close()
	take(t, waiter, "a").Release()
}

func TestWaitersHearOfAnOutageAndOutliveIt(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	locker := open(t, server.URL, 0)
	defer take(t, locker, "a").Release()
	var waiters sync.WaitGroup
	for range 50 {
		waiters.Go(func() {
			lease, err := takeWithin(locker, patience, "a")
			defer lease.Release()
			if err == nil || errors.Is(err, redislock.ErrBusy) {
				t.Errorf("the error is %v, want the server's", err)
			}
		})
	}
	server.Stop()
	waiters.Wait()

	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		lease, err := takeWithin(locker, patience, "a")
		if lease.Release(); err == nil {
			return
		} else if time.Since(start) > patience {
			t.Fatal(err)
		}
	}
}

func TestAServerThatCannotKeepLocksIsRefusedAtTheStart(t *testing.T) {
	t.Parallel()
	unused, err := daemon.FreePort()
	if err != nil {
		t.Fatal(err)
	}
	_, primary, _ := strings.Cut(redistest.Start(t).URL, "127.0.0.1:")
	cluster := redistest.Start(t, "--cluster-enabled", "yes", "--cluster-port", unused, "--dir", t.TempDir())
	client := cluster.Client()
	defer client.Close()
	if err := client.ClusterAddSlotsRange(t.Context(), 0, 16383).Err(); err != nil {
		t.Fatal(err)
	}
	for reason, server := range map[string]*redistest.Server{
		"CROSSSLOT": cluster,
		"READONLY":  redistest.Start(t, "--replicaof", "127.0.0.1", primary, "--dir", t.TempDir()),
		"NOPERM":    redistest.Start(t, "--user", "default", "on", "nopass", "~*", "&*", "+@all", "-@scripting"),
	} {
		if _, err := redislock.Open(t.Context(), redislock.Options{URL: server.URL}); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("the error is %v, want %s", err, reason)
		}
	}
}

// The client sends a script again when its answer is lost.
func TestTakingALockAgainIsHarmless(t *testing.T) {
	t.Parallel()
	locker := open(t, redistest.URL(t), 0)
	lease := take(t, locker, "a", "b")
	ctx, cancel := context.WithTimeout(t.Context(), redislock.DefaultLease/2)
	defer cancel()
	if err := lease.Take(ctx, "a", "b"); err != nil {
		t.Fatal(err)
	}
	lease.Release()
	next := locker.NewLease()
	defer next.Release()
	if err := next.Take(ctx, "a", "b"); err != nil {
		t.Fatal(err)
	}
}
