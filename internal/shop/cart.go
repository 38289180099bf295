package shop

import (
	"fmt"
	"slices"

	"github.com/stockade/stockade/wire"
)

// cart is a valid order request.
type cart struct {
	// Request is normalised, so that two spellings of one request are equal.
	Request wire.OrderRequest
	lines   []Line
	demands []demand
}

func newCart(r wire.OrderRequest, needsMember bool) (cart, error) {
	var c check
	if needsMember || r.Member != "" {
		r.Member = c.identifier("member", r.Member)
	}
	if r.Coupon != "" {
		if r.Coupon = c.identifier("coupon", r.Coupon); c.refusal == nil {
			r.Coupon = Fold(r.Coupon)
		}
	}
	c.amount("points", r.Points)
	if r.PayInPoints && r.Points != 0 {
		c.fail("points", "and pay_in_points exclude each other")
	}
	if r.HoldSeconds != nil {
		c.holdSeconds(*r.HoldSeconds)
	}
	if r.ExpectedTotal != nil {
		c.amount("expected_total", *r.ExpectedTotal)
	}
	c.text("reference", r.Reference, wire.MaxReferenceChars)
	r.Metadata = c.object("metadata", r.Metadata)
	r.Locations = c.locations(r.Locations)
	c.lineCount(len(r.Lines))
	if c.refusal != nil {
		return cart{}, c.refusal
	}

	r.Lines = slices.Clone(r.Lines)
	lines := make([]Line, len(r.Lines))
	for i := range r.Lines {
		if lines[i] = c.line(&r.Lines[i]); c.refusal != nil {
			c.within(fmt.Sprintf("lines[%d]", i))
			return cart{}, c.refusal
		}
	}
	demands := demandsOf(lines)
	c.refusal = checkUnits(demands)
	return cart{Request: r, lines: lines, demands: demands}, c.err()
}

func (c *check) holdSeconds(seconds int64) {
	c.between("hold_seconds", seconds, 1, wire.MaxHoldSeconds)
}

func (c *check) lineCount(n int) {
	switch {
	case n == 0:
		c.fail("lines", "must have at least one line")
	case n > wire.MaxLines:
		c.failLimit("lines", wire.MaxLines, "are over the limit of %d lines an order")
	}
}

// line normalises a requested line in place, and returns it as an order's line.
func (c *check) line(r *wire.LineRequest) Line {
	line := Line{Name: r.Name}
	switch isCharge := r.Name != "" || r.UnitPrice != nil; {
	case !isCharge:
		r.SKU = c.identifier("sku", r.SKU)
		line.SKU = r.SKU
	case r.SKU != "":
		c.fail("sku", "takes its name and price from the catalog; name and unit_price are for a charge, which has no sku")
	case r.Name == "" || r.UnitPrice == nil:
		c.fail("name", "and unit_price are both required for a charge")
	default:
		c.text("name", r.Name, wire.MaxTextChars)
		c.amount("unit_price", *r.UnitPrice)
		line.UnitPrice = *r.UnitPrice
		if r.Quantity == nil {
			r.Quantity = new(int64(1))
		}
	}
	if r.Quantity == nil {
		c.fail("quantity", "is required")
		return line
	}
	c.between("quantity", *r.Quantity, 1, wire.MaxUnits)
	r.Metadata = c.object("metadata", r.Metadata)
	line.Quantity, line.Metadata = *r.Quantity, r.Metadata
	return line
}
