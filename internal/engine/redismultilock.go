package engine

// RedisMultilock is RedisLock with all of a request's locks taken at once or none: one round trip
// for any cart, and no lock is kept while another is awaited.
var RedisMultilock = Strategy{
	Name:        "redis-multilock",
	Guard:       Versions,
	Lanes:       overlappingLanes,
	BatchWeight: 1,
	Attempts:    20,
	NeedsRedis:  true,
	wrap:        func(e *Engine, j job, skus []string) Result { return e.underRedis(j, skus) },
}
