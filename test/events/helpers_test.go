package events_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func equal[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func contains(tb testing.TB, text, part string) {
	tb.Helper()
	if !strings.Contains(text, part) {
		tb.Fatalf("%q does not mention %q", text, part)
	}
}

func eventually(tb testing.TB, what string, happened func() bool) {
	tb.Helper()
	for start := time.Now(); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > patience {
			tb.Fatalf("gave up waiting until %s", what)
		}
	}
}

func run(tb testing.TB, command *exec.Cmd) {
	tb.Helper()
	if output, err := command.CombinedOutput(); err != nil {
		tb.Fatalf("%s: %v\n%s", command, err, output)
	}
}

func read(tb testing.TB, path string) string {
	tb.Helper()
	text, err := os.ReadFile(path)
	must(tb, err)
	return string(text)
}
