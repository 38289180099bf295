//go:build unix

package torture

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// buildChanged compiles the command with pairs of old and new text replaced in one file. The overlay
// leaves the source tree alone.
func buildChanged(t *testing.T, name string, oldAndNew ...string) string {
	file, err := filepath.Abs(filepath.Join("..", "..", name))
	must(t, err)
	source, err := os.ReadFile(file)
	must(t, err)
	for i := 0; i < len(oldAndNew); i += 2 {
		if n := strings.Count(string(source), oldAndNew[i]); n != 1 {
			t.Fatalf("%s has %q %d times: point this change at where that is now", name, oldAndNew[i], n)
		}
	}
	folder := t.TempDir()
	changed, overlay, program := filepath.Join(folder, "changed.go"), filepath.Join(folder, "overlay.json"), filepath.Join(folder, "stockade")
	must(t, os.WriteFile(changed, []byte(strings.NewReplacer(oldAndNew...).Replace(string(source))), 0o600))
	must(t, os.WriteFile(overlay, []byte(describe(map[string]map[string]string{"Replace": {file: changed}})), 0o600))
	build := exec.CommandContext(t.Context(), "go", "build", "-overlay", overlay, "-ldflags=-s", "-o", program, "../../cmd/stockade")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return program
}
