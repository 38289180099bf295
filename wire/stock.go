package wire

import "time"

// DefaultLocation always exists. It has the stock of a shop that names no location.
const DefaultLocation = "default"

// The limits on locations, bundles and counts.
const (
	MaxLocations  = 200
	MaxComponents = 50
	// MaxOrderParts bounds an order's lines together with the components of its bundles.
	MaxOrderParts = 10_000
	MaxCountItems = 10_000
)

// LocationFields is the body of a PUT or PATCH of a location.
type LocationFields struct {
	Name     Optional[string] `json:"name,omitzero" doc:"Required by PUT."`
	Priority Optional[int64]  `json:"priority,omitzero" doc:"Orders prefer the lowest, and among equals the first id. Default: 0."`
	Status   Optional[Status] `json:"status,omitzero" enum:"active,paused,archived" doc:"Orders take stock only from active locations."`
}

// Location is a warehouse or a store.
type Location struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Priority int64  `json:"priority"`
	Status   Status `json:"status" enum:"active,paused,archived"`
	Revision int64  `json:"revision"`
}

// LocationStock is a SKU's stock at one location.
type LocationStock struct {
	Location  string     `json:"location"`
	Available int64      `json:"available"`
	OnHand    int64      `json:"on_hand"`
	Short     int64      `json:"short" doc:"Units promised from here beyond what is here. They are kept back from the SKU's available."`
	CountedAt *time.Time `json:"counted_at" doc:"A count must be newer than this."`
}

// LocationChange is a movement's part at one location.
type LocationChange struct {
	Location    string `json:"location"`
	Delta       int64  `json:"delta" doc:"The change to the location's available, less the change to its short."`
	OnHandDelta int64  `json:"on_hand_delta"`
}

// Component is so many units of a SKU in each unit of a bundle.
type Component struct {
	SKU      string `json:"sku"`
	Quantity int64  `json:"quantity"`
}

// Allocation is the units that a line takes from one location.
type Allocation struct {
	SKU      string `json:"sku,omitzero" doc:"The component, if the line is a bundle."`
	Location string `json:"location"`
	Quantity int64  `json:"quantity"`
}

// Transfer moves available units between two locations.
type Transfer struct {
	SKU      string `json:"sku"`
	From     string `json:"from"`
	To       string `json:"to"`
	Quantity int64  `json:"quantity"`
	Reason   string `json:"reason,omitzero"`
}

// CountRequest says what was on the shelves at one time.
type CountRequest struct {
	AsOf  time.Time   `json:"as_of" doc:"When the shelves were counted. What has arrived or left since is applied on top."`
	Items []CountItem `json:"items"`
}

// CountItem is one SKU at one location.
type CountItem struct {
	SKU       string `json:"sku"`
	OnHand    *int64 `json:"on_hand" nullable:"false" doc:"The units on the shelf, those of open orders included."`
	Location  string `json:"location,omitzero" doc:"Default: default."`
	Unshipped *int64 `json:"unshipped,omitzero" doc:"For a shop that reports no shipments: how many sold units had not been sent yet, backorders included."`
}

// CountStatus says what a count did.
type CountStatus string

// The outcomes of a count.
const (
	CountChanged   CountStatus = "changed"
	CountUnchanged CountStatus = "unchanged"
	// CountStale is for a count that is no newer than the last one at its location.
	CountStale CountStatus = "stale"
)

// CountResponse has one result for each item, in the request's order.
type CountResponse struct {
	Results []CountResult `json:"results"`
}

// CountResult has a status or a problem.
type CountResult struct {
	SKU      string      `json:"sku"`
	Location string      `json:"location"`
	Status   CountStatus `json:"status,omitzero" enum:"changed,unchanged,stale"`
	Delta    int64       `json:"delta,omitzero" doc:"The units that the count found, or below 0 found missing."`
	Problem  *Problem    `json:"problem,omitzero"`
}

// ShipmentRequest reports that units of a confirmed order have left.
type ShipmentRequest struct {
	Lines     []ShipmentLineRequest `json:"lines,omitzero" doc:"Default: all that is left."`
	Location  string                `json:"location,omitzero" doc:"Where they left from. Default: where they were allocated."`
	Reference string                `json:"reference,omitzero" doc:"The shop's own, such as a tracking number."`
}

// ShipmentLineRequest ships units of one line.
type ShipmentLineRequest struct {
	Line     int64 `json:"line"`
	Quantity int64 `json:"quantity"`
}

// Shipment is units of an order that have left.
type Shipment struct {
	ID        string         `json:"id"`
	Order     string         `json:"order"`
	Location  string         `json:"location,omitzero"`
	Reference string         `json:"reference,omitzero"`
	Lines     []ShipmentLine `json:"lines"`
	CreatedAt time.Time      `json:"created_at"`
}

// ShipmentLine is one line's part of a shipment.
type ShipmentLine struct {
	Line        int64        `json:"line"`
	SKU         string       `json:"sku"`
	Quantity    int64        `json:"quantity"`
	Allocations []Allocation `json:"allocations,omitzero" doc:"Where the units left from. An unlimited SKU has none."`
}
