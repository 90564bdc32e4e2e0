// Times gnark's Groth16 and PLONK.
package main

import (
	"crypto/sha256"
	"io"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/frontend/cs/r1cs"
	"github.com/consensys/gnark/logger"
	"github.com/consensys/gnark/std/hash/sha2"
	"github.com/consensys/gnark/std/math/uints"
	"tacit/peers/timing"
)

func main() {
	logger.Disable()
	timing.Main(map[string]func(runs, size int) timing.Samples{"chain": chain, "sha256": preimage, "plonk-chain": plonkChain})
}

// End is Start squared over and over. With the last equality it has `rows` constraints.
type chainCircuit struct {
	Start frontend.Variable
	End   frontend.Variable `gnark:",public"`
	rows  int
}

func (circuit *chainCircuit) Define(api frontend.API) error {
	value := circuit.Start
	for range circuit.rows - 1 {
		value = api.Mul(value, value)
	}
	api.AssertIsEqual(value, circuit.End)
	return nil
}

func chain(runs, rows int) timing.Samples {
	return setUpAndProve(runs, &chainCircuit{rows: rows}, solvedChain(rows))
}

func solvedChain(rows int) *chainCircuit {
	end := fr.NewElement(3)
	for range rows - 1 {
		end.Square(&end)
	}
	return &chainCircuit{Start: 3, End: end}
}

type preimageCircuit struct {
	Message []uints.U8
	Digest  [32]uints.U8 `gnark:",public"`
}

func (circuit *preimageCircuit) Define(api frontend.API) error {
	hasher, bytes := timing.Must(sha2.New(api)), timing.Must(uints.NewBytes(api))
	hasher.Write(circuit.Message)
	for i, computed := range hasher.Sum() {
		bytes.AssertIsEqual(computed, circuit.Digest[i])
	}
	return nil
}

func preimage(runs, length int) timing.Samples {
	message := make([]byte, length)
	for i := range message {
		message[i] = byte(i*101 + 7)
	}
	digest := sha256.Sum256(message)
	assignment := &preimageCircuit{uints.NewU8Array(message), [32]uints.U8(uints.NewU8Array(digest[:]))}
	return setUpAndProve(runs, &preimageCircuit{Message: make([]uints.U8, length)}, assignment)
}

// The key stays in memory, so gnark pays nothing for loading it.
func setUpAndProve(runs int, circuit, assignment frontend.Circuit) timing.Samples {
	system := timing.Must(frontend.Compile(ecc.BN254.ScalarField(), r1cs.NewBuilder, circuit))
	var provingKey groth16.ProvingKey
	var verifyingKey groth16.VerifyingKey
	setup := timing.Samples{}
	setup.Time("setup_ms", func() {
		var err error
		provingKey, verifyingKey, err = groth16.Setup(system)
		timing.Check(err)
	})

	witness := timing.Must(frontend.NewWitness(assignment, ecc.BN254.ScalarField()))
	public := timing.Must(witness.Public())
	found := timing.Sample(runs, func(found timing.Samples) {
		var proof groth16.Proof
		found.Time("prove_ms", func() { proof = timing.Must(groth16.Prove(system, provingKey, witness)) })
		found.Time("verify_ms", func() { timing.Check(groth16.Verify(proof, verifyingKey, public)) })
	})
	found["setup_ms"] = setup["setup_ms"]
	found["constraints"] = []float64{float64(system.GetNbConstraints())}
	found["proving_key_bytes"] = []float64{float64(timing.Must(provingKey.WriteRawTo(io.Discard)))}
	return found
}
