// Command checkout is a shop's backend that takes cards through a fake payment provider.
// docs/checkout.md walks through it.
package main

import (
	"context"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/wire"
)

func main() {
	address := flag.String("stockade", "http://127.0.0.1:8080", "where Stockade listens")
	listen := flag.String("listen", "127.0.0.1:8081", "where this shop listens")
	hold := flag.Int64("hold", 5, "how many seconds a buyer has to pay")
	flag.Parse()

	stockade := client.New(*address, os.Getenv("KEY"))
	if err := stockShelves(context.Background(), stockade); err != nil {
		log.Fatalf("%v\nStart stockade serve, and set KEY to its admin key.", err)
	}
	listener, err := net.Listen("tcp", *listen)
	if err != nil {
		log.Fatal(err)
	}
	url := "http://" + listener.Addr().String()
	payments := &provider{callbackURL: url + "/payments", dawdle: func() { time.Sleep(time.Duration(*hold+5) * time.Second) }}
	log.Println("the shop is at", url)
	server := http.Server{Handler: newShop(stockade, payments, *hold), ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.Serve(listener))
}

// stockShelves has fixed keys, so that a restart delivers nothing again.
func stockShelves(ctx context.Context, stockade *client.Client) error {
	for sku, units := range map[string]int64{"mug": 100, "signed-print": 1} {
		if _, err := stockade.PutSKU(ctx, sku, wire.SKUFields{Price: wire.Set[int64](2500)}); err != nil {
			return err
		}
		if _, err := stockade.AdjustStock(ctx, "first-delivery-"+sku, sku, wire.StockAdjustment{Delta: &units}); err != nil {
			return err
		}
	}
	return nil
}
