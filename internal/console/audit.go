package console

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/stockade/stockade/internal/audit"
)

// auditor runs one audit at a time, apart from any request, and remembers the last.
type auditor struct {
	wanted chan struct{}

	mu   sync.Mutex
	last auditRun
}

// auditRun is an audit that is running or has ended. The zero value is none.
type auditRun struct {
	Started         time.Time
	Running, Failed bool
	Progress        audit.Progress
	Took            time.Duration
	Report          audit.Report
}

// Rows returns how many rows the audit read.
func (r auditRun) Rows() (rows int64) {
	for _, n := range r.Report.Rows {
		rows += n
	}
	return rows
}

// change edits the last run, and returns it.
func (a *auditor) change(edit func(*auditRun)) auditRun {
	a.mu.Lock()
	defer a.mu.Unlock()
	edit(&a.last)
	return a.last
}

func (a *auditor) state() auditRun { return a.change(func(*auditRun) {}) }

// start asks for an audit, unless one is running.
func (a *auditor) start() {
	a.change(func(r *auditRun) {
		if !r.Running {
			*r = auditRun{Started: time.Now().UTC(), Running: true}
			a.wanted <- struct{}{} // it has room for the one run
		}
	})
}

func (a *auditor) serve(ctx context.Context, log *slog.Logger, run func(audit.Options) (audit.Report, error)) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-a.wanted:
		}
		report, err := run(audit.Options{Progress: func(p audit.Progress) { a.change(func(r *auditRun) { r.Progress = p }) }})
		if err != nil && ctx.Err() == nil {
			log.Error("an audit could not run", "error", err)
		}
		a.change(func(r *auditRun) {
			r.Running, r.Failed, r.Report, r.Took = false, err != nil, report, time.Since(r.Started)
		})
	}
}

func (c *Console) auditPage(v *visit) error { return show(v, "audit", "Audit", c.auditor.state()) }

func (c *Console) startAudit(*visit) error {
	c.auditor.start()
	return nil
}
