package main

import (
	"context"
	"fmt"
	"os"

	"golang.org/x/term"

	"github.com/stockade/stockade/internal/audit"
	"github.com/stockade/stockade/internal/db"
)

// clearLine returns a terminal's cursor to the start of an empty line.
const clearLine = "\r\x1b[K"

type auditCommand struct{ databaseFlag }

func (c *auditCommand) Run(ctx context.Context) error {
	return c.with(ctx, db.Options{MustExist: true, Connections: 1}, func(database *db.DB) error {
		var opts audit.Options
		if term.IsTerminal(int(os.Stderr.Fd())) {
			opts.Progress = showAuditProgress
		}
		report, err := audit.Run(ctx, database, opts)
		if opts.Progress != nil {
			fmt.Fprint(os.Stderr, clearLine)
		}
		if err != nil {
			return fmt.Errorf("the audit could not finish: %w", err)
		}
		return printAudit(report)
	})
}

func showAuditProgress(p audit.Progress) {
	doing := "Reading"
	if p.SecondPass {
		doing = "Tracing a discrepancy through"
	}
	fmt.Fprintf(os.Stderr, "%s%s %s: %d of %d rows", clearLine, doing, p.Table, p.Rows, p.Of)
}

func printAudit(report audit.Report) error {
	for _, discrepancy := range report.Discrepancies {
		fmt.Println(discrepancy)
	}
	if unlisted := report.Total - int64(len(report.Discrepancies)); unlisted > 0 {
		fmt.Printf("and at least %d more\n", unlisted)
	}
	fmt.Printf("Orders: %d. Refunds: %d. SKUs: %d. Wallets: %d. Coupons: %d. Likes: %d.\n", report.Rows["orders"],
		report.Rows["refunds"], report.Rows["skus"], report.Rows["wallets"], report.Rows["coupons"], report.Rows["likes"])
	if !report.Clean() {
		fmt.Printf("Not clean. Discrepancies: %d.\n", report.Total)
		return errFound
	}
	_, err := fmt.Println("Clean: every counter matches its history.")
	return err
}
