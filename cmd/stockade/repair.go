package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/stockade/stockade/internal/audit"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
)

type repairCommand struct {
	databaseFlag
	Reason string `placeholder:"TEXT" help:"Why, such as a ticket's number. The history keeps it with each repair."`
	DryRun bool   `help:"Say what would be repaired, without writing."`
}

func (c *repairCommand) Run(ctx context.Context) error {
	if !c.DryRun && strings.TrimSpace(c.Reason) == "" {
		return errors.New("give a --reason for the history to keep, or look first with --dry-run")
	}
	return c.with(ctx, db.Options{MustExist: true}, func(database *db.DB) error {
		if c.DryRun {
			return previewRepair(ctx, database)
		}
		e, err := engine.Start(database, engine.Options{NoExpiry: true})
		if err != nil {
			return err
		}
		defer e.Close()
		progress, hideProgress := auditProgress()
		repaired := 0
		left, err := ops.New(database, e).Repair(ctx, ops.RepairOptions{Reason: c.Reason, Progress: progress, Repaired: func(r *shop.Repair) {
			hideProgress()
			fmt.Println(describeRepair(r))
			repaired++
		}})
		if hideProgress(); err != nil {
			return fmt.Errorf("the repair could not finish, and is safe to run again: %w", err)
		}
		printDiscrepancies(left, func(audit.Discrepancy) string { return "Not repaired: " })
		if !left.Clean() {
			fmt.Printf("Repairs: %d. Discrepancies left: %d. %s\n", repaired, left.Total, mendByHand)
			return errFound
		}
		_, err = fmt.Printf("Repairs: %d. %s\n", repaired, allClean)
		return err
	})
}

func previewRepair(ctx context.Context, database *db.DB) error {
	report, err := runAudit(ctx, database)
	if err != nil {
		return err
	}
	printDiscrepancies(report, func(d audit.Discrepancy) string {
		if d.Repairable {
			return "Would repair: "
		}
		return "Cannot repair: "
	})
	if report.Unrepairable > 0 {
		fmt.Printf("Nothing was written. Discrepancies: %d, and %d cannot be repaired. %s\n", report.Total, report.Unrepairable, mendByHand)
		return errFound
	}
	_, err = fmt.Printf("Nothing was written. Discrepancies: %d.\n", report.Total)
	return err
}

const overLimit = "OVER THE LIMIT by %d. The member keeps what they have, and gets no more."

// repairWords has a subject's name, with its name and member as arguments, and what to say of an excess.
var repairWords = map[shop.Subject]struct{ name, excess string }{
	shop.OfSKU:              {"SKU %[1]q", "OVERSOLD by %d: orders have more units than there were, so the SKU is short. Restock it, or cancel orders."},
	shop.OfWallet:           {"the wallet of %[2]q", "OVERSPENT by %d: the member spent more points than they had. The balance stays at 0, and the rest is written off."},
	shop.OfCoupon:           {"coupon %[1]q", "OVERCLAIMED by %d: the claims stay valid, so the quantity was raised to match."},
	shop.OfClaimCount:       {"the claims of coupon %q by %q", overLimit},
	shop.OfProduct:          {name: "product %[1]q"},
	shop.OfLikes:            {name: "product %[1]q"},
	shop.OfSKUPurchases:     {"the purchases of SKU %q by %q", overLimit},
	shop.OfProductPurchases: {"the purchases of product %q by %q", overLimit},
}

func describeRepair(r *shop.Repair) string {
	changes := make([]string, len(r.Counters))
	for i, c := range r.Counters {
		if c.Location != "" {
			c.Name += fmt.Sprintf(" at %q", c.Location)
		}
		changes[i] = fmt.Sprintf("%s was %d and is now %d", c.Name, c.Before, c.After)
	}
	if len(changes) == 0 {
		changes = []string{"its counters were right, and the damage to its history is now on record"}
	}
	words := repairWords[r.Subject]
	text := "Repaired " + fmt.Sprintf(words.name, r.Name, r.Member) + ": " + strings.Join(changes, ", ") + "."
	if r.Excess > 0 {
		text += "\n  " + fmt.Sprintf(words.excess, r.Excess)
	}
	if r.NeedsCount {
		text += "\n  COUNT IT AGAIN: this changed what is on hand, and an earlier count may already have made up for the damage."
	}
	return text
}
