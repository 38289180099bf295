package conformance

import (
	"testing"
	"time"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/db"
)

// lockedRow is another program that keeps a SKU locked. A hold on that SKU ends meanwhile.
func (d *deployment) lockedRow(t *testing.T) {
	c := d.client.For(t, "locked-")
	c.Stock("$a", 5, `{"price": 100}`)
	c.Stock("$b", 5, `{"price": 100}`)
	hold := c.Buy("$m", "$a", 1, `"hold_seconds": 1`).ID()

	unlock := apitest.LockSKU(t, d.database, c.Expand("$a"))
	refused := make(chan time.Duration, 1)
	go func() {
		start := time.Now()
		if a := c.Once().Keyed("$key").Buy("$m", "$a", 1).Refused(503, "busy"); a.Header.Get("Retry-After") == "" {
			t.Error("busy has no Retry-After")
		}
		refused <- time.Since(start)
	}()
	if d.database.Engine() == db.SQLite {
		c.WantStock("$b", 5, 0, 0) // the lock is on the whole file, and only reads go on
	} else {
		c.WantOutcomes(together(4, func(i int) *answer { return c.Once().Buy(member(i), "$b", 1) }), outcomes{"201": 4})
		c.Once().Do("PUT /v1/products/$a/likes/$m", "").Is(200)
		c.Once().Do("PUT /v1/members/$m", `{"name": "Kim"}`).Is(201)
	}
	if waited := <-refused; waited < 3*time.Second {
		t.Errorf("busy came after %s, want 3s", waited)
	}
	unlock()

	c.Await("/v1/orders/"+hold, `{"status": "expired"}`)
	if c.Keyed("$key").Buy("$m", "$a", 1).Is(201).Replayed() {
		t.Error("the order that heard busy was made")
	}
	c.WantStock("$a", 4, 0, 1)
}

// restart stops both instances while holds end, and starts new ones.
func (d *deployment) restart(t *testing.T) {
	c := d.client.For(t, "restart-")
	c.Stock("$a", 10, `{"price": 100}`)
	c.Credit("$m", 30)
	id := submitOften(c, "$key", 2)
	together(3, func(int) *answer { return c.Buy("$m", "$a", 2, `"points": 10, "hold_seconds": 1`).Is(201) })
	d.stop()
	time.Sleep(time.Second)
	d.start()

	c = d.client.For(t, "restart-")
	if !c.Keyed("$key").Buy("$m", "$a", 1).Is(201).Has(`{"id": %q}`, id).Replayed() {
		t.Error("the repeat lacks Idempotent-Replayed")
	}
	c.Await("/v1/skus/$a", `{"available": 9, "held": 0, "sold": 1}`)
	c.WantPoints("$m", 30, 0)
}
