// Package memory sends the real binary what a careless client would, and checks that it stays under 512 MiB
// and goes on taking orders. It needs Linux, which says how much a process has had resident.
package memory
