//go:build unix

package torture

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/redislock/redistest"
)

const (
	instanceCount = 3
	// callTimeout is short, so that callers give up on a frozen instance and it wakes to stale requests.
	callTimeout = 1500 * time.Millisecond
	// patience bounds every wait for something that must happen.
	patience = 2 * time.Minute
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// restartable is a server that can crash and come back.
type restartable interface {
	Crash()
	Start() error
}

// cluster is the instances and the servers that they use, all on loopback.
type cluster struct {
	t            *testing.T
	program, key string
	logs         string
	instances    [instanceCount]instance
	// location reaches the database directly, and proxied through the cutter.
	location, proxied string
	cuts              cutter

	// These are nil where the cluster has no such thing.
	database func() restartable
	failover func() error
	redis    restartable
	redisURL string
}

type instance struct {
	strategy string
	process  *daemon.Process
	// clients is nil while the instance is down, because its port may then be somebody else's.
	clients atomic.Pointer[clients]
}

// clients reach one instance: once sends each request once, and patient is the client as shops use it.
type clients struct{ once, patient *client.Client }

var loopbackAddress = regexp.MustCompile(`127\.0\.0\.1:\d+`)

func usesRedis(strategy string) bool { return strings.HasPrefix(strategy, "redis") }

func startCluster(t *testing.T, p plan) *cluster {
	c := &cluster{t: t, program: p.program, key: rand.Text(), logs: t.ArtifactDir(), cuts: make(cutter)}
	var speak protocol
	switch {
	case p.engine == db.SQLite || p.faultsEach == 0: // without faults, a shared server will do
		c.location = dbtest.New(t, p.engine)
	case p.engine == db.MySQL:
		server := dbtest.StartMariaDB(t)
		c.location, speak, c.database = server.URL, speakMySQL, func() restartable { return server }
	default:
		pair := dbtest.StartPostgresPair(t)
		c.location, speak, c.database, c.failover = pair.URL, speakPostgres, func() restartable { return pair.Primary }, pair.Failover
	}
	if c.proxied = c.location; speak != nil {
		c.proxied = loopbackAddress.ReplaceAllStringFunc(c.location, func(address string) string { return c.cuts.proxy(t, address, speak) })
	}
	if slices.ContainsFunc(p.strategies[:], usesRedis) {
		server := redistest.Start(t)
		c.redis, c.redisURL = redisServer{server}, server.URL
	}
	t.Cleanup(c.killAll)
	for i, strategy := range p.strategies {
		c.instances[i].strategy = strategy
	}
	c.startAll()
	return c
}

// redisServer saves nothing, so a crash loses every lock.
type redisServer struct{ *redistest.Server }

func (r redisServer) Crash() { r.Stop() }

func (c *cluster) log(i int) string { return filepath.Join(c.logs, fmt.Sprintf("instance-%d.log", i)) }

// start returns once the instance is ready.
func (c *cluster) start(i int) {
	in := &c.instances[i]
	log, err := os.OpenFile(c.log(i), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	must(c.t, err)
	defer log.Close()
	port, err := daemon.FreePort()
	must(c.t, err)
	cmd := exec.Command(c.program, "serve", "--db", c.proxied, "--listen", "127.0.0.1:"+port, "--strategy", in.strategy)
	if usesRedis(in.strategy) {
		cmd.Args = append(cmd.Args, "--redis", c.redisURL)
	}
	// Nothing is inherited, so that no setting of the developer's points an instance elsewhere.
	cmd.Env, cmd.Stderr = []string{"STOCKADE_ADMIN_KEY=" + c.key}, log
	process, err := daemon.Start(cmd)
	must(c.t, err)
	in.process = process
	address := "http://127.0.0.1:" + port
	to := &clients{client.New(address, c.key, client.WithAttempts(1), client.WithTimeout(callTimeout)), client.New(address, c.key)}
	if err := process.Await(func() error { return to.patient.Ready(context.Background()) }); err != nil {
		output, _ := os.ReadFile(c.log(i))
		c.t.Fatalf("instance %d: %v\n%s", i, err, output[max(0, len(output)-2000):])
	}
	in.clients.Store(to)
}

// kill fails the test if the instance has ended by itself.
func (c *cluster) kill(i int) {
	in := &c.instances[i]
	to := in.clients.Swap(nil)
	if to != nil {
		select {
		case <-in.process.Exited:
			c.t.Errorf("instance %d ended by itself: %v", i, in.process.Err)
		default:
		}
		defer to.once.Close()
		defer to.patient.Close()
	}
	if in.process != nil {
		in.process.Stop(os.Kill)
	}
}

func (c *cluster) startAll() {
	for i := range c.instances {
		c.start(i)
	}
}

func (c *cluster) killAll() {
	for i := range c.instances {
		c.kill(i)
	}
}

// client returns the patient client of an instance that is up.
func (c *cluster) client(n int) *client.Client {
	return c.instances[n%instanceCount].clients.Load().patient
}

func comesToHold(within time.Duration, condition func() bool) bool {
	for start := time.Now(); !condition(); time.Sleep(tick) {
		if time.Since(start) > within {
			return false
		}
	}
	return true
}

func await(t *testing.T, what string, condition func() bool) {
	t.Helper()
	if !comesToHold(patience, condition) {
		t.Fatalf("waited %v for %s", patience, what)
	}
}
