// Package cluster tests the real binary through what an operator meets: frozen instances, poolers,
// failovers, backups and full disks.
package cluster
