package ops_test

import (
	"errors"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/audit/audittest"
	"github.com/stockade/stockade/internal/daemon"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

func TestMain(m *testing.M) { daemon.Main(m) }

func serve(t *testing.T, location string) *ops.Service {
	t.Helper()
	database := dbtest.Open(t, location)
	e, err := engine.Start(database, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	return ops.New(database, e)
}

// Each member likes on one instance and again on the other, and every third takes it back.
func TestLikesThatShareTransactionsCountEachMemberOnce(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		const members = 300
		instances, products := [2]*ops.Service{serve(t, location), serve(t, location)}, []string{"tee", "mug", "cap"}
		for _, product := range products {
			if _, err := instances[0].EditProduct(t.Context(), product, shop.Edit{Replace: true}, wire.ProductFields{Name: wire.Set(product)}); err != nil {
				t.Fatal(err)
			}
		}
		var fans sync.WaitGroup
		for i := range members {
			fans.Go(func() {
				member, here, there := strconv.Itoa(i), instances[i%2], instances[1-i%2]
				_, err := here.SetLike("nothing", member, true)
				if problem, ok := errors.AsType[*wire.Problem](err); !ok || problem.Code != wire.NotFound {
					t.Errorf("liking no product gives %v", err)
				}
				for _, product := range products {
					_, first := here.SetLike(product, member, true)
					_, second := there.SetLike(product, member, i%3 != 0)
					if err := errors.Join(first, second); err != nil {
						t.Error(err)
					}
				}
			})
		}
		fans.Wait()
		for _, id := range products {
			if product, err := instances[0].Product(t.Context(), id); err != nil || product.Likes != members*2/3 {
				t.Errorf("%s has %d likes (%v), want %d", id, product.Likes, err, members*2/3)
			}
		}
		audittest.Check(t, location)
	})
}

func TestALockedCountHoldsUpOnlyItsOwnLikes(t *testing.T) {
	t.Parallel()
	for _, kind := range []db.Engine{db.PostgreSQL, db.MySQL} {
		t.Run(string(kind), func(t *testing.T) {
			location := dbtest.New(t, kind)
			service, database := serve(t, location), dbtest.Open(t, location)
			for _, product := range []string{"free", "locked"} {
				_, made := service.EditProduct(t.Context(), product, shop.Edit{Replace: true}, wire.ProductFields{Name: wire.Set(product)})
				if _, err := service.SetLike(product, "ann", true); err != nil || made != nil {
					t.Fatal(made, err)
				}
			}
			unlock := apitest.Lock(t, database, "update like_counts set likes = likes where product = ?", "locked")
			defer unlock()
			got, err := store.SetLikes(t.Context(), database, []store.LikeChange{
				{Like: store.Like{Member: "ann", Product: "locked"}}, {Like: store.Like{Member: "bob", Product: "free"}, Liked: true},
			})
			if want := []int64{store.LikesLocked, 2}; !slices.Equal(got, want) {
				t.Errorf("the likes are %v (%v), want %v", got, err, want)
			}
			if _, err := service.SetLike("locked", "bob", true); !errors.Is(err, db.ErrLockTimeout) {
				t.Errorf("liking the locked product gives %v", err)
			}
			unlock()
			audittest.Check(t, location)
		})
	}
}
