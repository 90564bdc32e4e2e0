package main

import (
	"io"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend/plonk"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/frontend/cs/scs"
	"github.com/consensys/gnark/test/unsafekzg"
	"tacit/peers/timing"
)

// The setup's time leaves out making the powers, and the key stays in memory.
func plonkChain(runs, rows int) timing.Samples {
	system := timing.Must(frontend.Compile(ecc.BN254.ScalarField(), scs.NewBuilder, &chainCircuit{rows: rows}))
	powers, lagrange, err := unsafekzg.NewSRS(system)
	timing.Check(err)
	var provingKey plonk.ProvingKey
	var verifyingKey plonk.VerifyingKey
	setup := timing.Samples{}
	setup.Time("setup_ms", func() {
		provingKey, verifyingKey, err = plonk.Setup(system, powers, lagrange)
		timing.Check(err)
	})

	witness := timing.Must(frontend.NewWitness(solvedChain(rows), ecc.BN254.ScalarField()))
	public := timing.Must(witness.Public())
	var proof plonk.Proof
	found := timing.Sample(runs, func(found timing.Samples) {
		found.Time("prove_ms", func() { proof = timing.Must(plonk.Prove(system, provingKey, witness)) })
		found.Time("verify_ms", func() { timing.Check(plonk.Verify(proof, verifyingKey, public)) })
	})
	found["setup_ms"] = setup["setup_ms"]
	found["constraints"] = []float64{float64(system.GetNbConstraints())}
	found["proof_bytes"] = []float64{float64(timing.Must(proof.WriteTo(io.Discard)))}
	return found
}
