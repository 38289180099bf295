// Package wire holds the requests, resources, events and problem codes of Stockade's API.
// It imports only the standard library, so any program can depend on it.
//
// Money and points are integers of minor units. The doc tags feed the OpenAPI document.
package wire

// Limits of the API. A request past one is refused by its name.
const (
	MaxAmount          = 1<<53 - 1 // the largest integer that every JSON parser keeps exact
	MaxLines           = 2_000
	MaxUnits           = 1_000_000
	MaxHoldSeconds     = 7 * 24 * 60 * 60
	MaxBulkOrders      = 1_000
	MaxBodyBytes       = 4 << 20
	MaxIdentifierChars = 128
	MaxKeyBytes        = 255
	MaxReferenceChars  = 255
	MaxTextChars       = 1_000
	MaxObjectDepth     = 64 // of metadata and attributes
	MaxPageSize        = 1_000
	DefaultPageSize    = 100
)

// Page is one page of a list.
type Page[T any] struct {
	Items      []T     `json:"items"`
	NextCursor *string `json:"next_cursor" doc:"Pass it as cursor for the next page. Null on the last page."`
}
