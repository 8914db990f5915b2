package library_test

import (
	"fmt"
	"testing"
	"time"

	"quartz/internal/qztest"
)

func TestDatesAgreeWithGo(t *testing.T) {
	t.Parallel()
	s := newScript()
	for range 3000 {
		month := time.Date(1+s.IntN(9998), time.Month(1+s.IntN(12)), 1, 0, 0, 0, 0, time.UTC).Unix()
		for _, seconds := range []int64{month - 1, month, month + s.Int64N(31*86400)} {
			date := time.Unix(seconds, 0).UTC()
			s.expect(fmt.Sprintf("%s %d %d", date.Format(time.RFC3339), (date.Weekday()+6)%7+1, seconds), fmt.Sprint(seconds))
		}
	}
	s.check(t, qztest.Optimised, "time.qz")
}
