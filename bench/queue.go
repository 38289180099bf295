package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/stockade/stockade/internal/daemon"
)

// withBroker runs use on a NATS server of its own.
func (b *bench) withBroker(use func(url string, link *nats.Conn) (result, error)) (result, error) {
	program, err := exec.LookPath("nats-server")
	if err != nil {
		if program, err = exec.LookPath("/usr/sbin/nats-server"); err != nil {
			return result{}, skipped("nats-server is not installed")
		}
	}
	port, err := daemon.FreePort()
	if err != nil {
		return result{}, err
	}
	store, err := os.MkdirTemp(b.folder, "nats-")
	if err != nil {
		return result{}, err
	}
	defer os.RemoveAll(store)
	broker, err := daemon.Start(exec.Command(program, "-js", "-a", "127.0.0.1", "-p", port, "-sd", store))
	if err != nil {
		return result{}, err
	}
	defer broker.Stop(os.Kill)
	var link *nats.Conn
	url := "nats://127.0.0.1:" + port
	if err := broker.Await(func() (err error) { link, err = nats.Connect(url); return err }); err != nil {
		return result{}, err
	}
	defer link.Close()
	return use(url, link)
}

// queued has each worker publish a request, and wait for its answer on a subject of its own.
func queued(kind string, body func(*bench) []byte) func(*bench) (result, error) {
	return func(b *bench) (result, error) {
		return b.withBroker(func(url string, link *nats.Conn) (result, error) {
			js, err := jetstream.New(link)
			if err != nil {
				return result{}, err
			}
			return b.serving(b.location, []string{"--nats", url}, func(*instance) (result, error) {
				return timed(b.Duration, b.Connections, func(worker int) (operation, error) {
					route, answers := kind+"."+strconv.Itoa(worker), make(chan *nats.Msg, 1)
					_, err := link.ChanSubscribe("stockade.results."+route, answers)
					return func() (int, error) { return 1, ask(b.ctx, js, "stockade.requests."+route, body(b), answers) }, err
				}).run(b.ctx)
			})
		})
	}
}

func ask(ctx context.Context, js jetstream.JetStream, subject string, body []byte, answers <-chan *nats.Msg) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if _, err := js.Publish(ctx, subject, body); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case answer := <-answers:
		if !bytes.Contains(answer.Data, created) {
			return fmt.Errorf("the answer was %.300s", answer.Data)
		}
		return nil
	}
}
