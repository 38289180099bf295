package console

import (
	"strconv"
	"strings"
	"time"

	"github.com/stockade/stockade/internal/money"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// formTime is what a datetime-local field sends.
const formTime = "2006-01-02T15:04"

func (c *Console) couponsPage(v *visit) error {
	coupons, err := c.Service.Coupons(v.ctx, v.paging("cursor"))
	if err != nil {
		return err
	}
	return show(v, "coupons", "Coupons", coupons)
}

func (c *Console) couponPage(v *visit) error {
	coupon, err := c.Service.Coupon(v.ctx, v.id())
	if err != nil {
		return err
	}
	return show(v, "coupon", coupon.Code, coupon)
}

// createCoupon is a PUT without If-Match, so a repeat changes nothing and no other coupon is replaced.
func (c *Console) createCoupon(v *visit) error {
	fields := wire.CouponFields{ClaimOnOrder: wire.Set(v.Typed("claim_on_order") != "")}
	if v.Typed("unit") == "money" {
		amount, _, err := c.currency.Load().Read(v.Typed("discount"), money.UnknownMark)
		if err != nil {
			return wire.Invalidf("The discount", "%v", err)
		}
		fields.AmountOff = wire.Set(amount)
	} else {
		percent, err := strconv.ParseInt(strings.TrimRight(v.Typed("discount"), " %"), 10, 64)
		if err != nil {
			return wire.Invalidf("The discount", "must be a whole percentage")
		}
		fields.PercentOff = wire.Set(percent)
	}
	if v.Typed("quantity") != "" {
		quantity, err := v.number("quantity", "The quantity")
		if err != nil {
			return err
		}
		fields.Quantity = wire.Set(quantity)
	}
	if v.Typed("ends_at") != "" {
		end, err := time.Parse(formTime, v.Typed("ends_at"))
		if err != nil {
			return wire.Invalidf("The end", "must be a time such as 2030-01-31T09:00")
		}
		fields.EndsAt = wire.Set(end)
	}
	_, err := c.Service.EditCoupon(v.ctx, v.Typed("code"), shop.Edit{Replace: true}, fields)
	return err
}

func (c *Console) setCouponStatus(status wire.Status) func(*visit) error {
	return func(v *visit) error {
		_, err := c.Service.EditCoupon(v.ctx, v.id(), shop.Edit{}, wire.CouponFields{Status: wire.Set(status)})
		return err
	}
}
