package store

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
)

var (
	trafficColumns = SKUs.Columns.Only("sku", "available", "held", "sold", "shipped", "short", "locations", "counts")
	readTraffic    = &db.Template{
		Verb: db.Select, Table: SKUs.name, Fields: append(trafficColumns.Fields(), historyHeadFields...), By: SKUs.key.columns.Fields(),
	}
	readNextTotals = &db.Template{
		Verb: db.Select, Table: StockHistory.name, By: []db.Field{{Name: "indexed_owner", IsText: true}},
		Fields: []db.Field{{Name: "indexed_owner", IsText: true}, {Name: "id"}, {Name: "totals", IsText: true}},
		Filter: "indexed_owner <> '' and created_at > ? and totals <> ''", OrderBy: "created_at", Index: "stock_pages_by_time",
	}
)

// TrafficAt returns the SKUs' traffic as it was at a time. It takes the first totals that were written down
// after that time, or else the SKU's own, and rewinds them. So it reads about IndexEvery segments
// of a SKU at most, however many there have been since.
func TrafficAt(batch db.Batch, skus []string, at shop.Time) (map[string]shop.Traffic, error) {
	traffic := make(map[string]shop.Traffic, len(skus))
	// next has the newest segment that is still to be rewound.
	next := map[string]shop.ID{}
	var long []string
	skus = slices.Compact(slices.Sorted(slices.Values(skus)))
	err := batch.Send(db.Statement{Template: readTraffic, Values: SKUs.key.vectors(skus), Each: func(row db.Row) error {
		sku, err := trafficColumns.Decode(row)
		if err != nil {
			return err
		}
		traffic[sku.ID] = sku.Traffic()
		if head := readHistoryHead(row, len(trafficColumns)); head.lastSegment.Time() > at {
			if next[sku.ID] = head.lastSegment; head.segments >= IndexEvery {
				long = append(long, sku.ID)
			}
		}
		return nil
	}})
	if err == nil && long != nil {
		err = batch.Send(db.Statement{Template: readNextTotals, Values: SKUs.key.sorted(long), Params: []int64{int64(at)}, Limit: 1, Each: func(row db.Row) error {
			var totals shop.Traffic
			err := json.Unmarshal(row.Bytes(2), &totals)
			traffic[row.Text(0)], next[row.Text(0)] = totals, shop.ID(row.Int(1))
			return err
		}})
	}
	for err == nil && len(next) > 0 {
		next, err = rewindOnce(batch, traffic, next, at)
	}
	return traffic, err
}

// rewindOnce takes one segment off each SKU's traffic, and returns those that come before.
func rewindOnce(batch db.Batch, traffic map[string]shop.Traffic, next map[string]shop.ID, at shop.Time) (map[string]shop.ID, error) {
	rows, before := map[shop.ID]bool{}, map[string]shop.ID{}
	for _, segment := range next {
		rows[segment-segment%SegmentsPerRow] = true
	}
	ids := StockHistory.key.sorted(slices.Collect(maps.Keys(rows)))
	return before, batch.Send(db.Statement{Template: StockHistory.read, Values: ids, Each: func(from db.Row) error {
		row, err := StockHistory.Columns.Decode(from)
		if err != nil || row.CreatedAt <= at {
			return err
		}
		segments, err := row.Segments()
		for _, segment := range segments {
			if next[segment.Owner] != segment.ID {
				continue
			}
			for _, m := range segment.Entries {
				traffic[segment.Owner].Rewind(m, at)
			}
			if segment.Previous.Time() > at {
				before[segment.Owner] = segment.Previous
			}
		}
		return err
	}})
}
