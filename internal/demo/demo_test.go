package demo_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/demo"
	"github.com/stockade/stockade/internal/server/binary"
	"github.com/stockade/stockade/wire"
)

func TestMain(m *testing.M) { daemon.Main(m) }

var (
	linkLine = regexp.MustCompile(`http://127\.0\.0\.1:\d+/console/sign-in\?link=\w+`)
	curlLine = regexp.MustCompile(`curl (\S+)/v1/.* Bearer (\w+)`)
)

// await reads on to the first line that matches.
func await(t *testing.T, lines *bufio.Scanner, pattern *regexp.Regexp) []string {
	t.Helper()
	for lines.Scan() {
		if match := pattern.FindStringSubmatch(lines.Text()); match != nil {
			return match
		}
	}
	t.Fatalf("the demo ended without printing %s", pattern)
	return nil
}

func TestSaleEndsAtExactlyZero(t *testing.T) {
	t.Parallel()
	const units = 120
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	output, out := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- demo.Run(ctx, demo.Options{Listen: "127.0.0.1:0", Units: units, Length: time.Second, Out: out})
		out.Close()
	}()
	lines := bufio.NewScanner(output)
	call := await(t, lines, curlLine)
	await(t, lines, regexp.MustCompile(`^Sold out\. [1-9]\d* orders were confirmed, [1-9]\d* holds were given up, and [1-9]\d* attempts were refused`))
	await(t, lines, regexp.MustCompile(`found 0 discrepancies`))
	go func() { _, _ = io.Copy(io.Discard, output) }()

	api := client.New(call[1], call[2])
	defer api.Close()
	skus, err := client.Collect(api.SKUs(ctx, client.SKUFilter{Product: new("field-jacket")}))
	if err != nil {
		t.Fatal(err)
	}
	var total wire.SKU
	for _, sku := range skus {
		total.Available, total.Held, total.Sold = total.Available+sku.Available, total.Held+sku.Held, total.Sold+sku.Sold
	}
	if total.Available != 0 || total.Held != 0 || total.Sold != units {
		t.Errorf("%d available, %d held and %d sold, want 0, 0 and %d", total.Available, total.Held, total.Sold, units)
	}
	stop()
	if err := <-ended; err != nil {
		t.Error(err)
	}
}

func TestCommandSignsInAndLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGHUP} {
		folder := t.TempDir()
		output, out, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		defer output.Close()
		cmd := exec.Command(binary.Path(t), "demo")
		cmd.Dir, cmd.Stdout, cmd.Stderr = folder, out, t.Output()
		cmd.Env = append(os.Environ(), "TMPDIR="+folder, "STOCKADE_DB="+filepath.Join(folder, "real.db"))
		process, err := daemon.Start(cmd)
		if out.Close(); err != nil {
			t.Fatal(err)
		}
		defer process.Stop(os.Kill)

		jar, _ := cookiejar.New(nil)
		response, err := (&http.Client{Jar: jar}).Get(await(t, bufio.NewScanner(output), linkLine)[0])
		if err != nil {
			t.Fatal(err)
		}
		page, _ := io.ReadAll(response.Body)
		if response.Body.Close(); !strings.Contains(string(page), "Hottest SKUs") {
			t.Errorf("the link led to %s, not to the overview", response.Request.URL.Path)
		}
		if running, _ := os.ReadDir(folder); len(running) != 1 || !running[0].IsDir() {
			t.Errorf("while it runs there are %v, want only its own folder", running)
		}

		if process.Stop(signal); process.Err != nil {
			t.Errorf("%v in mid-sale ended it with %v", signal, process.Err)
		}
		if left, _ := os.ReadDir(folder); len(left) != 0 {
			t.Errorf("%v left %v behind", signal, left)
		}
	}
}
