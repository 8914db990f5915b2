package library_test

import (
	"math"
	"math/big"
	"sync"
)

// Go's own functions are several units off in places, so accuracy is judged against series summed
// with math/big. An inverse function is one step of Newton's method from a float that is near.

const (
	precision          = 160
	reductionPrecision = 1300 // covers the whole turns in the largest float
)

func exact(x float64) *big.Float          { return big.NewFloat(x).SetPrec(precision) }
func plus(x, y *big.Float) *big.Float     { return new(big.Float).Add(x, y) }
func minus(x, y *big.Float) *big.Float    { return new(big.Float).Sub(x, y) }
func times(x, y *big.Float) *big.Float    { return new(big.Float).Mul(x, y) }
func over(x, y *big.Float) *big.Float     { return new(big.Float).Quo(x, y) }
func squareRoot(x *big.Float) *big.Float  { return new(big.Float).Sqrt(x) }
func nearestFloat(x *big.Float) float64   { nearest, _ := x.Float64(); return nearest }
func otherLeg(x *big.Float) *big.Float    { return squareRoot(minus(exact(1), times(x, x))) }
func exactExpm1(x *big.Float) *big.Float  { return minus(exactExp(x), exact(1)) }
func exactCosine(x *big.Float) *big.Float { return exactSine(plus(x, over(exactPi(), exact(2)))) }

// series sums x + x·r/(1+step)! + x·r²/(1+2·step)! and so on.
func series(x, ratio *big.Float, step int) *big.Float {
	sum, term := x, x
	for n := 1; term.Sign() != 0 && term.MantExp(nil) > x.MantExp(nil)-int(x.Prec()); {
		term = times(term, ratio)
		for range step {
			n++
			term = over(term, exact(float64(n)))
		}
		sum = plus(sum, term)
	}
	return sum
}

func sineSeries(x *big.Float) *big.Float { return series(x, times(x, new(big.Float).Neg(x)), 2) }

var exactPi = sync.OnceValue(func() *big.Float {
	pi := big.NewFloat(math.Pi).SetPrec(reductionPrecision)
	for range 3 { // each triples the bits that are right
		pi = plus(pi, sineSeries(pi))
	}
	return pi
})

func exactSine(x *big.Float) *big.Float {
	halfTurns, _ := over(x, exactPi()).Int(nil)
	sine := sineSeries(minus(x, times(new(big.Float).SetInt(halfTurns), exactPi())).SetPrec(precision))
	return times(sine, exact(1-2*float64(halfTurns.Bit(0))))
}

func exactExp(x *big.Float) *big.Float {
	const halvings = 12
	small := over(x, exact(1<<halvings))
	power := plus(exact(1), series(small, small, 1))
	for range halvings {
		power = times(power, power)
	}
	return power
}

func exactLog(x *big.Float) *big.Float {
	fraction := new(big.Float)
	exponent := x.MantExp(fraction)
	near := exact(math.Log(nearestFloat(fraction)) + float64(exponent)*math.Ln2)
	for range 2 {
		near = plus(near, minus(over(x, exactExp(near)), exact(1)))
	}
	return near
}

func exactAngle(y, x *big.Float) *big.Float {
	near := exact(math.Atan2(nearestFloat(y), nearestFloat(x)))
	sine, cosine := exactSine(near), exactCosine(near)
	return plus(near, over(minus(times(y, cosine), times(x, sine)), plus(times(x, cosine), times(y, sine))))
}
