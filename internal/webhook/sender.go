package webhook

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stockade/stockade/internal/background"
	"github.com/stockade/stockade/internal/outbox"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

const (
	// Retries have workers of their own, so that neither kind can hold up the other.
	freshWorkers, retryWorkers = 16, 8
	// A sender takes few events at first, and more as the receiver proves quick. Slow receivers' backlogs
	// so stay in the feed, for other instances to share.
	smallestTake, largestTake = downAfter, 1024
	retryTake                 = 256

	tick = 20 * time.Millisecond
	// settleEvery lets answers gather, so that one commit records many.
	settleEvery = 200 * time.Millisecond
	// lease is how soon a dead instance's deliveries are taken over. A live one renews it.
	lease, renewEvery = 6 * time.Second, time.Second
	// lastAttemptsWithin is how long a shutdown waits for requests that are under way.
	lastAttemptsWithin = 2 * time.Second
)

// attempt is a delivery that this instance holds. Whoever took it from a channel last owns it.
type attempt struct {
	delivery
	// body is nil unless the event is new and small. The others are loaded when they are sent.
	body []byte
	// queued says that a worker will get it. It belongs to run.
	queued bool
	// answer is nil if nothing was sent.
	answer *answer
	// pruned says that there is nothing left to send.
	pruned bool
}

func (a *attempt) needsNoRetry() bool { return a.pruned || (a.answer != nil && a.answer.accepted()) }

// sender serves one webhook on one instance, for as long as it has work.
type sender struct {
	*dispatcher
	id   shop.ID
	name string
	// leaseID is in leased_by of its rows.
	leaseID int64
	// receiver is nil once the webhook has stopped.
	receiver           atomic.Pointer[receiver]
	fresh, retry, done chan *attempt
	workers            sync.WaitGroup
	lastRow            rowCache

	// The rest belongs to run.
	hook     *hook
	paused   bool
	held     map[int64]bool
	finished []*attempt
	takeSize int
	// moreDue says that the last exchange left due retries behind.
	moreDue                    bool
	exchanged, renewed, tookAt time.Time
}

func newSender(d *dispatcher, id shop.ID) *sender {
	const freshRoom, retryRoom = 2 * largestTake, 2 * retryTake
	return &sender{
		dispatcher: d, id: id, name: idKind.Format(id), leaseID: 1 + rand.Int64N(math.MaxInt64), held: map[int64]bool{}, takeSize: smallestTake,
		fresh: make(chan *attempt, freshRoom), retry: make(chan *attempt, retryRoom),
		// No worker ever waits on done: it has room for full queues that are filled again meanwhile.
		done: make(chan *attempt, 2*(freshRoom+retryRoom)),
	}
}

func (s *sender) run(ctx context.Context) {
	// Attempts outlive ctx a little: one that is cut off may have arrived, and is sent again.
	attempts, cutOff := context.WithCancel(context.WithoutCancel(ctx))
	defer cutOff()
	for i := range freshWorkers + retryWorkers {
		queue := s.fresh
		if i >= freshWorkers {
			queue = s.retry
		}
		s.workers.Go(func() { s.work(attempts, queue) })
	}
	s.loop(ctx)

	s.receiver.Store(nil)
	close(s.fresh)
	close(s.retry)
	defer time.AfterFunc(lastAttemptsWithin, cutOff).Stop()
	s.workers.Wait()
	if s.collect(); len(s.finished) > 0 {
		last, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastAttemptsWithin)
		defer cancel()
		_ = s.exchange(last, false) // otherwise their leases run out
	}
}

func (s *sender) loop(ctx context.Context) {
	trouble := background.Trouble{Log: s.log.With("webhook", s.name), Doing: "record webhook deliveries"}
	for rest := time.Duration(0); background.Pause(ctx, rest); {
		s.collect()
		if rest = tick; !s.needsExchange() {
			if len(s.held) == 0 {
				return
			}
			continue
		}
		// A commit that ctx cut short could leave rows held that nobody knows of.
		err := s.exchange(context.WithoutCancel(ctx), true)
		if errors.Is(err, errNoHook) || (err == nil && s.hook.status != wire.WebhookActive) {
			return
		}
		if trouble.Note(ctx, err); err != nil {
			rest = renewEvery
		}
	}
}

func (s *sender) collect() {
	for len(s.done) > 0 {
		s.finished = append(s.finished, <-s.done)
	}
}

func (s *sender) needsExchange() bool {
	since := time.Since(s.exchanged)
	return since >= renewEvery || s.wantsFresh() || (s.moreDue && s.wantsRetries()) ||
		(len(s.finished) > 0 && since >= settleEvery)
}

// wantsFresh asks for more while the workers still have some. A receiver that is down gets one take at a time.
func (s *sender) wantsFresh() bool {
	switch {
	case s.paused || s.hook.taken >= s.feed.Known().Last:
		return false
	case s.hook.down():
		return len(s.held) == 0 || (len(s.fresh) == 0 && time.Since(s.tookAt) >= renewEvery)
	}
	return len(s.fresh) <= s.takeSize/2
}

func (s *sender) wantsRetries() bool { return len(s.retry) < retryWorkers }

func (s *sender) work(ctx context.Context, queue <-chan *attempt) {
	for a := range queue {
		s.send(ctx, a)
		s.drop(a)
		s.done <- a
	}
}

func (s *sender) send(ctx context.Context, a *attempt) {
	to := s.receiver.Load()
	if to == nil {
		return
	}
	body := &payload{memory: s.memory.Lease(ctx, s.name), json: a.body}
	defer body.release()
	if a.body == nil {
		err := s.load(body, a.seq)
		if a.pruned = errors.Is(err, outbox.ErrPruned); err != nil || s.receiver.Load() == nil {
			return
		}
	}
	answer := to.post(ctx, s.client, a.eventID, body)
	if ctx.Err() != nil && !answer.accepted() {
		return
	}
	if answer.gone() {
		s.receiver.Store(nil)
	}
	a.answer = &answer
	s.observe(answer.accepted())
}
