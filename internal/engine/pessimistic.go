package engine

// Pessimistic gives each request a transaction of its own, which locks its rows in the global order.
var Pessimistic = Strategy{
	Name:        "pessimistic",
	Guard:       Locking,
	Lanes:       laneEach,
	BatchWeight: 1,
	Attempts:    20,
}
