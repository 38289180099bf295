package main

import (
	"bytes"
	"cmp"
	"io"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/stockade/stockade/internal/db"
)

const addedDelay = 2 * time.Millisecond

var defaultPorts = map[db.Engine]string{db.PostgreSQL: "5432", db.MySQL: "3306"}

// far puts a relay between an instance and its database.
func far(workers int, flags ...string) func(*bench) (result, error) {
	return func(b *bench) (result, error) {
		location, err := url.Parse(b.location)
		if err != nil || location.Hostname() == "" || strings.Contains(location.Host, ",") {
			return result{}, skipped("the database is not at one TCP address")
		}
		server := net.JoinHostPort(location.Hostname(), cmp.Or(location.Port(), defaultPorts[b.db.Engine()]))
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return result{}, err
		}
		defer listener.Close()
		go func() {
			for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
				go relay(near, server)
			}
		}()
		location.Host = listener.Addr().String()
		return b.drive(location.String(), b.atMost(workers), placing(hot), flags...)
	}
}

// relay delays only the answers: one timer errs less than two. A delay does not hold up what follows
// it, so the link loses no bandwidth.
func relay(near net.Conn, server string) {
	defer near.Close()
	remote, err := net.Dial("tcp", server)
	if err != nil {
		return
	}
	go func() {
		defer remote.Close()
		_, _ = io.Copy(remote, near) // either side's end is the relay's
	}()

	type packet struct {
		data []byte
		due  time.Time
	}
	onTheWay := make(chan packet, 1024)
	go func() {
		defer close(onTheWay)
		buffer := make([]byte, 64<<10)
		for n, err := remote.Read(buffer); err == nil; n, err = remote.Read(buffer) {
			onTheWay <- packet{bytes.Clone(buffer[:n]), time.Now().Add(addedDelay)}
		}
	}()
	for p := range onTheWay {
		time.Sleep(time.Until(p.due))
		_, _ = near.Write(p.data) // if it has gone, the copy above ends too
	}
}
