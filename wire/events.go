package wire

import (
	"encoding/json"
	"time"
)

// EventType names a kind of change.
type EventType string

// The event types.
const (
	EventOrderHeld        EventType = "order.held"
	EventOrderExtended    EventType = "order.extended"
	EventOrderConfirmed   EventType = "order.confirmed"
	EventOrderCancelled   EventType = "order.cancelled"
	EventOrderExpired     EventType = "order.expired"
	EventOrderRefunded    EventType = "order.refunded"
	EventOrderShipped     EventType = "order.shipped"
	EventStockAdjusted    EventType = "stock.adjusted"
	EventStockSoldOut     EventType = "stock.sold_out"
	EventStockRestocked   EventType = "stock.restocked"
	EventStockShort       EventType = "stock.short"
	EventStockTransferred EventType = "stock.transferred"
	EventPointsAdjusted   EventType = "points.adjusted"
	EventCouponClaimed    EventType = "coupon.claimed"
	EventCouponUpdated    EventType = "coupon.updated"
	EventSKUUpdated       EventType = "sku.updated"
	EventProductUpdated   EventType = "product.updated"
	EventLocationUpdated  EventType = "location.updated"
)

// EventTypes lists every event type.
var EventTypes = []EventType{
	EventOrderHeld, EventOrderExtended, EventOrderConfirmed, EventOrderCancelled, EventOrderExpired, EventOrderRefunded, EventOrderShipped,
	EventStockAdjusted, EventStockSoldOut, EventStockRestocked, EventStockShort, EventStockTransferred,
	EventPointsAdjusted, EventCouponClaimed, EventCouponUpdated, EventSKUUpdated, EventProductUpdated, EventLocationUpdated,
}

// Event is a committed change.
type Event struct {
	Seq       int64           `json:"seq"`
	ID        string          `json:"id"`
	Type      EventType       `json:"type"`
	Timestamp time.Time       `json:"timestamp"`
	Data      json.RawMessage `json:"data" doc:"An Order, StockChange, PointsChange, Claim, Coupon, SKU, ProductTerms or Location, by the type."`
}

// EventData is what an event's data can be.
type EventData interface{ eventData() }

func (*Order) eventData()        {}
func (*StockChange) eventData()  {}
func (*PointsChange) eventData() {}
func (*Claim) eventData()        {}
func (*Coupon) eventData()       {}
func (*SKU) eventData()          {}
func (*ProductTerms) eventData() {}
func (*Location) eventData()     {}

// StockChange is the data of the stock events: a SKU's counters after the change.
type StockChange struct {
	SKU       string           `json:"sku"`
	Delta     int64            `json:"delta"`
	Available int64            `json:"available"`
	Held      int64            `json:"held"`
	Sold      int64            `json:"sold"`
	Shipped   int64            `json:"shipped"`
	Short     int64            `json:"short"`
	OnHand    int64            `json:"on_hand"`
	Locations []LocationChange `json:"locations,omitzero" doc:"Left out if only the default location changed."`
	Reason    string           `json:"reason,omitzero"`
}

// ProductTerms is the data of product.updated: what an edit sets.
type ProductTerms struct {
	ID             string     `json:"id"`
	Name           string     `json:"name"`
	Status         Status     `json:"status" enum:"active,paused,archived"`
	LimitPerMember *int64     `json:"limit_per_member"`
	LimitSince     *time.Time `json:"limit_since"`
	Revision       int64      `json:"revision"`
}

// PointsChange is the data of points.adjusted: the wallet after the change.
type PointsChange struct {
	Points
	Delta  int64  `json:"delta"`
	Reason string `json:"reason,omitzero"`
}

// MaxWaitSeconds is the longest that a read of the feed waits for an event.
const MaxWaitSeconds = 60

// EventPage is a stretch of the feed.
type EventPage struct {
	Items   []Event `json:"items"`
	LastSeq int64   `json:"last_seq" doc:"The newest seq in the feed. While it is past your last item, more is waiting."`
}
