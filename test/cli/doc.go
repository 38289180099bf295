// Package cli tests the real binary as an operator runs it: its first start, keys, variables and
// signals, and what survives when it or its database dies.
package cli
