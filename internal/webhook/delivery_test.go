package webhook

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyASlowReadingOfTheHealthIsUsedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var memo healthMemo
		var readings int64
		for i, step := range []struct {
			after, takes time.Duration
			want         int64
		}{
			{0, time.Millisecond, 1},
			{0, time.Second, 2},
			{19 * time.Second, time.Second, 2},
			{time.Second, time.Millisecond, 3},
			{0, time.Millisecond, 4},
		} {
			time.Sleep(step.after)
			got, err := memo.get(func() (Health, error) {
				time.Sleep(step.takes)
				readings++
				return Health{Failed: readings}, nil
			})
			if err != nil || got.Failed != step.want {
				t.Errorf("step %d got reading %d (%v), want %d", i, got.Failed, err, step.want)
			}
		}
	})
}
