package database

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"maps"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/connect"
	"github.com/stockade/stockade/internal/db/dbtest"
)

func TestMySQLCutsNoValueAndNeedsInnoDB(t *testing.T) {
	t.Parallel()
	location := dbtest.New(t, db.MySQL)
	d := dbtest.Open(t, location)
	if err := commit(t, d, insert(strings.Repeat("x", 5000))); err == nil {
		t.Error("a key that does not fit was stored")
	}
	exec(t, d, "alter table refunds engine = MyISAM")
	wantRefused(t, location, "refunds is not an InnoDB table")
}

func TestAMySQLURLsFaultIsNamedAndItsPasswordIsNot(t *testing.T) {
	for rest, naming := range map[string]string{
		"u:secret@tcp(127.0.0.1:1)/shop":               "USER:PASSWORD@HOST",
		"u:secret/x@127.0.0.1:1/shop":                  "percent-encoded",
		"127.0.0.1:1/secret@127.0.0.1:1/shop":          "percent-encoded",
		"u:secret@127.0.0.1:1":                         "names no database",
		"u:secret@127.0.0.1:1/shop?tls=true":           "ssl-mode",
		"u:secret@127.0.0.1:1/shop?ssl-mode=on":        "VERIFY_IDENTITY",
		"u:secret@127.0.0.1:1/shop?ssl-mode=verify_ca": "needs ssl-ca",
	} {
		_, err := connect.Open(t.Context(), "mysql://"+rest, db.Options{})
		if err == nil || !strings.Contains(err.Error(), naming) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gave %v, want %q and no password", rest, err, naming)
		}
	}
}

// selfSigned writes a certificate for 127.0.0.1 and its key to one file, which the server's user can read.
func selfSigned(t *testing.T) string {
	t.Helper()
	private, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: rand.Text()}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	must(t, err)
	file, err := os.CreateTemp("", "stockade-*.pem")
	must(t, err)
	t.Cleanup(func() { os.Remove(file.Name()) })
	must(t, pem.Encode(file, &pem.Block{Type: "CERTIFICATE", Bytes: certificate}))
	must(t, pem.Encode(file, &pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(private)}))
	must(t, file.Chmod(0o644))
	must(t, file.Close())
	return file.Name()
}

func TestAMySQLServerOfItsOwn(t *testing.T) {
	t.Parallel()
	identity, stranger := selfSigned(t), selfSigned(t)
	server := dbtest.StartMariaDB(t, "--ssl-cert="+identity, "--ssl-key="+identity, "--ssl-ca="+identity)
	d := dbtest.Open(t, server.URL)

	t.Run("TLS", func(t *testing.T) {
		must(t, server.Exec("create user shop@'127.0.0.1' identified by 'p@ss/w:rd' require ssl"))
		must(t, server.Exec("grant select, insert, update, delete, create, alter, drop, index on shop.* to shop@'127.0.0.1'"))
		base, _, _ := strings.Cut(strings.Replace(server.URL, "root", "shop:p%40ss%2Fw%3Ard", 1), "?")
		byName := strings.Replace(base, "127.0.0.1", "localhost", 1)
		for _, location := range []string{
			base, base + "?ssl-mode=REQUIRED", base + "?ssl-ca=" + identity, byName + "?ssl-mode=VERIFY_CA&ssl-ca=" + identity,
			base + "?ssl-cert=" + identity + "&ssl-key=" + identity,
		} {
			must(t, dbtest.Open(t, location).Ready(t.Context()))
		}
		wantRefused(t, base+"?ssl-mode=DISABLED", "denied")
		wantRefused(t, base+"?ssl-mode=VERIFY_IDENTITY", "x509")
		wantRefused(t, base+"?ssl-mode=VERIFY_CA&ssl-ca="+stranger, "x509")
		wantRefused(t, byName+"?ssl-ca="+identity, "x509")
	})

	t.Run("not durable", func(t *testing.T) {
		must(t, server.Exec("set global innodb_flush_log_at_trx_commit = 2"))
		wantRefused(t, server.URL, "innodb_flush_log_at_trx_commit")
		must(t, server.Exec("set global innodb_flush_log_at_trx_commit = 1"))
	})

	t.Run("read-only", func(t *testing.T) {
		must(t, server.Exec("set global read_only = on"))
		wantError(t, d.Ready(t.Context()), db.ErrUnavailable)
		wantRefused(t, server.URL, "read-only")
		stored(t, open(t, server.URL, db.Options{MustExist: true}))
		must(t, server.Exec("set global read_only = off"))
		must(t, d.Ready(t.Context()))
	})

	t.Run("crash", func(t *testing.T) {
		must(t, commit(t, d, insert("kept")))
		wantError(t, batch(t, d, func(b db.Batch) error {
			must(t, b.Send(insert("lost")))
			server.Crash()
			return b.Commit()
		}), db.ErrUnavailable)
		wantError(t, d.Ready(t.Context()), db.ErrUnavailable)
		must(t, server.Start())
		if got := stored(t, d); !maps.Equal(got, entries{"kept": {text: "kept"}}) {
			t.Errorf("after a crash the rows are %v", got)
		}
	})
}
