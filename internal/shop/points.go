package shop

import "github.com/stockade/stockade/wire"

// Wallet is a member's points. It is kept apart from the profile, so that neither waits for the other.
type Wallet struct {
	Member  string
	Balance int64
	Held    int64
	Versioned
}

// RowKey implements Changeable.
func (w *Wallet) RowKey() string { return w.Member }

// SaveTo implements Row.
func (w *Wallet) SaveTo(to Writer) { to.PutWallet(w) }

// Resource returns the wallet as users see it.
func (w *Wallet) Resource() wire.Points {
	return wire.Points{Member: w.Member, Balance: w.Balance, Held: w.Held}
}

// PointEntry is one change to a balance.
type PointEntry struct {
	Member  string     `json:"-"`
	Cause   wire.Cause `json:"cause"`
	Delta   int64      `json:"delta"`
	Balance int64      `json:"after"`
	Order   ID         `json:"order,omitzero"`
	Reason  string     `json:"reason,omitzero"`
	Actor   string     `json:"actor,omitzero"`
}

// SaveTo implements Row.
func (e *PointEntry) SaveTo(to Writer) { to.AddPointEntry(e) }

// Resource returns the entry as users see it.
func (e *PointEntry) Resource(at Time) wire.PointEntry {
	return wire.PointEntry{
		Kind: e.Cause, Delta: e.Delta, Balance: e.Balance, Order: KindOrder.Format(e.Order),
		Reason: e.Reason, APIKey: e.Actor, CreatedAt: at.UTC(),
	}
}

// movePoints is the only way that a wallet changes.
func (c *Changes) movePoints(v View, member string, held int64, entry PointEntry) *Refusal {
	if entry.Delta == 0 && held == 0 {
		return nil
	}
	wallet := edit(c, member, v.Wallet(member))
	wallet.Member = member
	if refusal := wallet.checkBalance(-entry.Delta); refusal != nil {
		return refusal
	}
	wallet.Balance += entry.Delta
	wallet.Held += held
	// Held points count too, so that a hold can always be released.
	if wallet.Balance+wallet.Held > wire.MaxAmount {
		return overMaximum("points", "balance")
	}
	if entry.Delta != 0 {
		entry.Member, entry.Balance = member, wallet.Balance
		c.Rows = append(c.Rows, new(entry))
	}
	return nil
}

func checkPoints(v View, member string, wanted int64) *Refusal {
	if wanted <= 0 {
		return nil
	}
	wallet := v.Wallet(member)
	if wallet == nil {
		wallet = &Wallet{Member: member}
	}
	return wallet.checkBalance(wanted)
}

func (w *Wallet) checkBalance(wanted int64) *Refusal {
	if wanted <= w.Balance {
		return nil
	}
	refusal := wire.Problemf(wire.InsufficientPoints, "%q has %d points, and %d are wanted.", w.Member, w.Balance, wanted)
	refusal.Wanted, refusal.Available, refusal.Held = new(wanted), &w.Balance, &w.Held
	return refusal
}

// AdjustPoints credits or debits a wallet.
type AdjustPoints struct {
	Member  string
	Request wire.PointsAdjustment
}

// NewAdjustPoints validates a points adjustment.
func NewAdjustPoints(member string, r wire.PointsAdjustment) (*AdjustPoints, error) {
	var c check
	member = c.identifier("member", member)
	c.delta(r.Delta)
	c.text("reason", r.Reason, wire.MaxTextChars)
	return &AdjustPoints{Member: member, Request: r}, c.err()
}

// Needs implements Command.
func (a *AdjustPoints) Needs(v View) { v.Wallet(a.Member) }

// Decide implements Command.
func (a *AdjustPoints) Decide(v View, env Env) (*Changes, *Refusal) {
	changes := &Changes{Made: Ref{KindWallet, a.Member}}
	entry := PointEntry{Cause: wire.ByAdjustment, Delta: a.Request.Delta, Reason: a.Request.Reason, Actor: env.Actor}
	if refusal := changes.movePoints(v, a.Member, 0, entry); refusal != nil {
		return nil, refusal
	}
	wallet := edit(changes, a.Member, v.Wallet(a.Member))
	changes.Result = wallet
	changes.emit(wire.EventPointsAdjusted, &wire.PointsChange{Points: wallet.Resource(), Delta: entry.Delta, Reason: entry.Reason})
	return changes, nil
}
