package daemon

import (
	"slices"
	"sync"
	"testing"
)

// Share returns a function that gives all of a package's tests what its first successful call started.
// What start registers with Cleanup waits for Main. It must not use the test's context or folders.
func Share[T any](start func(testing.TB) T) func(testing.TB) T {
	var starting sync.Mutex
	var shared *T
	return func(tb testing.TB) T {
		tb.Helper()
		starting.Lock()
		defer starting.Unlock()
		if shared == nil {
			shared = new(start(untilExit{tb}))
		}
		return *shared
	}
}

var exit struct {
	sync.Mutex
	cleanups []func()
}

type untilExit struct{ testing.TB }

func (untilExit) Cleanup(cleanup func()) {
	exit.Lock()
	defer exit.Unlock()
	exit.cleanups = append(exit.cleanups, cleanup)
}

// Main is the TestMain of every package that uses Share.
func Main(m *testing.M) {
	m.Run()
	for _, cleanup := range slices.Backward(exit.cleanups) {
		cleanup()
	}
}
