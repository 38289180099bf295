package demo

import (
	"fmt"
	"text/tabwriter"

	"github.com/stockade/stockade/internal/audit"
	"github.com/stockade/stockade/wire"
)

func (s *sale) summarise(skus []wire.SKU, report audit.Report) error {
	out := tabwriter.NewWriter(s.Out, 0, 0, 2, ' ', tabwriter.AlignRight)
	if soldOut(skus) {
		fmt.Fprint(out, "Sold out.")
	} else {
		fmt.Fprint(out, "The crowd has gone, and units are left.")
	}
	fmt.Fprintf(out, " %d orders were confirmed, %d holds were given up, and %d attempts were refused.\n\n",
		s.confirmed.Load(), s.givenUp.Load(), s.turnedAway.Load())
	fmt.Fprintln(out, "SKU\tSOLD\tHELD\tAVAILABLE\t")
	for _, sku := range skus {
		fmt.Fprintf(out, "%s\t%d\t%d\t%d\t\n", sku.SKU, sku.Sold, sku.Held, sku.Available)
	}
	fmt.Fprintf(out, "\nThe audit recomputed every counter from the history, and found %d discrepancies.\n", report.Total)
	for _, discrepancy := range report.Discrepancies {
		fmt.Fprintln(out, discrepancy)
	}
	fmt.Fprintln(out, "The console stays open. Press Ctrl-C to stop, which deletes the shop.")
	return out.Flush()
}
