package engine

import "slices"

// RedisLock takes one Redis lock a SKU, in sorted order, and releases them after the commit. The locks
// only queue the work: versions guard it, so a holder that lost its lease cannot commit a stale read.
var RedisLock = Strategy{
	Name:        "redis-lock",
	Guard:       Versions,
	Lanes:       overlappingLanes,
	BatchWeight: 1,
	Attempts:    20,
	NeedsRedis:  true,
	wrap:        lockEach,
}

func lockEach(e *Engine, j job, skus []string) Result {
	return e.underRedis(j, slices.Collect(slices.Chunk(skus, 1))...)
}
