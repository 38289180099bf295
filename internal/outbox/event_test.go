package outbox

import (
	"strings"
	"testing"
)

func TestALineWithoutALabelIsAnError(t *testing.T) {
	var labels Labels
	for _, line := range []string{``, `{}`, `{"id":"evt_1"}`, `{"id":"evt_1","data":{"type":"order.held"}}`, `{"id":`, `{"id":"evt_1","type":"ord`} {
		if label, err := labels.Of(Event{1, []byte(line)}); err == nil {
			t.Errorf("%s has the label %v", line, label)
		}
	}
}

func BenchmarkLabel(b *testing.B) {
	var labels Labels
	event := Event{1, []byte(`{"id":"evt_k3v7q2m5x4c6b7n2a5zd0","type":"order.confirmed","timestamp":"2030-01-31T09:00:00Z","data":"` + strings.Repeat("x", 400) + `"}`)}
	for b.Loop() {
		if _, err := labels.Of(event); err != nil {
			b.Fatal(err)
		}
	}
}
