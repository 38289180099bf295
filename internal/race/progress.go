package race

import (
	"fmt"
	"io"

	"github.com/stockade/stockade/internal/engine"
)

// progress names each heat as it begins, and finishes the line as it ends. It reads the same in a log.
type progress struct {
	to          io.Writer
	heats, done int
}

func (p *progress) begin(workload Workload, strategy engine.Strategy) {
	p.done++
	fmt.Fprintf(p.to, "[%2d/%d] %-14s  %-20s ", p.done, p.heats, workload.Name, strategy.Name)
}

func (p *progress) end(result Result, err error) {
	switch {
	case err != nil:
		fmt.Fprintln(p.to, "stopped")
	case len(result.Faults) > 0:
		fmt.Fprintf(p.to, "%7s orders/s, %s\n", whole(result.OrdersPerSecond), result.Faults[0])
	default:
		fmt.Fprintf(p.to, "%7s orders/s\n", whole(result.OrdersPerSecond))
	}
}
