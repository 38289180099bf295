package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
)

func commands() []scenario {
	all := []scenario{{"cli/backup", "orders backed up", "", backup}}
	for _, what := range []string{"catalog", "orders", "refunds", "points"} {
		all = append(all, scenario{"cli/export-" + what, "rows written as CSV", "", exporting(what)})
	}
	return append(all,
		scenario{"cli/import-catalog", "new SKUs with stock, as many as --members", "sql/cart", importing("catalog", "sku,price_minor,stock", "%s,2500,10\n")},
		scenario{"cli/import-points", "opening balances, as many as --members", "sql/cart", importing("points", "member,points", "%s,1000\n")},
	)
}

// runCommand times stockade from its start to its end. rows says afterwards how many it handled.
func (b *bench) runCommand(stdin io.Reader, stdout io.Writer, rows func() int, args ...string) (r result, err error) {
	cmd := b.command(b.location, args...)
	var complaints bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, &complaints
	start := time.Now()
	process, err := daemon.Start(cmd)
	if err != nil {
		return r, err
	}
	watch := time.NewTicker(10 * time.Millisecond)
	defer watch.Stop()
	for running := true; running; {
		select {
		case <-process.Exited:
			running = false
		case <-watch.C:
			r.PeakMiB = max(r.PeakMiB, peakMiB(process))
		}
	}
	if process.Err != nil {
		return r, fmt.Errorf("%w: %s", process.Err, &complaints)
	}
	took := time.Since(start).Seconds()
	r.done = rows()
	r.PerSecond, r.Note = float64(r.done)/took, fmt.Sprintf("%d in %.2f s", r.done, took)
	r.addCPU(process)
	return r, nil
}

// onEveryOrder times a command whose work grows with the orders stored.
func (b *bench) onEveryOrder(args ...string) (result, error) {
	stored, err := b.number("select count(*) from orders")
	if err != nil {
		return result{}, err
	}
	var output bytes.Buffer
	r, err := b.runCommand(nil, &output, func() int { return int(stored) }, args...)
	if err != nil {
		err = fmt.Errorf("%w%s", err, &output)
	}
	return r, err
}

func audit(b *bench) (result, error) { return b.onEveryOrder("audit") }

func backup(b *bench) (result, error) {
	if b.db.Engine() != db.SQLite {
		return result{}, skipped("only SQLite is backed up by Stockade")
	}
	copied := filepath.Join(filepath.Dir(b.location), "backup.db")
	defer os.Remove(copied)
	return b.onEveryOrder("backup", copied)
}

type lineCounter int

func (n *lineCounter) Write(p []byte) (int, error) {
	*n += lineCounter(bytes.Count(p, []byte("\n")))
	return len(p), nil
}

func exporting(what string) func(*bench) (result, error) {
	return func(b *bench) (result, error) {
		var lines lineCounter
		return b.runCommand(nil, &lines, func() int { return int(lines) - 1 }, "export", what)
	}
}

func importing(what, header, row string) func(*bench) (result, error) {
	return func(b *bench) (result, error) {
		file := bytes.NewBufferString(header + "\n")
		for range b.Members {
			fmt.Fprintf(file, row, newcomer())
		}
		return b.runCommand(file, nil, func() int { return b.Members }, "import", what, "-")
	}
}
