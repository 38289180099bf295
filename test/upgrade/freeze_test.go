//go:build freeze

package upgrade_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/redislock/redistest"
)

var into = flag.String("into", "", "the new folder")

// freezer drives a released binary.
type freezer struct {
	*testing.T
	frozen
	location string
	raw      rawDatabase
	api      *apitest.Client
	url      string
	process  *daemon.Process
	// repeats are the keyed requests so far.
	repeats []exchange
}

func TestFreeze(t *testing.T) {
	must(t, os.Mkdir(*into, 0o755)) // a shop that is frozen stays as it is
	f := &freezer{T: t, location: dbtest.New(t, db.SQLite)}
	f.Secrets, f.Orders = map[string]string{}, map[string]string{}

	f.serve("--nats", f.startNATS(), "--currency", "EUR")
	f.raw = openRaw(t, f.location)
	f.trade()
	f.makeKeys()
	f.process.Stop(os.Interrupt)

	locks := redistest.Start(t)
	f.serve("--strategy", "redis-saga", "--redis", locks.URL)
	f.oweDeliveries()
	f.crashInSagas(locks)
	f.outliveDeadlines()
	f.write(rowsFile, dumpRows(f.raw))
	for _, engine := range dbtest.Engines {
		location := dbtest.New(t, engine)
		f.run("keys", "create", "--db", location)
		f.write(string(engine)+".sql", dumpTables(openRaw(t, location), location))
	}

	f.serve()
	f.record()
	answers, err := json.MarshalIndent(f.frozen, "", " ")
	must(t, err)
	f.write(answersFile, string(answers)+"\n")
	f.run("audit", "--db", f.location)
}

func (f *freezer) write(name, text string) {
	must(f, os.WriteFile(filepath.Join(*into, name), []byte(text), 0o644))
}

func (f *freezer) start(cmd *exec.Cmd, ready string) *daemon.Process {
	process, err := daemon.Start(cmd)
	must(f, err)
	f.Cleanup(func() { process.Stop(os.Kill) })
	must(f, process.Await(func() error {
		response, err := http.Get(ready)
		if err != nil {
			return err
		}
		return response.Body.Close()
	}))
	return process
}

func (f *freezer) port() string {
	port, err := daemon.FreePort()
	must(f, err)
	return port
}

func (f *freezer) serve(flags ...string) {
	address := "127.0.0.1:" + f.port()
	cmd := exec.Command(*release, append([]string{
		"serve", "--db", f.location, "--listen", address, "--admin-key", apitest.AdminKey, "--webhook-allow", "127.0.0.1/32",
	}, flags...)...)
	cmd.Stderr, f.url = f.Output(), "http://"+address
	f.process, f.api = f.start(cmd, f.url+"/readyz"), apitest.New(f, f.url)
}

func (f *freezer) startNATS() string {
	port, monitor := f.port(), f.port()
	f.start(exec.Command(daemon.Find(f, "nats-server"), "-a", "127.0.0.1", "-p", port, "-m", monitor, "-js", "-sd", f.TempDir()),
		"http://127.0.0.1:"+monitor+"/healthz")
	return "nats://127.0.0.1:" + port
}

func (f *freezer) run(args ...string) string {
	cmd := exec.Command(*release, args...)
	cmd.Stderr = f.Output()
	output, err := cmd.Output()
	if err != nil {
		f.Fatalf("%v: %v: %s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (f *freezer) await(condition string) {
	must(f, f.process.Await(func() error {
		if f.raw.number("select "+condition) == 0 {
			return fmt.Errorf("not yet: %s", condition)
		}
		return nil
	}))
}

func (f *freezer) makeKeys() {
	for name, scope := range map[string]string{"read": "read", "checkout": "checkout", "revoked": "admin"} {
		f.Secrets[name] = f.run("keys", "create", "--db", f.location, "--scope", scope, "--name", "Kasse für "+name)
	}
	f.run("keys", "revoke", "--db", f.location, f.Secrets["revoked"])

	signedIn := f.api.With("Content-Type", "application/x-www-form-urlencoded").
		Do("POST /console/sign-in", url.Values{"key": {apitest.AdminKey}}.Encode()).Is(http.StatusSeeOther)
	f.Secrets["cookie"], _, _ = strings.Cut(signedIn.Header.Get("Set-Cookie"), ";")
}

// oweDeliveries leaves one webhook stopped, and one with deliveries to try again.
func (f *freezer) oweDeliveries() {
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.WriteHeader(map[string]int{"/gone": http.StatusGone, "/owed": http.StatusInternalServerError}[r.URL.Path])
	}))
	f.Cleanup(receiver.Close)
	gone := f.api.Do("POST /v1/webhooks", `{"url": "%s/gone"}`, receiver.URL).Is(201)
	owed := f.api.Do("POST /v1/webhooks", `{"url": "%s/owed", "types": ["points.adjusted"]}`, receiver.URL).Is(201)
	f.Secrets["gone_id"], f.Secrets["webhook"] = gone.Text("id"), owed.Text("secret")
	f.keyed("owed-1", "POST /v1/members/owed/points", `{"delta": 1, "reason": "retried"}`)
	f.await("count(*) = 2 from deliveries where attempts > 0")
}

// crashInSagas keeps two orders from their second SKU, and kills the instance just after a last commit.
func (f *freezer) crashInSagas(locks *redistest.Server) {
	var namespace string
	must(f, f.raw.QueryRow("select name from lock_namespace").Scan(&namespace))
	must(f, locks.Client().Set(f.Context(), "stockade:"+namespace+":saga-z", "the test", time.Hour).Err())
	for key, body := range sagaOrders {
		go f.api.Once().Keyed(key).Do("POST /v1/orders", body)
	}
	f.await("count(*) = 2 from sagas where taken like '%saga-b%'")
	f.keyed("owed-2", "POST /v1/members/owed/points", `{"delta": 2, "reason": "pending"}`)
	f.process.Stop(os.Kill)
	if f.raw.number("select count(*) from unnumbered") == 0 {
		f.Fatal("the last event was numbered before the crash: try again")
	}
}

// outliveDeadlines is the only write that the release does not make itself, as it allows a hold a
// week at most, a session a day, and a saga seconds.
func (f *freezer) outliveDeadlines() {
	far := time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro()
	f.raw.exec(fmt.Sprintf(`update orders set expires_at = %[1]d where status = 'held';
		update passes set expires_at = %[1]d; update sagas set deadline = %[1]d`, far))
}

// record asks for everything that the shop has, and repeats every keyed request.
func (f *freezer) record() {
	ask := func(e exchange) *apitest.Answer {
		answer := e.send(f.api)
		if answer.Err != nil || answer.Status >= 500 {
			f.Fatal(answer)
		}
		e.Status, e.Replayed, e.ETag, e.Answer = answer.Status, answer.Replayed(), answer.Header.Get("ETag"), answer.Body
		f.Exchanges = append(f.Exchanges, e)
		return answer
	}
	for _, path := range f.reads() {
		for next := path; next != ""; {
			cursor := ask(exchange{Request: "GET " + next}).Is(200).Text("next_cursor")
			if next = ""; cursor != "" {
				next = path + "&cursor=" + url.QueryEscape(cursor)
			}
		}
	}
	for _, e := range append(f.repeats, refusals...) {
		ask(e)
	}
}
