//go:build unix

package torture

import (
	"math/rand/v2"
	"syscall"
	"time"
)

// cutsInARow makes it likely that some cuts hit orders, and not only background work.
const cutsInARow = 4

// fault breaks something for about the given time, and returns once it has mended it.
type fault struct {
	name   string
	inject func(r *rand.Rand, lasting time.Duration)
	// count is how many faults one injection makes.
	count int
}

// faults returns those that the cluster can have.
func (c *cluster) faults() []fault {
	all := []fault{
		{"kill", func(r *rand.Rand, _ time.Duration) {
			i := r.IntN(instanceCount)
			c.kill(i)
			c.start(i)
		}, 1},
		{"freeze", func(r *rand.Rand, lasting time.Duration) {
			process := c.instances[r.IntN(instanceCount)].process.Process
			must(c.t, process.Signal(syscall.SIGSTOP))
			time.Sleep(callTimeout + lasting)
			must(c.t, process.Signal(syscall.SIGCONT))
		}, 1},
	}
	if c.database == nil {
		// SQLite runs inside the instances, so it restarts when they all do.
		all = append(all, fault{"database restart", func(*rand.Rand, time.Duration) {
			c.killAll()
			c.startAll()
		}, 1})
	} else {
		all = append(all,
			c.restart("database restart", c.database),
			c.cut("cut before COMMIT", beforeCommit), c.cut("cut after COMMIT", afterCommit), c.cut("delayed COMMIT", delayedCommit))
	}
	if c.failover != nil {
		all = append(all, fault{"failover", func(*rand.Rand, time.Duration) { must(c.t, c.failover()) }, 1})
	}
	if c.redis != nil {
		all = append(all, c.restart("Redis loss", func() restartable { return c.redis }))
	}
	return all
}

func (c *cluster) restart(name string, server func() restartable) fault {
	return fault{name, func(_ *rand.Rand, lasting time.Duration) {
		server().Crash()
		time.Sleep(lasting)
		must(c.t, server().Start())
	}, 1}
}

func (c *cluster) cut(name string, how cut) fault {
	return fault{name, func(r *rand.Rand, _ time.Duration) {
		for range cutsInARow {
			select {
			case c.cuts <- how:
				time.Sleep(time.Duration(r.Int64N(int64(2 * tick))))
			case <-time.After(patience):
				c.t.Fatalf("no transaction came to a %s", name)
			}
		}
	}, cutsInARow}
}
