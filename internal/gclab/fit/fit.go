// Package fit finds the exponent of a power law, y = a·x^b, in two ways.
package fit

import "math"

// A Point is a measurement. The fits need both of its values to be positive.
type Point struct{ X, Y float64 }

// A Power is a fitted law.
type Power struct {
	Factor, Exponent float64
	Margin           float64 // half of the exponent's 95% confidence interval; +Inf for two points
}

// At evaluates the law.
func (p Power) At(x float64) float64 { return p.Factor * math.Pow(x, p.Exponent) }

// Slope is the exponent of the law through two points.
func Slope(a, b Point) float64 { return math.Log(b.Y/a.Y) / math.Log(b.X/a.X) }

// LogLog fits a straight line to the logarithms, so that every point's relative error counts alike.
// The points must not all have the same X.
func LogLog(points []Point) Power {
	var meanX, meanY, xx, xy, yy float64
	count := float64(len(points))
	for _, p := range points {
		meanX += math.Log(p.X) / count
		meanY += math.Log(p.Y) / count
	}
	for _, p := range points {
		x, y := math.Log(p.X)-meanX, math.Log(p.Y)-meanY
		xx, xy, yy = xx+x*x, xy+x*y, yy+y*y
	}
	slope := xy / xx
	law := Power{Factor: math.Exp(meanY - slope*meanX), Exponent: slope, Margin: math.Inf(1)}
	if freedom := len(points) - 2; freedom > 0 {
		law.Margin = studentT(freedom) * math.Sqrt(max(yy-slope*xy, 0)/float64(freedom)/xx)
	}
	return law
}

// studentT is the 97.5th percentile of Student's distribution. From five degrees of freedom, the
// Cornish-Fisher series about the normal distribution is within 0.002.
func studentT(freedom int) float64 {
	if freedom < 5 {
		return [...]float64{12.706, 4.303, 3.182, 2.776}[freedom-1]
	}
	r := 1 / float64(freedom)
	return 1.95996 + r*(2.37227+r*(2.82250+r*(2.55585+r*1.58953)))
}

// largestExponent bounds the search of LeastSquares.
const largestExponent = 16

// LeastSquares gives the exponent that minimises the squared errors of the values themselves, so that
// the largest count most. The points are in order of X.
func LeastSquares(points []Point) float64 {
	// Each exponent has one best factor, which leaves a search in one dimension.
	last := points[len(points)-1]
	explained := func(exponent float64) float64 {
		var py, pp float64
		for _, p := range points {
			power := math.Pow(p.X/last.X, exponent)
			py, pp = py+power*p.Y/last.Y, pp+power*power
		}
		return py * py / pp
	}
	low, high := 0.0, float64(largestExponent)
	for high-low > 1e-6 {
		if third := (high - low) / 3; explained(low+third) < explained(high-third) {
			low += third
		} else {
			high -= third
		}
	}
	return (low + high) / 2
}
