package mysql

import (
	"maps"
	"strings"
	"testing"
)

func TestSettingsThatBreakTheGuaranteeAreRefused(t *testing.T) {
	for _, c := range []struct {
		changed variables
		naming  string
	}{
		{variables{}, ""},
		{variables{"version": "10.11.0-MariaDB-log", "innodb_flush_log_at_trx_commit": "3"}, ""},
		{variables{"group_replication_group_name": "g", "group_replication_single_primary_mode": "ON"}, ""},
		{variables{"log_bin": "OFF", "sync_binlog": "0"}, ""},
		{variables{"version": "5.7.44"}, "5.7.44"},
		{variables{"version": "10.6.2-MariaDB"}, "10.11"},
		{variables{"wsrep_on": "ON"}, "Galera"},
		{variables{"group_replication_group_name": "g", "group_replication_single_primary_mode": "OFF"}, "single_primary_mode"},
		{variables{"innodb_flush_log_at_trx_commit": "2"}, "innodb_flush_log_at_trx_commit"},
		{variables{"sync_binlog": "0"}, "sync_binlog"},
		{variables{"binlog_format": "STATEMENT"}, "binlog_format"},
		{variables{"max_allowed_packet": "4194304"}, "max_allowed_packet"},
	} {
		all := variables{
			"version": "8.4.0", "read_only": "OFF", "innodb_flush_log_at_trx_commit": "1", "max_allowed_packet": "67108864",
			"log_bin": "ON", "sync_binlog": "1", "binlog_format": "ROW",
		}
		maps.Copy(all, c.changed)
		if err := all.check(false); (err == nil) != (c.naming == "") || err != nil && !strings.Contains(err.Error(), c.naming) {
			t.Errorf("%v gave %v, want %q", c.changed, err, c.naming)
		}
	}
}
