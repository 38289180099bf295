package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/stockade/stockade/internal/background"
)

const (
	// heapFloor is never touched, so it is not resident. It makes the collector wait for that much more
	// garbage, which saves a small heap most of its collections and costs a large one little.
	heapFloor = 48 << 20
	// heapCeiling is where the collector stops letting the heap double. It leaves SQLite room under 512 MiB.
	heapCeiling = 300 << 20
)

// paceCollector keeps the heap between the two until ctx ends. The ceiling gives way to what is really in use,
// as with ten thousand clients, because the collector would otherwise run without a pause.
func paceCollector(ctx context.Context) {
	defer runtime.KeepAlive(make([]byte, heapFloor))
	if os.Getenv("GOMEMLIMIT") != "" {
		<-ctx.Done()
		return
	}
	inUse := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	for ok := true; ok; ok = background.Pause(ctx, time.Second/4) {
		metrics.Read(inUse)
		debug.SetMemoryLimit(max(heapCeiling, int64(inUse[0].Value.Uint64()+inUse[1].Value.Uint64())*4/3))
	}
}
