package race

import (
	"context"
	"math/rand/v2"
	"strconv"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

const (
	price = 100
	// plenty is more units than any heat can sell.
	plenty    = 1_000_000_000
	shelfSize = 1000
)

// Workload is a kind of sale that the strategies race on.
type Workload struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	About string `json:"about"`
	// usesShelf says that its orders take from many SKUs, which a heat stocks once.
	usesShelf bool
	open      func(ctx context.Context, office *backOffice, id string, stock int64) (*sale, error)
}

// sale is something on offer, and how buyers ask for it.
type sale struct {
	// supply is how many units there are, and left is how many the counters say remain.
	supply int64
	left   func(context.Context) (int64, error)
	// order is a buyer's nth request, and units is how much of the supply an answer gave away.
	order func(buyer, n int) wire.OrderRequest
	units func(*wire.Order) int64
	// soldOutCode is the refusal that sends a buyer home. A sale without one never sells out.
	soldOutCode wire.Code
	// onceOnlyCode is the refusal of a member's second order, if each may have only one.
	onceOnlyCode wire.Code
	cancelEvery  int
}

var (
	lastUnits = Workload{
		Name: "last-units", Title: "Last units", open: openLastUnits,
		About: "All buyers go for the last units of one SKU until it is sold out.",
	}
	hotSKU = Workload{
		Name: "hot-sku", Title: "One hot SKU", open: openHotSKU,
		About: "All buyers order the same SKU, which never runs out.",
	}
	oppositeCarts = Workload{
		Name: "opposite-carts", Title: "Opposite-order carts", open: openOppositeCarts,
		About: "Half the carts list A then B, and half B then A. Every fourth order is cancelled.",
	}
	couponRush = Workload{
		Name: "coupon-rush", Title: "Coupon rush", open: openCouponRush, usesShelf: true,
		About: "Each member orders twice at once with a scarce, once-a-member coupon, until it is gone.",
	}
	oneWallet = Workload{
		Name: "one-wallet", Title: "One wallet", open: openOneWallet, usesShelf: true,
		About: "All buyers pay for different SKUs with one member's points, until they are spent.",
	}
	spreadCarts = Workload{
		Name: "spread-carts", Title: "Spread carts", open: openSpreadCarts, usesShelf: true,
		About: "Each cart has three of 1,000 SKUs at random, so orders seldom meet.",
	}
)

// allWorkloads is in the order that they run.
var allWorkloads = []Workload{lastUnits, hotSKU, oppositeCarts, couponRush, oneWallet, spreadCarts}

var shelf = func() (skus []string) {
	for i := range shelfSize {
		skus = append(skus, "shelf-"+strconv.Itoa(i))
	}
	return skus
}()

func cart(buyer int, skus ...string) wire.OrderRequest {
	lines := make([]wire.LineRequest, len(skus))
	for i, sku := range skus {
		lines[i] = wire.Item(sku, 1)
	}
	return wire.OrderRequest{Member: "buyer-" + strconv.Itoa(buyer), Lines: lines}
}

// stockSale is a sale whose supply is the stock of some SKUs.
func stockSale(office *backOffice, skus []string, each int64, order func(buyer, n int) wire.OrderRequest) *sale {
	return &sale{
		supply: each * int64(len(skus)), order: order,
		left: func(ctx context.Context) (int64, error) { return office.available(ctx, skus) },
		units: func(order *wire.Order) (units int64) {
			for i := range order.Lines {
				units += order.Lines[i].Quantity
			}
			return units
		},
	}
}

func openLastUnits(ctx context.Context, office *backOffice, id string, stock int64) (*sale, error) {
	skus := []string{"ticket-" + id}
	s := stockSale(office, skus, stock, func(buyer, _ int) wire.OrderRequest { return cart(buyer, skus...) })
	s.soldOutCode = wire.OutOfStock
	return s, office.stock(ctx, skus, stock)
}

func openHotSKU(ctx context.Context, office *backOffice, id string, _ int64) (*sale, error) {
	skus := []string{"hot-" + id}
	return stockSale(office, skus, plenty, func(buyer, _ int) wire.OrderRequest { return cart(buyer, skus...) }), office.stock(ctx, skus, plenty)
}

func openOppositeCarts(ctx context.Context, office *backOffice, id string, _ int64) (*sale, error) {
	skus := []string{"A-" + id, "B-" + id}
	s := stockSale(office, skus, plenty, func(buyer, n int) wire.OrderRequest {
		first := (buyer + n) % 2
		return cart(buyer, skus[first], skus[1-first])
	})
	s.cancelEvery = 4
	return s, office.stock(ctx, skus, plenty)
}

func openSpreadCarts(_ context.Context, office *backOffice, _ string, _ int64) (*sale, error) {
	return stockSale(office, shelf, plenty, func(buyer, _ int) wire.OrderRequest {
		return cart(buyer, shelf[rand.N(shelfSize)], shelf[rand.N(shelfSize)], shelf[rand.N(shelfSize)])
	}), nil
}

func openCouponRush(ctx context.Context, office *backOffice, id string, stock int64) (*sale, error) {
	code := "RUSH-" + id
	_, err := office.EditCoupon(ctx, code, shop.Edit{Replace: true}, wire.CouponFields{
		AmountOff: wire.Set[int64](1), Quantity: wire.Set(stock), ClaimOnOrder: wire.Set(true),
	})
	return &sale{
		supply: stock, soldOutCode: wire.CouponSoldOut, onceOnlyCode: wire.CouponLimit,
		left: func(ctx context.Context) (int64, error) {
			coupon, err := office.Coupon(ctx, code)
			return stock - coupon.Claimed, err
		},
		order: func(buyer, n int) wire.OrderRequest {
			order := cart(buyer, shelf[buyer%shelfSize])
			order.Member, order.Coupon = "member-"+strconv.Itoa(buyer/2)+"-"+strconv.Itoa(n), code
			return order
		},
		units: func(order *wire.Order) int64 { return order.Discount },
	}, err
}

func openOneWallet(ctx context.Context, office *backOffice, id string, stock int64) (*sale, error) {
	member := "wallet-" + id
	_, err := office.AdjustPoints(ctx, opening(member), member, wire.PointsAdjustment{Delta: stock * price})
	return &sale{
		supply: stock, soldOutCode: wire.InsufficientPoints,
		left: func(ctx context.Context) (int64, error) {
			points, err := office.Points(ctx, member)
			return points.Balance / price, err
		},
		order: func(buyer, _ int) wire.OrderRequest {
			order := cart(buyer, shelf[buyer%shelfSize])
			order.Member, order.PayInPoints = member, true
			return order
		},
		units: func(order *wire.Order) int64 { return order.Points / price },
	}, err
}
