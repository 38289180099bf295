package server_test

import (
	"sync"
	"testing"

	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server"
)

func TestMain(m *testing.M) { daemon.Main(m) }

func TestInstancesThatStartTogetherIssueOneFirstKey(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		keys := make([]string, 6)
		var starting sync.WaitGroup
		for i := range keys {
			starting.Go(func() {
				instance, err := server.Start(t.Context(), server.Config{DB: location, Listen: "127.0.0.1:0"})
				if err == nil {
					keys[i], err = instance.FirstKey, instance.Close()
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		starting.Wait()
		issued := 0
		for _, key := range keys {
			if key != "" {
				issued++
			}
		}
		if issued != 1 {
			t.Errorf("%d first keys were issued, want 1", issued)
		}
	})
}
