package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/daemon"
)

func TestReadmeSession(t *testing.T) {
	t.Parallel()
	const address = "http://127.0.0.1:8080"
	daemon.Find(t, "curl")
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := shellBlocks.FindAllStringSubmatch(string(readme), -1)
	session := slices.IndexFunc(blocks, func(block []string) bool { return strings.Contains(block[1], "curl") })
	if session < 0 || !strings.Contains(blocks[session][1], address) {
		t.Fatal("the README has no curl session with", address)
	}

	s := start(t, t.TempDir())
	shell := exec.CommandContext(t.Context(), daemon.Find(t, "sh"), "-eu", "-c", strings.ReplaceAll(blocks[session][1], address, s.URL))
	shell.Env, shell.Stderr = []string{"PATH=" + os.Getenv("PATH"), "KEY=" + s.firstKey()}, t.Output()
	output, err := shell.Output()
	if err != nil {
		t.Fatal(err)
	}

	type answer struct {
		SKU, ID, Code string
		Available     int
		Total         int
	}
	var got []answer
	for line := range bytes.Lines(output) {
		got = append(got, answer{})
		if err := json.Unmarshal(line, &got[len(got)-1]); err != nil {
			t.Fatalf("%v in:\n%s", err, output)
		}
	}
	if len(got) != 5 {
		t.Fatalf("want five answers in:\n%s", output)
	}
	order := answer{ID: got[2].ID, Total: 2500}
	if want := []answer{{SKU: "tee"}, {SKU: "tee", Available: 1}, order, order, {Code: "out_of_stock"}}; !slices.Equal(got, want) {
		t.Errorf("want %+v in:\n%s", want, output)
	}
}
