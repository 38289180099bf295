package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"slices"
	"sync"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/wire"
)

const shipping = 500

type shop struct {
	stockade    *client.Client
	payments    *provider
	holdSeconds int64
	// settling keeps two callbacks from deciding one payment at once. A shop with a database locks the payment's row.
	settling sync.Mutex
}

func newShop(stockade *client.Client, payments *provider, holdSeconds int64) http.Handler {
	s, mux := &shop{stockade: stockade, payments: payments, holdSeconds: holdSeconds}, http.NewServeMux()
	mux.HandleFunc("POST /checkout", s.checkout)
	mux.HandleFunc("POST /payments", s.callback)
	return http.MaxBytesHandler(mux, 1<<16)
}

// checkout holds the goods first and charges second, so nobody pays for what is already gone.
func (s *shop) checkout(w http.ResponseWriter, r *http.Request) {
	// A real shop takes the member from its session, never from the form.
	member, cart, card := r.FormValue("member"), r.FormValue("cart"), r.FormValue("card")
	if cart == "" || !slices.Contains(cards, card) {
		http.Error(w, "Send a cart, and a card: good, declined, late or twice.", http.StatusBadRequest)
		return
	}
	// The key comes from the cart, so a double click or a reload finds the same order.
	order, err := s.stockade.PlaceOrder(r.Context(), "cart-"+cart, wire.OrderRequest{
		Member:      member,
		Lines:       []wire.LineRequest{wire.Item(r.FormValue("sku"), 1), wire.Charge("Shipping", shipping)},
		HoldSeconds: &s.holdSeconds,
		Reference:   cart,
	})
	if err != nil {
		fail(w, err)
		return
	}
	if order.Status == wire.Held {
		s.payments.charge(order.ID, order.AmountDue, card)
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(orderSummary{order.ID, order.Status, order.AmountDue}) // a buyer who has gone reloads
}

type orderSummary struct {
	Order     string           `json:"order"`
	Status    wire.OrderStatus `json:"status"`
	AmountDue int64            `json:"amount_due"`
}

// fail passes a refusal on. Anything else is worth sending again, which is safe under the same key.
func fail(w http.ResponseWriter, err error) {
	if problem, ok := errors.AsType[*wire.Problem](err); ok && problem.Status >= http.StatusConflict && problem.Status < http.StatusInternalServerError {
		http.Error(w, problem.Error(), problem.Status)
		return
	}
	log.Println(err)
	http.Error(w, "Please try again.", http.StatusServiceUnavailable)
}

// callback answers 200 only once Stockade has the outcome. Until then the provider calls again.
func (s *shop) callback(w http.ResponseWriter, r *http.Request) {
	s.settling.Lock()
	defer s.settling.Unlock()
	// A callback may be stale or forged, so it only says which payment to ask the provider about.
	paid, ok := s.payments.find(r.FormValue("payment"))
	if !ok {
		http.NotFound(w, r)
	} else if err := s.settle(r.Context(), paid); err != nil {
		fail(w, err)
	}
}

func (s *shop) settle(ctx context.Context, p payment) (err error) {
	var order wire.Order
	switch p.status {
	case succeeded:
		order, err = s.stockade.ConfirmOrder(ctx, p.order, wire.ConfirmRequest{PaymentReference: p.id, Reacquire: true})
		if code := client.Code(err); code == wire.OrderExpired || code == wire.OrderCancelled || code == wire.PaymentMismatch {
			// The goods are gone, or another payment has bought them.
			s.payments.refund(p.id)
			log.Printf("%s bought nothing (%s), and is refunded", p.id, code)
			return nil
		}
	case failed:
		// Not cancel, which would also undo an order that has been paid in some other way.
		if order, err = s.stockade.ReleaseHold(ctx, p.order); client.Code(err) == wire.OrderConfirmed {
			return nil
		}
	default:
		// A refunded payment must not confirm its order, even if the goods have come back since.
		return nil
	}
	if err == nil {
		log.Printf("%s %s: the order is %s", p.id, p.status, order.Status)
	}
	return err
}
