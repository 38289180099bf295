package console

import (
	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/wire"
)

// page is an address that shows something, with the forms on it.
type page struct {
	path string
	// section is its entry in the menu, which links to the page that is listed.
	section string
	listed  bool
	scope   auth.Scope
	show    func(*visit) error
	actions map[string]action
}

// action is what a form does. Its scope is that of the same operation in the API.
type action struct {
	scope  auth.Scope
	do     func(*visit) error
	notice string
}

func (c *Console) sitemap() []*page {
	return []*page{
		{path: Path, section: "Overview", listed: true, scope: auth.Read, show: c.overviewPage},
		{path: Path + "/skus", section: "Stock", listed: true, scope: auth.Read, show: c.skusPage},
		{path: Path + "/sku", section: "Stock", scope: auth.Read, show: c.skuPage, actions: map[string]action{
			"adjust": {auth.Admin, c.adjustStock, "The stock is adjusted."},
			"count":  {auth.Admin, c.countStock, "The count is recorded."},
			"pause":  {auth.Admin, c.setSKUStatus(wire.Paused), "Sales are paused. Holds can still be confirmed."},
			"resume": {auth.Admin, c.setSKUStatus(wire.Active), "Sales are resumed."},
		}},
		{path: Path + "/orders", section: "Orders", listed: true, scope: auth.Read, show: c.ordersPage},
		{path: Path + "/order", section: "Orders", scope: auth.Read, show: c.orderPage, actions: map[string]action{
			"release": {auth.Checkout, c.releaseHold, "The hold is released."},
			"cancel":  {auth.Checkout, c.cancelOrder, "The order is cancelled. Its story says how much to repay."},
			"refund":  {auth.Checkout, c.refundOrder, "The refund is recorded. The story says how much to repay."},
		}},
		{path: Path + "/members", section: "Members", listed: true, scope: auth.Read, show: c.membersPage},
		{path: Path + "/member", section: "Members", scope: auth.Read, show: c.memberPage, actions: map[string]action{
			"adjust": {auth.Admin, c.adjustPoints, "The points are adjusted."},
		}},
		{path: Path + "/coupons", section: "Coupons", listed: true, scope: auth.Read, show: c.couponsPage, actions: map[string]action{
			"create": {auth.Admin, c.createCoupon, "The coupon is created."},
		}},
		{path: Path + "/coupon", section: "Coupons", scope: auth.Read, show: c.couponPage, actions: map[string]action{
			"pause":  {auth.Admin, c.setCouponStatus(wire.Paused), "The coupon is paused, also for those who have claimed it."},
			"resume": {auth.Admin, c.setCouponStatus(wire.Active), "The coupon can be used again."},
		}},
		{path: Path + "/webhooks", section: "Webhooks", listed: true, scope: auth.Admin, show: c.webhooksPage, actions: map[string]action{
			"create": {scope: auth.Admin, do: c.createWebhook},
			"delete": {auth.Admin, c.deleteWebhook, "The webhook is deleted."},
		}},
		{path: Path + "/webhook", section: "Webhooks", scope: auth.Admin, show: c.webhookPage, actions: map[string]action{
			"replay": {auth.Admin, c.replayDeliveries, "The deliveries are being sent again."},
		}},
		{path: Path + "/audit", section: "Audit", listed: true, scope: auth.Read, show: c.auditPage, actions: map[string]action{
			"run": {scope: auth.Admin, do: c.startAudit},
		}},
		{path: Path + "/api", section: "API", listed: true, scope: auth.Read, show: c.referencePage},
	}
}
