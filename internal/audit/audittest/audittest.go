// Package audittest ends a test with an audit.
package audittest

import (
	"context"
	"testing"

	"github.com/stockade/stockade/internal/audit"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/connect"
)

// Check fails the test unless the database at the location audits clean. It may be called in a cleanup.
func Check(tb testing.TB, location string) {
	tb.Helper()
	ctx := context.WithoutCancel(tb.Context())
	database, err := connect.Open(ctx, location, db.Options{MustExist: true, Connections: 1})
	if err != nil {
		tb.Errorf("audit could not open the database: %v", err)
		return
	}
	defer database.Close()
	report, err := audit.Run(ctx, database, audit.Options{})
	if err != nil {
		tb.Errorf("audit could not run: %v", err)
	}
	for _, discrepancy := range report.Discrepancies {
		tb.Errorf("audit: %s", discrepancy)
	}
}
