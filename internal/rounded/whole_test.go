package rounded

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestAPowerHalfwayBetweenDoublesGoesToTheEvenOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		base, exponent := random.Int64N(60)-30, random.Int64N(70)
		exact := new(big.Int).Exp(big.NewInt(base), big.NewInt(exponent), nil)
		want, _ := new(big.Float).SetInt(exact).Float64()
		if got := Pow(float64(base), float64(exponent)); got != want {
			t.Errorf("%d ** %d is %v, want %v", base, exponent, got, want)
		}
	}
}
