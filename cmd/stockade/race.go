package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/stockade/stockade/internal/race"
)

type raceCommand struct {
	durableStorageFlag
	DB            string        `placeholder:"PATH|URL" help:"Race in a scratch schema on this postgres:// or mysql:// server, or in a scratch file beside this SQLite file. Its data is never touched. Default: a temporary SQLite file."`
	Redis         string        `placeholder:"URL" help:"The redis:// server that the redis strategies lock on. Without it they are skipped."`
	DBConnections int           `default:"${connections}" help:"The most connections to the database."`
	Buyers        int           `default:"500" help:"How many buyers order at once."`
	Stock         int64         `default:"100" help:"The units, coupons or orders' worth of points in a sale that sells out."`
	Duration      time.Duration `default:"1s" help:"How long each strategy runs on each workload."`
	Workloads     []string      `aliases:"workload" placeholder:"NAME" help:"Only these of last-units, hot-sku, opposite-carts, coupon-rush, one-wallet, spread-carts."`
	Strategies    []string      `aliases:"strategy" placeholder:"NAME" help:"Only these of ${strategies}, and the wrong designs no-lock, unlock-before-commit, unordered-locks."`
	JSON          bool          `help:"Print JSON in place of the tables."`
	HTML          string        `placeholder:"FILE" help:"Also write one self-contained page with charts."`
	SVG           string        `placeholder:"FILE" help:"Also write one chart: orders a second on one hot SKU."`
}

func (c *raceCommand) Run(ctx context.Context) error {
	plan, err := race.NewPlan(race.Config{
		DB: c.DB, Redis: c.Redis, Connections: c.DBConnections, Buyers: c.Buyers, Stock: c.Stock, Duration: c.Duration,
		Workloads: c.Workloads, Strategies: c.Strategies, Version: version(), Progress: os.Stderr, DurableStorage: c.DurableStorage,
	})
	if err != nil {
		return err
	}
	if err := c.checkFiles(plan); err != nil {
		return err
	}

	// A closed pipe or terminal must not end the process before the scratch data is dropped.
	endings := []os.Signal{syscall.SIGPIPE}
	if !signal.Ignored(syscall.SIGHUP) {
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(ctx, endings...)
	defer stop()
	defer runtime.KeepAlive(make([]byte, heapFloor))
	report, err := plan.Run(ctx)
	if err != nil {
		return err
	}

	show := report.WriteTable
	if c.JSON {
		show = report.WriteJSON
	}
	if err := errors.Join(saveReport(c.HTML, report.WriteHTML), saveReport(c.SVG, report.WriteSVG), show(os.Stdout)); err != nil {
		return err
	}
	if !report.Passed {
		return errFound
	}
	return nil
}

// checkFiles finds a mistake before the race, and not after it.
func (c *raceCommand) checkFiles(plan *race.Plan) error {
	if c.SVG != "" && !plan.HasChart() {
		return errors.New("--svg charts the right strategies on hot-sku, so --workloads and --strategies must leave some in")
	}
	if c.SVG != "" && filepath.Clean(c.SVG) == filepath.Clean(c.HTML) {
		return errors.New("--html and --svg need a file each")
	}
	return errors.Join(checkReportFile("--html", c.HTML), checkReportFile("--svg", c.SVG))
}

func checkReportFile(flag, path string) error {
	if path == "" {
		return nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		if err != nil {
			return fmt.Errorf("%s: %w", flag, err)
		}
		return errors.Join(file.Close(), os.Remove(path))
	case info.IsDir():
		return fmt.Errorf("%s: %s is a folder, so name a file in it", flag, path)
	case !info.Mode().IsRegular():
		return nil
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	defer file.Close()
	if start, _ := io.ReadAll(io.LimitReader(file, 16)); strings.HasPrefix(string(start), "SQLite format 3") {
		return fmt.Errorf("%s would overwrite the database %s", flag, path)
	}
	return nil
}

func saveReport(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var text bytes.Buffer
	if err := write(&text); err != nil {
		return err
	}
	if err := os.WriteFile(path, text.Bytes(), 0o666); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Wrote", path)
	return nil
}
