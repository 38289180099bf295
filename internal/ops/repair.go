package ops

import (
	"context"
	"errors"

	"github.com/stockade/stockade/internal/audit"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

// repairRounds bounds the audits of a repair that others keep overtaking.
const repairRounds = 5

// RepairOptions configures a repair.
type RepairOptions struct {
	Reason   string
	Progress func(audit.Progress)
	// Repaired is told of each repair once it has committed.
	Repaired func(*shop.Repair)
}

// Repair sets damaged counters to what the books say, and returns an audit of what is left.
func (s *Service) Repair(ctx context.Context, opts RepairOptions) (report audit.Report, err error) {
	if opts.Reason, err = shop.RepairReason(opts.Reason); err != nil {
		return report, err
	}
	for round, again := 0, true; ; round++ {
		report, err = audit.Run(ctx, s.db, audit.Options{Progress: opts.Progress})
		if err != nil || !again || round == repairRounds || !report.Partial && report.Corrections == nil {
			return report, err
		}
		if again, err = s.repairPart(ctx, audit.Part{}, report, opts); err != nil {
			return report, err
		}
	}
}

// repairPart acts on the audit of a part, or on those of its halves if it has too much damage for one.
// It reports whether anything was repaired, by this run or another.
func (s *Service) repairPart(ctx context.Context, part audit.Part, report audit.Report, opts RepairOptions) (changed bool, err error) {
	if !report.Partial {
		return s.correct(ctx, report, opts)
	}
	for _, half := range part.Halves() {
		if report, err = audit.Run(ctx, s.db, audit.Options{Part: half, Progress: opts.Progress}); err != nil {
			return changed, err
		}
		halfChanged, err := s.repairPart(ctx, half, report, opts)
		if changed = changed || halfChanged; err != nil {
			return changed, err
		}
	}
	return changed, nil
}

func (s *Service) correct(ctx context.Context, report audit.Report, opts RepairOptions) (changed bool, err error) {
	number := shop.ID(report.LastRepair + 1)
	for _, c := range report.Corrections {
		command := &shop.RepairCounters{
			Repair: shop.Repair{Number: number, Subject: shop.Subject(c.Subject), Name: c.Name, Member: c.Member, Reason: opts.Reason},
			Deltas: map[shop.Counter]int64{}, Counted: c.Counted, CountingFrom: shop.ID(c.CountingFrom),
		}
		for counter, delta := range c.Deltas {
			command.Deltas[shop.Counter(counter)] = delta
		}
		for _, jump := range c.Jumps {
			command.Jumps = append(command.Jumps, shop.Jump{Segment: shop.ID(jump.Segment), By: jump.By})
		}
		record, err := s.repairRow(ctx, command)
		if problem, refused := errors.AsType[*wire.Problem](err); refused && problem.Code == wire.NotFound {
			continue // the last audit names it
		}
		if err != nil || record == nil { // another repair came first, and may have done the rest too
			return true, err
		}
		opts.Repaired(record)
		changed, number = true, number+1
	}
	return changed, nil
}

func (s *Service) repairRow(ctx context.Context, command *shop.RepairCounters) (*shop.Repair, error) {
	if command.Subject == shop.OfLikes {
		return store.RepairLikes(ctx, s.db, command)
	}
	result := s.engine.Do(ctx, engine.Request{Command: command})
	if result.Err != nil {
		return nil, result.Err
	}
	return shop.ResultOf[*shop.Repair](result.Changes), nil
}
