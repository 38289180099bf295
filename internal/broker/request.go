package broker

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/wire"
)

const (
	// mostFailures is how often a request may meet an internal error before it is set aside.
	mostFailures = 10
	// longestRoute keeps an answer's subject well within the 4 KiB that a broker takes in a protocol line.
	// Past that it closes the connection, at each delivery of the request.
	longestRoute = 1024
	// actor stands in the ledger where an API key's id would.
	actor = "nats"
	// ProblemHeader has the code that a message was set aside for.
	ProblemHeader = "Stockade-Problem"
)

// request is a message of the work queue on its way to an answer.
type request struct {
	jetstream.Msg
	meta *jetstream.MsgMetadata
	// route is the subject after "requests.", which the answer's subject repeats.
	route  string
	result wire.QueueResult
}

// decide gives each request its result. Orders keep their order among themselves, and so do claims.
func (b *Broker) decide(ctx context.Context, batch []*request) error {
	var orders decoded[wire.KeyedOrder]
	var claims decoded[wire.KeyedClaim]
	for _, r := range batch {
		if len(r.route) > longestRoute {
			r.route = strings.TrimSuffix(r.route[:longestRoute], ".")
			b.refuseUnread(r, wire.Problemf(wire.MalformedRequest, "The subject is over the limit of %d bytes after its second token.", longestRoute))
			continue
		}
		switch kind, _, _ := strings.Cut(r.route, "."); kind {
		case "orders":
			orders.add(b, r, func(o *wire.KeyedOrder) string { return o.IdempotencyKey })
		case "claims":
			claims.add(b, r, func(c *wire.KeyedClaim) string { return c.IdempotencyKey })
		default:
			b.refuseUnread(r, wire.Problemf(wire.MalformedRequest, "The subject must begin with %s or %s.", b.subject(requests, "orders"), b.subject(requests, "claims")))
		}
	}
	for i, answer := range b.service.ClaimCoupons(ctx, actor, claims.bodies) {
		claims.requests[i].result.OrderResult, claims.requests[i].result.Claim = answer.OrderResult, answer.Claim
	}
	if len(orders.bodies) == 0 {
		return nil
	}
	placed, err := b.service.PlaceOrders(ctx, actor, wire.BulkRequest{Orders: orders.bodies})
	for i, result := range placed {
		orders.requests[i].result.OrderResult = result.OrderResult
	}
	return err
}

// decoded is the requests of one kind that could be read, with their bodies.
type decoded[T any] struct {
	requests []*request
	bodies   []T
}

func (d *decoded[T]) add(b *Broker, r *request, key func(*T) string) {
	if len(r.Data()) > wire.MaxBodyBytes {
		b.refuseUnread(r, wire.Problemf(wire.TooLarge, "The body is over the limit of 4 MiB."))
		return
	}
	body, err := ops.Decode[T](r.Data())
	if err != nil {
		b.refuseUnread(r, err)
		return
	}
	r.result.IdempotencyKey = key(&body)
	d.requests, d.bodies = append(d.requests, r), append(d.bodies, body)
}

// refuseUnread answers a message that is not a request, under its key if it has one.
func (b *Broker) refuseUnread(r *request, err error) {
	var keyed struct {
		Key string `json:"idempotency_key"`
	}
	_ = json.Unmarshal(r.Data(), &keyed) // then it has none
	problem := ops.Explain(b.log, err)
	r.result.IdempotencyKey, r.result.Status, r.result.Problem = keyed.Key, problem.Status, problem
}

// undecided says that the request must come again.
func (r *request) undecided() bool {
	return r.result.Status == http.StatusServiceUnavailable ||
		(r.result.Status == http.StatusInternalServerError && r.meta.NumDelivered < mostFailures)
}

// unusable says that the message is at fault, and not merely refused by the shop as it stands.
func (r *request) unusable() bool {
	if r.result.Problem == nil {
		return false
	}
	switch r.result.Problem.Code {
	case wire.MalformedRequest, wire.InvalidRequest, wire.IdempotencyKeyRequired, wire.IdempotencyKeyReused, wire.TooLarge, wire.InternalError:
		return true
	}
	return false
}

// id is the same each time that the message comes. The time tells it from one in a stream that was made anew.
func (r *request) id() string {
	return fmt.Sprintf("%d-%d", r.meta.Timestamp.UnixNano(), r.meta.Sequence.Stream)
}

// reply has the status in its id: a refusal stores nothing, so a message that comes again can succeed,
// and the broker must not drop that answer as a duplicate.
func (b *Broker) reply(r *request, largest int) (_ *nats.Msg, err error) {
	reply := newMessage(b.subject(results, r.route), fmt.Sprintf("%s-%d", r.id(), r.result.Status), nil)
	if reply.Data, err = json.Marshal(&r.result); err != nil || len(reply.Data) <= largest {
		return reply, err
	}
	short := r.result
	if len(short.IdempotencyKey) > 2*wire.MaxKeyBytes {
		short.IdempotencyKey = ""
	}
	if short.Order != nil {
		short.Order.Lines, short.Order.Metadata = nil, nil
	}
	if short.Problem != nil {
		short.Problem = wire.Problemf(short.Problem.Code, "%.1000s", short.Problem.Detail)
	}
	reply.Header.Set(TruncatedHeader, "true")
	reply.Data, err = json.Marshal(&short)
	return reply, err
}

func (b *Broker) setAside(r *request, largest int) *nats.Msg {
	aside := newMessage(b.subject(rejected, r.route), r.id(), r.Data())
	aside.Header.Set(ProblemHeader, string(r.result.Problem.Code))
	if len(aside.Data) > largest {
		aside.Data = aside.Data[:largest]
		aside.Header.Set(TruncatedHeader, "true")
	}
	return aside
}
