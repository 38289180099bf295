// Package upgrade opens what earlier releases stored, and tries migrations beside running instances.
//
// Each folder in testdata is a shop that a release wrote, with that release's answers. To freeze the
// next one, give its binary and a new folder:
//
//	go test -tags freeze -run Freeze ./test/upgrade -release /path/to/stockade -into testdata/schema2
package upgrade
