// Times gnark-crypto's kernels, in a newer version than gnark itself builds with.
package main

import (
	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr/fft"
	"tacit/peers/timing"
)

func main() {
	timing.Main(map[string]func(runs, size int) timing.Samples{"msm-g1": msmG1, "msm-g2": msmG2, "ntt": ntt})
}

func randomScalars(count int) []fr.Element {
	scalars := make([]fr.Element, count)
	for i := range scalars {
		scalars[i].MustSetRandom()
	}
	return scalars
}

func msmG1(runs, size int) timing.Samples {
	_, _, generator, _ := bn254.Generators()
	points, scalars := bn254.BatchScalarMultiplicationG1(&generator, randomScalars(size)), randomScalars(size)
	return timing.Sample(runs, func(found timing.Samples) {
		found.Time("run_ms", func() { timing.Must(new(bn254.G1Jac).MultiExp(points, scalars, ecc.MultiExpConfig{})) })
	})
}

func msmG2(runs, size int) timing.Samples {
	_, _, _, generator := bn254.Generators()
	points, scalars := bn254.BatchScalarMultiplicationG2(&generator, randomScalars(size)), randomScalars(size)
	return timing.Sample(runs, func(found timing.Samples) {
		found.Time("run_ms", func() { timing.Must(new(bn254.G2Jac).MultiExp(points, scalars, ecc.MultiExpConfig{})) })
	})
}

// Natural order in and bit-reversed order out, with the twiddles made beforehand.
func ntt(runs, size int) timing.Samples {
	values := randomScalars(size)
	return timing.Sample(runs, func(found timing.Samples) {
		var domain *fft.Domain
		found.Time("load_ms", func() { domain = fft.NewDomain(uint64(size)) })
		found.Time("run_ms", func() { domain.FFT(values, fft.DIF) })
	})
}
