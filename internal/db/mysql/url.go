package mysql

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"
)

// urlParameters have the names of the mysql client's options.
var urlParameters = []string{"ssl-mode", "ssl-ca", "ssl-cert", "ssl-key", "socket"}

// parseURL never quotes the URL, as a badly escaped password can end up in any part of it.
func parseURL(location string) (*mysql.Config, error) {
	malformed := errors.New("a MySQL URL reads mysql://USER:PASSWORD@HOST:PORT/DATABASE, with the password's punctuation percent-encoded")
	u, err := url.Parse(location)
	if err != nil {
		return nil, malformed
	}
	query, err := url.ParseQuery(u.RawQuery)
	if err != nil || u.Fragment != "" || strings.Contains(u.Path, "@") || strings.Contains(u.Host, ",") {
		return nil, malformed
	}
	for name := range query {
		if !slices.Contains(urlParameters, name) {
			return nil, fmt.Errorf("a MySQL URL takes only the parameters %s", strings.Join(urlParameters, ", "))
		}
	}
	config, host := mysql.NewConfig(), cmp.Or(u.Hostname(), "127.0.0.1")
	config.User, config.DBName = u.User.Username(), strings.TrimPrefix(u.Path, "/")
	config.Passwd, _ = u.User.Password()
	config.Net, config.Addr = "tcp", net.JoinHostPort(host, cmp.Or(u.Port(), "3306"))
	if query.Has("socket") {
		config.Net, config.Addr = "unix", query.Get("socket")
	}
	return config, setTLS(config, host, query)
}

func setTLS(config *mysql.Config, host string, query url.Values) error {
	settings, mode := &tls.Config{ServerName: host}, "PREFERRED"
	if query.Has("ssl-ca") {
		authorities, err := os.ReadFile(query.Get("ssl-ca"))
		if err != nil {
			return fmt.Errorf("ssl-ca: %w", err)
		}
		if settings.RootCAs = x509.NewCertPool(); !settings.RootCAs.AppendCertsFromPEM(authorities) {
			return errors.New("ssl-ca: the file holds no PEM certificate")
		}
		mode = "VERIFY_IDENTITY"
	}
	if query.Has("ssl-cert") || query.Has("ssl-key") {
		certificate, err := tls.LoadX509KeyPair(query.Get("ssl-cert"), query.Get("ssl-key"))
		if err != nil {
			return fmt.Errorf("ssl-cert and ssl-key: %w", err)
		}
		settings.Certificates = []tls.Certificate{certificate}
	}
	switch mode = strings.ToUpper(cmp.Or(query.Get("ssl-mode"), mode)); mode {
	case "DISABLED":
		return nil
	case "PREFERRED", "REQUIRED":
		if settings.RootCAs != nil {
			return errors.New("ssl-ca needs ssl-mode=VERIFY_CA or VERIFY_IDENTITY, as the other modes check no certificate")
		}
		settings.InsecureSkipVerify, config.AllowFallbackToPlaintext = true, mode == "PREFERRED"
	case "VERIFY_CA":
		if settings.RootCAs == nil {
			return errors.New("ssl-mode=VERIFY_CA needs ssl-ca")
		}
		settings.InsecureSkipVerify, settings.VerifyConnection = true, verifyChain(settings.RootCAs)
	case "VERIFY_IDENTITY":
	default:
		return errors.New("ssl-mode must be DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY")
	}
	config.TLS = settings
	return nil
}

// verifyChain checks who signed the server's certificate, and not whose it is.
func verifyChain(roots *x509.CertPool) func(tls.ConnectionState) error {
	return func(state tls.ConnectionState) error {
		opts := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
		for _, certificate := range state.PeerCertificates[1:] {
			opts.Intermediates.AddCert(certificate)
		}
		_, err := state.PeerCertificates[0].Verify(opts)
		return err
	}
}
