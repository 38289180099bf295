package sheet_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/sheet"
)

// BenchmarkImport imports new SKUs while a second engine, with connections of its own, keeps selling.
func BenchmarkImport(b *testing.B) {
	for _, engine := range dbtest.Engines {
		for _, skus := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%d", engine, skus), func(b *testing.B) {
				file := catalogOf(skus)
				for b.Loop() {
					b.StopTimer()
					location := dbtest.New(b, engine)
					importer, seller := openShop(b, location, "EUR"), openShop(b, location, "EUR")
					seller.catalog("sku,price,stock\nhot,1,1000000000\n", sheet.Options{})
					stop, sold := make(chan struct{}), make(chan int)
					go func() { sold <- seller.sellUntil(stop) }()
					b.StartTimer()
					importer.catalog(file, sheet.Options{})
					close(stop)
					b.ReportMetric(float64(<-sold), "orders")
				}
			})
		}
	}
}

func (f *fixture) sellUntil(stop <-chan struct{}) (orders int) {
	for ; ; orders++ {
		select {
		case <-stop:
			return orders
		default:
			f.sell("hot", 1)
		}
	}
}

func BenchmarkExportCatalog(b *testing.B) {
	f := newShop(b, "EUR")
	f.catalog(catalogOf(100_000), sheet.Options{})
	for b.Loop() {
		if err := sheet.Exports["catalog"].To(b.Context(), io.Discard, f.db, sheet.ExportOptions{}); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkImportCounts changes every SKU's count while a second engine keeps selling.
func BenchmarkImportCounts(b *testing.B) {
	for _, engine := range dbtest.Engines {
		for _, skus := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%d", engine, skus), func(b *testing.B) {
				location, catalog := dbtest.New(b, engine), catalogOf(skus)
				importer, seller := openShop(b, location, "EUR"), openShop(b, location, "EUR")
				importer.catalog(catalog+"hot,Hot,1,1000000000\n", sheet.Options{})
				for units := 6; b.Loop(); units++ {
					file := strings.ReplaceAll(catalog, ",5\n", fmt.Sprintf(",%d\n", units))
					stop, sold := make(chan struct{}), make(chan int)
					go func() { sold <- seller.sellUntil(stop) }()
					mentions(b, importer.counts(file, sheet.Options{}), fmt.Sprintf("%d units found", skus))
					close(stop)
					b.ReportMetric(float64(<-sold), "orders")
				}
			})
		}
	}
}
