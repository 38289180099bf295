package dbtest

import (
	"os"
	"path/filepath"
	"testing"
)

// PostgresPair is a primary whose commits wait for one standby.
type PostgresPair struct {
	// URL names both servers, the first standby first.
	URL              string
	Primary, Standby *Postgres
}

// StartPostgresPair starts a pair of the test's own.
func StartPostgresPair(tb testing.TB) *PostgresPair {
	tb.Helper()
	primary := StartPostgres(tb)
	p := &PostgresPair{Primary: primary, Standby: &Postgres{server{program: primary.program}}}
	tb.Cleanup(p.Standby.remove)
	must(tb, p.Standby.reserveWithURL())
	p.URL = postgresURL("127.0.0.1:" + p.Standby.port + ",127.0.0.1:" + primary.port)
	must(tb, primary.Exec("alter system set synchronous_standby_names = '*'", "select pg_reload_conf()"))
	must(tb, p.cloneStandby())
	return p
}

// Failover crashes the primary, promotes the standby, and rebuilds the old primary as its standby.
// The two fields swap. Commits wait until the new standby runs, as it does on return.
func (p *PostgresPair) Failover() error {
	p.Primary.Crash()
	p.Primary, p.Standby = p.Standby, p.Primary
	if err := p.Primary.Exec("select pg_promote(wait => false)"); err != nil {
		return err
	}
	if err := p.Primary.Await("not pg_is_in_recovery()"); err != nil {
		return err
	}
	return p.cloneStandby()
}

func (p *PostgresPair) cloneStandby() error {
	if err := os.RemoveAll(filepath.Join(p.Standby.folder, "data")); err != nil {
		return err
	}
	err := p.Standby.tool("pg_basebackup", "-D", "data", "-d", p.Primary.URL, "--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest")
	if err != nil {
		return err
	}
	if err := p.Standby.Start(); err != nil {
		return err
	}
	return p.Primary.Await("exists (select from pg_stat_replication where sync_state = 'sync')")
}
