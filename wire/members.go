package wire

import (
	"encoding/json"
	"time"
)

// PointsAdjustment credits or debits a member's points.
type PointsAdjustment struct {
	Delta  int64  `json:"delta"`
	Reason string `json:"reason,omitzero"`
}

// Points is a member's wallet.
type Points struct {
	Member  string `json:"member"`
	Balance int64  `json:"balance" doc:"What the member can spend."`
	Held    int64  `json:"held" doc:"What unpaid holds have."`
}

// PointEntry is one change to a member's balance.
type PointEntry struct {
	Kind      Cause     `json:"kind" enum:"adjustment,order,hold,release,expiry,cancel,refund,repair"`
	Delta     int64     `json:"delta"`
	Balance   int64     `json:"balance" doc:"The balance afterwards."`
	Order     string    `json:"order,omitzero"`
	Reason    string    `json:"reason,omitzero"`
	APIKey    string    `json:"api_key,omitzero" doc:"The id of the key that made the change. An expiry has none."`
	CreatedAt time.Time `json:"created_at"`
}

// MemberFields is the body of a PUT or PATCH of a member's profile.
type MemberFields struct {
	Name       Optional[string]          `json:"name,omitzero"`
	Attributes Optional[json.RawMessage] `json:"attributes,omitzero" doc:"Any JSON object. It is replaced whole."`
}

// Member is a member's profile. Orders, points and coupons do not need one.
type Member struct {
	ID         string          `json:"id"`
	Name       string          `json:"name"`
	Attributes json.RawMessage `json:"attributes"`
	Revision   int64           `json:"revision"`
}
