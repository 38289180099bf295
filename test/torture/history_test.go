//go:build unix

package torture

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/wire"
)

// instant is nanoseconds since 1970, read from the monotonic clock. The database runs on this machine,
// so its deadlines are on the same scale.
type instant int64

const never instant = math.MaxInt64

var epoch = time.Now()

func now() instant { return instant(epoch.UnixNano() + int64(time.Since(epoch))) }

type outcome string

const (
	done    outcome = "done"
	refused outcome = "refused"
	unknown outcome = "unknown"
	// Moot calls are failed reads, and writes that never left the client. They are no part of a history.
	moot outcome = "moot"
)

// answer is whichever resource a call returned.
type answer struct {
	wire.VoidResult
	Coupon  *wire.Coupon      `json:",omitzero"`
	Product *wire.Product     `json:",omitzero"`
	Member  *wire.Member      `json:",omitzero"`
	Count   *wire.CountResult `json:",omitzero"`
	Quote   *wire.Quote       `json:",omitzero"`
}

// call is one request and what came of it. A bulk request is one call for each of its orders.
type call struct {
	command command
	// key is set if the command is sent under an idempotency key, or voids one.
	key        *key
	instance   int
	start, end instant
	outcome    outcome
	code       wire.Code
	answer     answer
	// borrowed is how many units of each SKU unfinished sagas may have taken during the call.
	borrowed [skuCount]int64
}

// key is an idempotency key, and the one command that is ever sent under it.
type key struct {
	text    string
	slot    int
	command command

	// The rest is learned from the history, once the round is over.
	made    *answer
	voided  bool
	settled instant
}

func (c *call) finish(err error) {
	c.end, c.code = now(), client.Code(err)
	switch {
	case err == nil:
		c.outcome = done
	case client.IsUnknown(err):
		c.outcome = unknown
	case c.code != "" && wire.Statuses[c.code] < 500:
		c.outcome = refused
	default:
		c.outcome = moot
	}
	if err != nil {
		c.answer = answer{}
	}
}

func (c *call) name() string { return strings.TrimPrefix(fmt.Sprintf("%T", c.command), "torture.") }

// id returns the id of the order, refund, shipment or claim in the answer.
func (a *answer) id() string {
	switch {
	case a.Order != nil:
		return a.Order.ID
	case a.Refund != nil:
		return a.Refund.ID
	case a.Shipment != nil:
		return a.Shipment.ID
	case a.Claim != nil:
		return a.Claim.ID
	}
	return ""
}

// learn notes what each key came to, and when that was first known.
func (s *shop) learn(found *findings) {
	for _, c := range s.calls {
		k := c.key
		if k == nil || c.outcome != done {
			continue
		}
		if k.settled == 0 || c.end < k.settled {
			k.settled = c.end
		}
		switch {
		case c.answer.Voided:
			k.voided = true
		case k.made == nil:
			k.made = &c.answer
		case k.made.id() != c.answer.id():
			found.add(inHistory, "key %s made both %s and %s", k.text, k.made.id(), c.answer.id())
		}
	}
}
