package main

import (
	"log"
	"net/http"
	"net/url"
	"sync"
	"time"
)

// cards are what the provider knows. A late card succeeds after the hold has ended, and twice sends its callback twice.
var cards = []string{"good", "declined", "late", "twice"}

type paymentStatus string

const (
	pending   paymentStatus = "pending"
	succeeded paymentStatus = "succeeded"
	failed    paymentStatus = "failed"
	refunded  paymentStatus = "refunded"
)

type payment struct {
	id, order string
	amount    int64
	status    paymentStatus
}

// provider stands in for a payment provider. Like a real one it decides later, and calls back until it is heard.
type provider struct {
	callbackURL string
	// dawdle is how a late card takes its time.
	dawdle func()

	mu       sync.Mutex
	payments map[string]*payment
	working  sync.WaitGroup
}

// charge starts a payment, once for each order.
func (p *provider) charge(order string, amount int64, card string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	id := "pay_" + order
	if p.payments[id] != nil {
		return
	}
	if p.payments == nil {
		p.payments = map[string]*payment{}
	}
	p.payments[id] = &payment{id: id, order: order, amount: amount, status: pending}
	p.working.Go(func() {
		if card == "late" {
			p.dawdle()
		}
		if card == "declined" {
			p.set(id, failed)
		} else {
			p.set(id, succeeded)
		}
		if p.callBack(id); card == "twice" {
			p.callBack(id)
		}
	})
}

func (p *provider) find(id string) (payment, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if found := p.payments[id]; found != nil {
		return *found, true
	}
	return payment{}, false
}

func (p *provider) refund(id string) { p.set(id, refunded) }

func (p *provider) set(id string, status paymentStatus) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.payments[id].status = status
}

func (p *provider) callBack(id string) {
	for pause := 100 * time.Millisecond; pause < time.Minute; pause *= 2 {
		if response, err := http.PostForm(p.callbackURL, url.Values{"payment": {id}}); err == nil {
			response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return
			}
		}
		time.Sleep(pause)
	}
	log.Println("the provider gave up calling back about", id)
}
