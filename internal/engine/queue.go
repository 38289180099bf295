package engine

import (
	"slices"
	"sync"

	"github.com/stockade/stockade/internal/shop"
)

// queue holds the jobs that wait for a worker. Urgent ones have a line and room of their own, so a
// stampede cannot cost a paying customer the order.
type queue struct {
	mu     sync.Mutex
	filled sync.Cond
	// begun goes first whenever normal is next.
	urgent, begun, normal line
	room                  int
	normalIsNext          bool
	closed, drained       bool
	// accepted counts the groups that were admitted and have no answer yet.
	accepted sync.WaitGroup
	// wrapped is the weight of the requests that a wrapper sees through. They wait outside the lines.
	wrapped int
}

// line is first in, first out. A group stays together, and so keeps its order.
type line struct {
	groups [][]*job
	weight int
}

func newQueue(room int) *queue {
	q := &queue{room: room}
	q.filled.L = &q.mu
	return q
}

func (q *queue) lineOf(j *job) *line {
	switch {
	case j.Urgent:
		return &q.urgent
	case j.begun:
		return &q.begun
	}
	return &q.normal
}

func (q *queue) queued() int { return q.urgent.weight + q.begun.weight + q.normal.weight }

// next returns the line to take from. One of them must have jobs.
func (q *queue) next() *line {
	switch {
	case q.urgent.weight > 0 && (!q.normalIsNext || q.urgent.weight == q.queued()):
		return &q.urgent
	case q.begun.weight > 0:
		return &q.begun
	}
	return &q.normal
}

// admit queues a group, or refuses it at once. An empty line takes a group of any weight.
func (q *queue) admit(group []*job) *shop.Refusal {
	weight := weigh(group)
	q.mu.Lock()
	defer q.mu.Unlock()
	refusal := q.accept(q.lineOf(group[0]).weight, weight)
	if refusal == nil {
		q.enqueue(group, weight)
	}
	return refusal
}

func (q *queue) accept(waiting, weight int) *shop.Refusal {
	switch {
	case q.closed:
		return errClosed
	case waiting > 0 && waiting+weight > q.room:
		return errQueueFull
	}
	q.accepted.Add(1)
	return nil
}

func (q *queue) enqueue(group []*job, weight int) {
	l := q.lineOf(group[0])
	l.groups, l.weight = append(l.groups, group), l.weight+weight
	q.filled.Signal()
}

// enter accepts a request that a wrapper sees through, or refuses it at once. Its steps are never
// refused, not even while the engine closes.
func (q *queue) enter(j *job) *shop.Refusal {
	q.mu.Lock()
	defer q.mu.Unlock()
	refusal := q.accept(q.wrapped, j.weight())
	if refusal == nil {
		q.wrapped += j.weight()
	}
	return refusal
}

// resume queues more work for requests that were accepted, behind those that wait.
func (q *queue) resume(group []*job) {
	if len(group) == 0 {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.enqueue(group, weigh(group))
}

func (q *queue) leave(j *job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.wrapped -= j.weight()
	q.accepted.Done()
}

// putBack returns jobs that have already waited to the front of their lines.
func (q *queue) putBack(jobs []*job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	fronts := map[*line][][]*job{}
	for _, j := range jobs {
		l := q.lineOf(j)
		fronts[l] = append(fronts[l], []*job{j})
		l.weight += j.weight()
	}
	for l, front := range fronts {
		l.groups = slices.Concat(front, l.groups)
	}
	q.filled.Broadcast()
}

// take waits for jobs, and returns all that wait, up to a weight; none once the queue is drained.
// The lines take turns, so neither can starve the other.
func (q *queue) take(limit int) []*job {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.queued() == 0 && !q.drained {
		q.filled.Wait()
	}
	jobs := make([]*job, 0, min(limit, q.queued()))
	for taken := 0; q.queued() > 0; {
		l := q.next()
		weight := weigh(l.groups[0])
		if taken > 0 && taken+weight > limit {
			break
		}
		jobs = append(jobs, l.groups[0]...)
		l.groups[0] = nil
		l.groups, l.weight, taken = l.groups[1:], l.weight-weight, taken+weight
		q.normalIsNext = l == &q.urgent
	}
	return jobs
}

func (q *queue) depth() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.urgent.weight + max(q.begun.weight+q.normal.weight, q.wrapped) // a wrapped request's step is in both
}

// drain refuses new groups, waits until the accepted ones are answered, and then lets the workers go.
func (q *queue) drain() {
	q.mu.Lock()
	q.closed = true
	q.mu.Unlock()
	q.accepted.Wait()
	q.mu.Lock()
	q.drained = true
	q.mu.Unlock()
	q.filled.Broadcast()
}
