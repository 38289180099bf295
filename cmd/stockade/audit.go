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

const (
	allClean   = "Clean: every counter matches its history."
	mendByHand = "Where the books themselves are damaged, put the named row back as a backup has it, and audit again."
)

type auditCommand struct{ databaseFlag }

func (c *auditCommand) Run(ctx context.Context) error {
	return c.with(ctx, db.Options{MustExist: true, Connections: 1}, func(database *db.DB) error {
		report, err := runAudit(ctx, database)
		if err != nil {
			return err
		}
		return printAudit(report)
	})
}

func runAudit(ctx context.Context, database *db.DB) (audit.Report, error) {
	progress, hideProgress := auditProgress()
	defer hideProgress()
	report, err := audit.Run(ctx, database, audit.Options{Progress: progress})
	if err != nil {
		return report, fmt.Errorf("the audit could not finish: %w", err)
	}
	return report, nil
}

// auditProgress draws on standard error, if that is a terminal.
func auditProgress() (show func(audit.Progress), hide func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil, func() {}
	}
	return showAuditProgress, func() { fmt.Fprint(os.Stderr, clearLine) }
}

func showAuditProgress(p audit.Progress) {
	doing := "Reading"
	if p.SecondReading {
		doing = "Tracing a discrepancy through"
	}
	fmt.Fprintf(os.Stderr, "%s%s %s: %d of %d rows", clearLine, doing, p.Table, p.Rows, p.Of)
}

func printDiscrepancies(report audit.Report, prefix func(audit.Discrepancy) string) {
	for _, discrepancy := range report.Discrepancies {
		fmt.Println(prefix(discrepancy) + discrepancy.String())
	}
	if unlisted := report.Total - int64(len(report.Discrepancies)); unlisted > 0 {
		fmt.Printf("and at least %d more\n", unlisted)
	}
}

func printAudit(report audit.Report) error {
	printDiscrepancies(report, func(audit.Discrepancy) string { return "" })
	fmt.Printf("Orders: %d. Refunds: %d. SKUs: %d. Wallets: %d. Coupons: %d. Likes: %d.\n", report.Rows["orders"],
		report.Rows["refunds"], report.Rows["skus"], report.Rows["wallets"], report.Rows["coupons"], report.Rows["likes"])
	if !report.Clean() {
		fmt.Printf("Not clean. Discrepancies: %d.\n", report.Total)
		if report.Unrepairable < report.Total {
			fmt.Println("To see what can be put right, run: stockade repair --dry-run")
		} else {
			fmt.Println(mendByHand)
		}
		return errFound
	}
	_, err := fmt.Println(allClean)
	return err
}
