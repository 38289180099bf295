package console

import (
	"slices"

	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/wire"
)

// membersPage shows who ordered last. Members need no registration, so there is no list of them all.
func (c *Console) membersPage(v *visit) error {
	recent, err := c.Service.Orders(v.ctx, query.OrderFilter{}, query.Paging{Limit: pageSize})
	if err != nil {
		return err
	}
	var latest []wire.Order
	for _, order := range recent.Items {
		if !slices.ContainsFunc(latest, func(o wire.Order) bool { return o.Member == order.Member }) {
			latest = append(latest, order)
		}
	}
	return show(v, "members", "Members", latest)
}

type memberView struct {
	Profile wire.Member
	Points  wire.Points
	Entries wire.Page[wire.PointEntry]
	Claims  wire.Page[wire.Claim]
	Orders  wire.Page[wire.Order]
}

func (c *Console) memberPage(v *visit) (err error) {
	var data memberView
	if data.Points, err = c.Service.Points(v.ctx, v.id()); err != nil {
		return err
	}
	member := data.Points.Member
	if data.Profile, err = c.Service.Member(v.ctx, member); err != nil && !hasCode(err, wire.NotFound) {
		return err
	}
	if data.Entries, err = c.Service.PointEntries(v.ctx, member, query.Period{}, v.paging("entries")); err != nil {
		return err
	}
	if data.Claims, err = c.Service.Claims(v.ctx, member, query.Period{}, v.paging("claims")); err != nil {
		return err
	}
	if data.Orders, err = c.Service.Orders(v.ctx, query.OrderFilter{Member: member}, v.paging("orders")); err != nil {
		return err
	}
	return show(v, "member", member, data)
}

func (c *Console) adjustPoints(v *visit) error {
	points, err := v.number("points", "Points")
	switch {
	case err != nil:
		return err
	case points <= 0:
		return wire.Invalidf("Points", "must be above 0")
	case v.Typed("how") == "debit":
		points = -points
	case v.Typed("how") != "credit":
		return wire.Invalidf("The change", "must be credit or debit")
	}
	_, err = c.Service.AdjustPoints(v.ctx, v.call(), v.id(), wire.PointsAdjustment{Delta: points, Reason: v.Typed("reason")})
	return err
}

// pointStories says what each kind of ledger entry did, in the words of an answer to a customer.
var pointStories = map[wire.Cause]string{
	wire.ByOrder:   "Spent on",
	wire.ByHold:    "Taken at checkout for",
	wire.ByRelease: "Returned on release of",
	wire.ByExpiry:  "Returned on expiry of",
	wire.ByCancel:  "Returned on cancellation of",
	wire.ByRefund:  "Refunded from",
}
