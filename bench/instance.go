package main

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/stockade/stockade/internal/daemon"
)

var adminKey = rand.Text()

// command returns stockade on a database. None of the user's own settings reach it.
func (b *bench) command(location string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.ctx, b.Binary, append(args, "--log-level", "warn")...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "STOCKADE_") })
	cmd.Env, cmd.Stderr = append(cmd.Env, "STOCKADE_DB="+location, "STOCKADE_ADMIN_KEY="+adminKey), b.log
	return cmd
}

// instance is a running stockade serve. Each scenario starts its own, so that its memory is its own too.
type instance struct {
	*daemon.Process
	address string
	conns   []*conn
}

func (i *instance) url() string { return "http://" + i.address }

// dial returns a connection that closes with the instance.
func (i *instance) dial() (*conn, error) {
	raw, err := net.Dial("tcp", i.address)
	if err != nil {
		return nil, err
	}
	c := &conn{Conn: raw, reader: bufio.NewReader(raw)}
	i.conns = append(i.conns, c)
	return c, nil
}

func (i *instance) ready() error {
	c, err := i.dial()
	if err != nil {
		return err
	}
	return c.get("/readyz")
}

// serving runs use on a new instance, and adds what that cost the instance to the result.
func (b *bench) serving(location string, flags []string, use func(*instance) (result, error)) (r result, err error) {
	port, err := daemon.FreePort()
	if err != nil {
		return r, err
	}
	i := &instance{address: "127.0.0.1:" + port}
	if i.Process, err = daemon.Start(b.command(location, append([]string{"serve", "--listen", i.address}, flags...)...)); err != nil {
		return r, err
	}
	if err = i.Await(i.ready); err == nil {
		r, err = use(i)
	}
	r.PeakMiB = max(r.PeakMiB, peakMiB(i.Process))
	for _, c := range i.conns {
		c.Close()
	}
	i.Stop(syscall.SIGTERM)
	r.addCPU(i.Process)
	return r, errors.Join(err, i.Err)
}

func (r *result) addCPU(ended *daemon.Process) {
	if state := ended.ProcessState; state != nil && r.done > 0 {
		r.CPU += float64((state.UserTime() + state.SystemTime()).Microseconds()) / float64(r.done)
	}
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peakMiB returns the most that a live process has had resident, or 0 if the system does not tell.
// The figure that wait returns is of no use: on Linux it starts at the parent's size.
func peakMiB(p *daemon.Process) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	found := highWaterMark.FindSubmatch(status)
	if found == nil {
		return 0
	}
	kib, _ := strconv.ParseFloat(string(found[1]), 64)
	return kib / 1024
}

// buyers returns a load with a connection for each worker, spread over the instances.
func (b *bench) buyers(workers int, do action, instances ...*instance) load {
	return timed(b.Duration, workers, func(worker int) (operation, error) {
		c, err := instances[worker%len(instances)].dial()
		return func() (int, error) { return do(b, c) }, err
	})
}
