package sheet

import (
	"time"

	"github.com/stockade/stockade/internal/money"
)

// StockMode says what to do where a file's stock differs from a live count.
type StockMode string

// With AskAboutStock, such a file is not imported.
const (
	AskAboutStock StockMode = ""
	SetStock      StockMode = "set"
	AddStock      StockMode = "add"
	SkipStock     StockMode = "skip"
)

// Options says how to read and apply a file.
type Options struct {
	// Currency is the one that the user named, if any. A shop that has none gets it.
	Currency money.Currency
	Encoding string
	// Columns maps fields to the file's own headers. A blank header says that the file has no such column.
	Columns     map[string]string
	DecimalMark money.DecimalMark

	DryRun, SkipBadRows bool
	// SplitSharedSKUs gives a SKU of its own to each variant that shares one in the file.
	SplitSharedSKUs bool
	Stock           StockMode
	// Label names an addition, which each SKU gets once. Without one, the file's counts name it.
	Label string
	// KeepLocations keeps a Shopify inventory file's locations apart, and creates those that a catalog file names and the shop lacks.
	KeepLocations bool
	// AsOf and Location are for the counts whose rows do not name their own.
	AsOf     time.Time
	Location string
	// Total, if set, is what a points file must add up to.
	Total *int64

	// Progress is told how many of a stage's rows are done.
	Progress func(stage string, done, total int)
}
