// Package conformance tests Stockade from outside, over HTTP.
//
// TestSuite is the cases that every database and strategy must pass, each over two instances. Its
// subtests are named database/strategy/case:
//
//	go test ./test/conformance -run 'TestSuite/postgres/optimistic$'
//
// With -short, each strategy runs on one database only. The TestAPI tests cover the API's
// conventions and rules on every database, with the default strategy.
package conformance
