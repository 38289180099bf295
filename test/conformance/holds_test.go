package conformance

import (
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/wire"
)

func expiryAgainstPayment(c *client) {
	const holds = 200
	c.Stock("$a", holds, `{"price": 100}`)
	c.Credit("$m", holds)
	var placed [holds]wire.Order
	var endings [holds]wire.OrderStatus
	together(holds, func(i int) *answer {
		placed[i] = apitest.Decode[wire.Order](c.Buy("$m", "$a", 1, `"points": 1, "hold_seconds": 1`).Is(201))
		if placed[i].ExpiresAt != nil {
			// From well before the deadline to just after it, since the requests take time too.
			time.Sleep(time.Until(*placed[i].ExpiresAt) + time.Duration(20-2*i)*time.Millisecond)
			endings[i] = payAndGiveUp(c, placed[i].ID, []string{"release", "cancel"}[i%2])
		}
		return nil
	})
	if c.Failed() {
		return
	}

	final := map[string]wire.Order{}
	for _, order := range apitest.All[wire.Order](c, "/v1/orders?member=$m") {
		final[order.ID] = order
	}
	var sold int64
	for i, hold := range placed {
		order := final[hold.ID]
		if order.Status != endings[i] || order.ConfirmedAt != nil && !order.ConfirmedAt.Before(*hold.ExpiresAt) {
			c.Errorf("the hold until %s ended as %+v, and the answers said %s", hold.ExpiresAt, order, endings[i])
		}
		if order.Status == wire.Confirmed {
			sold++
		}
	}
	c.WantStock("$a", holds-sold, 0, sold)
	c.WantPoints("$m", holds-sold, 0)
}

// payAndGiveUp sends a confirm and the action at once, and returns the one ending that both answers tell.
func payAndGiveUp(c *client, order, action string) wire.OrderStatus {
	answers := together(2, func(i int) *answer { return c.Act(order, []string{"confirm", action}[i]) })
	switch paid, gaveUp := answers[0], answers[1]; paid.Outcome() {
	case "200":
		if paid.Has(`{"status": "confirmed", "version": 2}`); action == "release" {
			gaveUp.Refused(409, "order_confirmed")
			return wire.Confirmed
		}
		gaveUp.Has(`{"status": "cancelled", "version": 3, "refunded_points": 1}`)
		return wire.Cancelled
	case "order_cancelled":
		gaveUp.Has(`{"status": "cancelled", "confirmed_at": null}`)
		return wire.Cancelled
	default:
		paid.Refused(409, "order_expired")
		if action == "cancel" {
			gaveUp.Has(`{"status": "cancelled", "confirmed_at": null}`)
			return wire.Cancelled
		}
		// A release that was decided just before the deadline may commit just after it.
		if gaveUp.Has(`{"version": 2, "confirmed_at": null}`).Text("status") == "cancelled" {
			return wire.Cancelled
		}
		return wire.Expired
	}
}

func latePayment(c *client) {
	const reacquire = `{"reacquire": true}`
	c.Stock("$a", 1, `{"price": 100}`)
	late := c.Buy("$late", "$a", 1, `"hold_seconds": 1`).ID()
	c.Await("/v1/orders/"+late, `{"status": "expired"}`)
	other := c.Buy("$other", "$a", 1).ID()
	c.Act(late, "confirm").Refused(409, "order_expired")
	c.Do("POST /v1/orders/"+late+"/confirm", reacquire).Refused(409, "order_expired").Has(`{"problems": [{"code": "out_of_stock"}]}`)
	c.WantStock("$a", 0, 0, 1)

	c.Act(other, "cancel").Is(200)
	c.Do("PATCH /v1/skus/$a", `{"price": 900}`).Is(200)
	together(4, func(int) *answer {
		return c.Do("POST /v1/orders/"+late+"/confirm", reacquire).Has(`{"status": "confirmed", "total": 100, "version": 3}`)
	})
	c.WantStock("$a", 0, 0, 1)
}

func twoPayments(c *client) {
	c.Stock("$a", 1, `{"price": 100}`)
	order := c.Buy("$m", "$a", 1, `"hold_seconds": 600`).ID()
	answers := together(8, func(i int) *answer {
		return c.Do("POST /v1/orders/"+order+"/confirm", `{"payment_reference": "pay-%d"}`, i/2)
	})
	c.WantOutcomes(answers, outcomes{"200": 2, "payment_mismatch": 6})
	first := c.Get("/v1/orders/" + order).Text("payment_reference")
	for _, a := range answers {
		a.Has(`{"payment_reference": %q}`, first)
	}
	c.WantStock("$a", 0, 0, 1)
}

func lateFailureNotice(c *client) {
	c.Stock("$a", 1, `{"price": 100}`)
	order := c.Buy("$m", "$a", 1, `"hold_seconds": 600`).ID()
	c.WantStock("$a", 0, 1, 0)
	c.Act(order, "confirm").Is(200)
	c.Act(order, "release").Refused(409, "order_confirmed")
	c.Get("/v1/orders/" + order).Has(`{"status": "confirmed"}`)
	c.WantStock("$a", 0, 0, 1)
}
