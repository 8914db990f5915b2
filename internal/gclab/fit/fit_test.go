package fit

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestExactLawsAreFound(t *testing.T) {
	for _, exponent := range []float64{0.5, 1, 2.47, 6} {
		var points []Point
		for x := 100.0; x <= 5000; x += 100 {
			points = append(points, Point{x, 3 * math.Pow(x, exponent)})
		}
		law := LogLog(points)
		for _, miss := range []float64{law.Exponent - exponent, law.Factor - 3, law.Margin, LeastSquares(points) - exponent, Slope(points[0], points[9]) - exponent} {
			if math.Abs(miss) > 1e-4 {
				t.Errorf("x^%v: got %+v, and %v by least squares", exponent, law, LeastSquares(points))
			}
		}
	}
}

func TestIntervalsHoldTheTruth95TimesIn100(t *testing.T) {
	const trials = 4000
	random := rand.New(rand.NewPCG(1, 1))
	for _, count := range []int{3, 6, 7, 20} {
		held := 0
		for range trials {
			points := make([]Point, count)
			for i := range points {
				x := math.Exp2(float64(i % 4))
				points[i] = Point{x, x * x * math.Exp(random.NormFloat64()/5)}
			}
			if law := LogLog(points); math.Abs(law.Exponent-2) <= law.Margin {
				held++
			}
		}
		if share := float64(held) / trials; math.Abs(share-0.95) > 0.012 {
			t.Errorf("with %d points, %.3f of the intervals hold the exponent", count, share)
		}
	}
}
