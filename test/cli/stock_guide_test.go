package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/server/binary"
)

var (
	shellBlocks = regexp.MustCompile("(?s)```sh\n(.*?)```")
	// shownFields is a comment such as "# available: 3, sold: 6".
	shownFields = regexp.MustCompile(`(?m) +# (\w+: [-\w]+(?:, \w+: [-\w]+)*)$`)
)

// TestStockGuide runs the guide's commands, and holds each answer to the fields in its comment.
func TestStockGuide(t *testing.T) {
	t.Parallel()
	daemon.Find(t, "curl")
	guide, err := os.ReadFile("../../docs/stock.md")
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	s := start(t, folder)
	var script strings.Builder
	for _, block := range shellBlocks.FindAllStringSubmatch(string(guide), -1) {
		script.WriteString(shownFields.ReplaceAllString(strings.ReplaceAll(block[1], "http://127.0.0.1:8080", s.URL), "; echo '# $1'"))
	}
	shell := exec.CommandContext(t.Context(), daemon.Find(t, "sh"), "-eu", "-c", script.String())
	shell.Env = []string{"PATH=" + filepath.Dir(binary.Path(t)) + string(os.PathListSeparator) + os.Getenv("PATH"), "KEY=" + s.firstKey()}
	shell.Dir, shell.Stderr = folder, t.Output()
	output, err := shell.Output()
	if err != nil {
		t.Fatalf("%v after:\n%s", err, output)
	}

	answer, checked := "", 0
	for line := range strings.Lines(string(output)) {
		shown, isComment := strings.CutPrefix(strings.TrimSpace(line), "# ")
		if !isComment {
			answer = line
			continue
		}
		checked++
		for field := range strings.SplitSeq(shown, ", ") {
			name, want, _ := strings.Cut(field, ": ")
			if got := regexp.MustCompile(`"` + name + `":"?([-\w]+)`).FindStringSubmatch(answer); got == nil || got[1] != want {
				t.Errorf("the guide says %s of %s", field, answer)
			}
		}
	}
	if want := len(shownFields.FindAll(guide, -1)); checked == 0 || checked != want {
		t.Errorf("%d of the guide's %d answers were checked", checked, want)
	}
}
