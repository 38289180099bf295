package engine

// Optimistic reads without locks, and commits only if no row that it read has changed since.
// Otherwise the whole cycle runs again, after a random pause.
var Optimistic = Strategy{
	Name:        "optimistic",
	Guard:       Versions,
	Lanes:       overlappingLanes,
	BatchWeight: 1,
	Attempts:    20,
}
