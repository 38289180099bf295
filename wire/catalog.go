package wire

import "time"

// Status says whether a SKU, product or coupon can be used.
type Status string

// Only what is active can be ordered or claimed. Nothing is deleted: it is archived.
const (
	Active   Status = "active"
	Paused   Status = "paused"
	Archived Status = "archived"
)

// SKUFields is the body of a PUT or PATCH of a SKU.
type SKUFields struct {
	Price          Optional[int64]       `json:"price,omitzero" doc:"Required by PUT."`
	Name           Optional[string]      `json:"name,omitzero"`
	Product        Optional[string]      `json:"product,omitzero" doc:"Default: the SKU itself. The product is created on first mention."`
	Status         Optional[Status]      `json:"status,omitzero" enum:"active,paused,archived"`
	Unlimited      Optional[bool]        `json:"unlimited,omitzero" doc:"Orders take no stock."`
	Discountable   Optional[bool]        `json:"discountable,omitzero" doc:"Coupons apply to it. Default: true."`
	SaleStartsAt   Optional[time.Time]   `json:"sale_starts_at,omitzero"`
	SaleEndsAt     Optional[time.Time]   `json:"sale_ends_at,omitzero" doc:"Exclusive."`
	LimitPerMember Optional[int64]       `json:"limit_per_member,omitzero" doc:"The most units that one member may hold and buy, across orders."`
	LimitSince     Optional[time.Time]   `json:"limit_since,omitzero" doc:"Orders placed from then on count toward the limit. Default: when the limit was set."`
	BackorderLimit Optional[int64]       `json:"backorder_limit,omitzero" doc:"How many units orders may take beyond the stock. Default: 0."`
	Components     Optional[[]Component] `json:"components,omitzero" doc:"Makes the SKU a bundle, which takes these and has no stock of its own."`
}

// SKU is a thing that can be ordered, with its counters.
type SKU struct {
	SKU            string          `json:"sku"`
	Name           string          `json:"name"`
	Product        string          `json:"product"`
	Price          int64           `json:"price"`
	Status         Status          `json:"status" enum:"active,paused,archived"`
	Unlimited      bool            `json:"unlimited"`
	Discountable   bool            `json:"discountable"`
	SaleStartsAt   *time.Time      `json:"sale_starts_at"`
	SaleEndsAt     *time.Time      `json:"sale_ends_at"`
	LimitPerMember *int64          `json:"limit_per_member"`
	LimitSince     *time.Time      `json:"limit_since"`
	BackorderLimit int64           `json:"backorder_limit"`
	Components     []Component     `json:"components,omitzero"`
	Available      int64           `json:"available" doc:"For a bundle, how many can be made."`
	Held           int64           `json:"held"`
	Sold           int64           `json:"sold"`
	SoldUnlimited  int64           `json:"sold_unlimited" doc:"Units sold while the SKU was unlimited. They took no stock."`
	Shipped        int64           `json:"shipped" doc:"The part of sold that has left."`
	Short          int64           `json:"short" doc:"Units promised beyond what exists."`
	OnHand         int64           `json:"on_hand" doc:"What should be on the shelves."`
	Locations      []LocationStock `json:"locations"`
	Revision       int64           `json:"revision" doc:"The ETag, without its quotes. Sales do not change it."`
}

// StockAdjustment changes what is available: by Delta, or to SetAvailable if it still is Expected.
type StockAdjustment struct {
	Delta        *int64 `json:"delta,omitzero"`
	SetAvailable *int64 `json:"set_available,omitzero"`
	Expected     *int64 `json:"expected,omitzero" doc:"The available count that you saw. Required with set_available."`
	Reason       string `json:"reason,omitzero"`
	Location     string `json:"location,omitzero" doc:"Default: default."`
}

// Cause is the kind of change that a stock movement or a ledger entry records.
type Cause string

// The causes.
const (
	ByAdjustment Cause = "adjustment"
	ByOrder      Cause = "order"
	ByHold       Cause = "hold"
	ByConfirm    Cause = "confirm"
	ByRelease    Cause = "release"
	ByExpiry     Cause = "expiry"
	ByCancel     Cause = "cancel"
	ByRefund     Cause = "refund"
	ByShipment   Cause = "shipment"
	ByCount      Cause = "count"
	ByTransfer   Cause = "transfer"
	// ByRepair is stockade repair, setting a damaged counter to what the books say.
	ByRepair Cause = "repair"
	// Under redis-saga, units are reserved ahead of their order, and unreserved as it commits or fails.
	ByReserve   Cause = "reserve"
	ByUnreserve Cause = "unreserve"
)

// Movement is one change to a SKU's counters.
type Movement struct {
	Kind           Cause            `json:"kind" enum:"adjustment,order,hold,confirm,release,expiry,cancel,refund,shipment,count,transfer,repair,reserve,unreserve"`
	Delta          int64            `json:"delta" doc:"The change to available."`
	HeldDelta      int64            `json:"held_delta"`
	SoldDelta      int64            `json:"sold_delta"`
	UnlimitedDelta int64            `json:"sold_unlimited_delta,omitzero"`
	ShippedDelta   int64            `json:"shipped_delta,omitzero"`
	ShortDelta     int64            `json:"short_delta,omitzero"`
	Locations      []LocationChange `json:"locations,omitzero" doc:"Left out if only the default location changed."`
	Available      int64            `json:"available" doc:"What was available afterwards."`
	Order          string           `json:"order,omitzero"`
	Reason         string           `json:"reason,omitzero"`
	APIKey         string           `json:"api_key,omitzero" doc:"The id of the key that made an adjustment, a count, a transfer or a shipment."`
	CreatedAt      time.Time        `json:"created_at"`
}

// ProductFields is the body of a PUT or PATCH of a product.
type ProductFields struct {
	Name           Optional[string]    `json:"name,omitzero" doc:"Required by PUT."`
	Status         Optional[Status]    `json:"status,omitzero" enum:"active,paused,archived"`
	LimitPerMember Optional[int64]     `json:"limit_per_member,omitzero" doc:"A limit over all the product's SKUs together."`
	LimitSince     Optional[time.Time] `json:"limit_since,omitzero"`
}

// Product groups SKUs.
type Product struct {
	ID             string     `json:"id"`
	Name           string     `json:"name"`
	Status         Status     `json:"status" enum:"active,paused,archived"`
	LimitPerMember *int64     `json:"limit_per_member"`
	LimitSince     *time.Time `json:"limit_since"`
	Likes          int64      `json:"likes"`
	Sold           int64      `json:"sold" doc:"Units sold of all its SKUs, unlimited ones included."`
	SKUs           []string   `json:"skus"`
	Revision       int64      `json:"revision"`
}

// Likes answers a like or an unlike.
type Likes struct {
	Product string `json:"product"`
	Member  string `json:"member"`
	Liked   bool   `json:"liked"`
	Likes   int64  `json:"likes"`
}

// Like is a product that a member likes.
type Like struct {
	Product   string    `json:"product"`
	CreatedAt time.Time `json:"created_at"`
}
