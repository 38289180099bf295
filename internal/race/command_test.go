package race

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/db/scratch/scratchtest"
	"github.com/stockade/stockade/internal/server/binary"
)

type object = map[string]json.RawMessage

func decode[T any](t *testing.T, text []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatalf("%v: %s", err, text)
	}
	return value
}

func checkFields(t *testing.T, got object, want string) {
	t.Helper()
	if got, want := slices.Sorted(maps.Keys(got)), slices.Sorted(strings.FieldsSeq(want)); !slices.Equal(got, want) {
		t.Errorf("the fields are %q, want %q", got, want)
	}
}

func TestCommandPrintsOnlyJSONAndRacesBesideTheShop(t *testing.T) {
	binary.Path(t) // it is built before TMPDIR moves
	location, folder, temporary := dbtest.New(t, db.SQLite), t.TempDir(), t.TempDir()
	shop := scratchtest.NewShop(t, location)
	t.Setenv("STOCKADE_DB", location)
	t.Setenv("STOCKADE_STRATEGY", "pessimistic")
	t.Setenv("TMPDIR", temporary)
	page, figure := filepath.Join(folder, "race.html"), filepath.Join(folder, "race.svg")
	out := binary.Run(t, "race", "--json", "--html", page, "--svg", figure, "--buyers=20", "--stock=5", "--duration=20ms", "--workloads", "hot-sku, last-units")
	if out.Status != 0 || !strings.Contains(out.Stderr, " at "+filepath.Dir(location)+": ") || !strings.Contains(out.Stderr, "orders/s") {
		t.Fatalf("%+v", out)
	}
	shop.CheckUntouched()
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("%v is left behind", left)
	}

	const heat = "workload strategy rounds seconds orders refusals cancels orders_per_second p50_ms p99_ms transactions " +
		"retries deadlocks timeouts withdrawn oversold undersold lost_updates audit faults"
	report := decode[object](t, []byte(out.Stdout))
	checkFields(t, report, "version started_at database hardware connections buyers stock duration_seconds passed workloads results wrong_designs skipped")
	checkFields(t, decode[[]object](t, report["wrong_designs"])[0], heat+" flaw caught trace moral")
	checkFields(t, decode[[]object](t, report["skipped"])[0], "strategy reason")
	first := decode[[]object](t, report["results"])[0]
	checkFields(t, first, heat)
	if string(first["faults"]) != "[]" || string(first["strategy"]) != `"batch"` || string(report["buyers"]) != "20" {
		t.Errorf("%s", out.Stdout)
	}
	for _, file := range []string{page, figure} {
		if text, err := os.ReadFile(file); err != nil || !bytes.Contains(text, []byte(">pessimistic</text>")) {
			t.Errorf("%s has no chart: %v", file, err)
		}
	}
}

func TestCommandTakesRedisFromItsVariable(t *testing.T) {
	t.Setenv("STOCKADE_REDIS", "not a URL")
	if out := binary.Run(t, "race", "--strategies=redis-lock"); out.Status != 2 || !strings.Contains(out.Stderr, "cannot use the Redis server") {
		t.Errorf("%+v", out)
	}
}

func TestCommandRefusesBadFlagsBeforeRacing(t *testing.T) {
	location := dbtest.New(t, db.SQLite)
	shop := scratchtest.NewShop(t, location)
	for flags, want := range map[string]string{
		"--buyers=0":                         "--buyers must be from 1 to 10000",
		"--buyers=10001":                     "--buyers must be",
		"--stock=-1":                         "--stock must be",
		"--duration=0s":                      "--duration must be",
		"--duration=5":                       "missing unit",
		"--db-connections=0":                 "--db-connections must be",
		"--workload=hot":                     `no workload "hot": choose from last-units, hot-sku`,
		"--strategy=batch,fast":              `no strategy "fast": choose from batch`,
		"--strategies=redis-lock":            "--redis URL",
		"--redis=localhost":                  "edis",
		"--svg=a.svg --workloads=one-wallet": "hot-sku",
		"--svg=a --html=./a":                 "a file each",
		"--html=missing/race.html":           "--html: open missing/race.html",
		"--html=.":                           "is a folder",
		"--html=" + location:                 "would overwrite the database",
		"--db=oracle://localhost/shop":       "oracle://",
	} {
		out := binary.Run(t, append([]string{"race"}, strings.Fields(flags)...)...)
		if out.Status != 2 || out.Stdout != "" || !strings.Contains(out.Stderr, want) || strings.Contains(out.Stderr, "Racing on") {
			t.Errorf("%s: %+v", flags, out)
		}
	}
	shop.CheckUntouched()
}

// startRace races batch on one hot SKU, in a process of its own. Its output may be read once it has ended.
func startRace(t *testing.T, location, duration string) (*daemon.Process, *bytes.Buffer) {
	t.Helper()
	var output bytes.Buffer
	cmd := exec.Command(binary.Path(t), "race", "--db", location, "--strategies=batch", "--workloads=hot-sku", "--buyers=4", "--duration", duration)
	cmd.Stdout, cmd.Stderr = &output, &output
	process, err := daemon.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { process.Stop(os.Kill) })
	return process, &output
}

var errNotYet = errors.New("the race has not come so far")

// inScratch runs a statement on a server's scratch SKUs, which %s names, and fails until it meets a row.
func inScratch(t *testing.T, shop *scratchtest.Shop, statement string) error {
	t.Helper()
	names := shop.Scratches()
	if len(names) == 0 {
		return errNotYet
	}
	return shop.Read(t.Context(), func(q db.Querier) error {
		rows, err := q.Exec(fmt.Sprintf(statement, names[0]+".skus"))
		if err == nil && rows == 0 {
			return errNotYet
		}
		return err
	})
}

func TestInterruptedCommandLeavesNothingBehind(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		shop := scratchtest.NewShop(t, location)
		// The first finds it making its tables, and on a server the second finds it selling.
		for signal, selling := range map[os.Signal]bool{syscall.SIGTERM: false, os.Interrupt: shop.Engine() != db.SQLite} {
			process, output := startRace(t, location, "2m")
			err := process.Await(func() error {
				if selling {
					return inScratch(t, shop, "update %s set name = name where sku = 'hot-1' and sold > 0")
				} else if len(shop.Scratches()) == 0 {
					return errNotYet
				}
				return nil
			})
			if process.Stop(signal); err != nil || process.ProcessState.ExitCode() != 2 || !strings.Contains(output.String(), "interrupted") {
				t.Errorf("%v: %v, %v: %s", signal, err, process.Err, output)
			}
			shop.CheckUntouched()
		}
	})
}

func TestCommandExitsWith1WhenARightStrategyFailsItsChecks(t *testing.T) {
	location := dbtest.New(t, db.PostgreSQL)
	shop := scratchtest.NewShop(t, location)
	for _, duration := range []string{"300ms", "3s", "30s"} {
		process, output := startRace(t, location, duration)
		missed := process.Await(func() error {
			return inScratch(t, shop, "update %s set available = available + 7 where sku = 'hot-1'")
		})
		if <-process.Exited; missed != nil || process.Err == nil { // the heat was over too soon
			continue
		}
		if process.ProcessState.ExitCode() != 1 || !strings.Contains(output.String(), "FAILED batch: a failed audit") {
			t.Errorf("%v: %s", process.Err, output)
		}
		shop.CheckUntouched()
		return
	}
	t.Error("a counter that was changed behind the engine's back went unnoticed")
}
