//! The one way from a secret to the wires of a statement's rows.

use ark_bn254::Fr;
use tacit_circuit::Bits;
use tacit_circuit::r1cs::{Keep, Witness, statements};
use tacit_core::memory;
use tacit_kernels::tasks;
use tracing::info_span;

use super::Arithmetization;
use super::circuit::{Circuit, Statement};
use super::element::Element;
use super::instance::{Instance, builder, lacks_circuit, run_hash};
use super::plonkish::Plonkish;
use super::public::Public;
use super::secret::Secret;
use crate::Result;

/// A private wire that no row pins down, or a result of a Noir program that no row reads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LooseWire {
    /// Its number, as in [`Statement::to_r1cs`].
    pub wire: usize,
    /// The scope that made it, or an empty name.
    pub scope: String,
}

impl Statement {
    /// The value of every wire, and the public values, for `secret`. A key
    /// that was read from a file takes this secret in place of a circuit's own inputs.
    ///
    /// Fails with the row and scope if a row does not hold.
    ///
    /// ```
    /// use tacit::{Secret, Statement};
    ///
    /// let (witness, _) = Statement::built_in("poseidon:3")?.witness(&Secret::message(b"abc"))?;
    /// assert!(witness.to_wtns()?.starts_with(b"wtns"));
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn witness(&self, secret: &Secret) -> Result<(Secret, Public)> {
        let instance = self.fitted_to(secret)?.instance()?;
        if let Some((circuit, wires)) = self.own_rows_and_wires(secret, Arithmetization::R1cs)? {
            circuit.gates.check(&circuit.rows, &wires)?;
            let public = instance.public_among(&wires);
            let gated = circuit.has_gates().then(|| circuit.clone());
            return Ok((Secret::wires(wires, gated), public));
        }
        let (wires, public) = instance.wires(secret, Arithmetization::R1cs, None)?;
        Ok((
            Secret::wires(wires, None),
            public.with_length(instance.length().filter(|_| self.is_open())),
        ))
    }

    /// Each private wire that could take another value while all others keep theirs under
    /// `secret`. In a circuit of your own, that is usually a missing
    /// constraint. Changes to several wires at once are not found. See [`crate::r1cs::Builder::hint`].
    pub fn loose_wires(&self, secret: &Secret) -> Result<Vec<LooseWire>> {
        let instance = self.fitted_to(secret)?.instance()?;
        let (rows, loose) = if let Some(circuit) = self.own_rows(Arithmetization::Plonkish)? {
            let (wires, _) = instance.wires(secret, Arithmetization::Plonkish, None)?;
            let Plonkish { rows, gates, .. } = instance.plonkish()?;
            let mut loose = gates.loose_wires(&rows, &wires)?;
            loose.retain(|&wire| wire < circuit.rows.wires);
            (circuit.rows.clone(), loose)
        } else {
            let rows = instance.r1cs(|rows, wires| 100 * (rows + wires) as u64)?;
            let (wires, _) = instance.wires(secret, Arithmetization::R1cs, Some(rows.wires))?;
            (rows.clone(), rows.loose_wires(&wires)?)
        };
        let scope =
            |wire: usize| rows.scopes.of_private_wire(wire - 1 - rows.publics).unwrap_or_default();
        let private =
            loose.into_iter().map(|wire| LooseWire { wire, scope: scope(wire).to_owned() });
        Ok(self.unbound_results()?.into_iter().chain(private).collect())
    }

    /// The wires of the first rank-1 row that a whole witness does not satisfy, and the row's error.
    #[cfg(feature = "programs")]
    pub(crate) fn false_row(
        &self,
        secret: &Secret,
    ) -> Result<Option<(Vec<usize>, tacit_core::Error)>> {
        let instance = self.instance()?;
        let (rows, (wires, _)) =
            (instance.r1cs(|_, _| 0)?, instance.wires(secret, Arithmetization::R1cs, None)?);
        rows.check_shape(&wires)?;
        Ok(rows.first_false_row(&wires).map(|row| {
            let mut read = Vec::from_iter(
                rows.rows.row(row).into_iter().flatten().map(|term| term.wire as usize),
            );
            read.sort_unstable();
            read.dedup();
            (read, rows.scopes.failure(row, ""))
        }))
    }

    /// The number of its wires, if it holds rows that were read from a file.
    #[cfg(feature = "programs")]
    pub(crate) fn stored_wires(&self) -> Option<usize> {
        match &self.circuit {
            Circuit::Arithmetic(circuit, None) => Some(circuit.rows.wires),
            _ => None,
        }
    }

    /// Whether it is a constraint system of which a key holds the rows.
    #[cfg(feature = "programs")]
    pub(crate) fn is_in_key(&self) -> bool {
        matches!(self.circuit, Circuit::ArithmeticInKey(_))
    }

    /// The results of a program that no row reads. A hint that only becomes a result has no wire of its own.
    fn unbound_results(&self) -> Result<Vec<LooseWire>> {
        let Circuit::Program(program) = &self.circuit else { return Ok(Vec::new()) };
        let Plonkish { rows, gates, .. } = program.circuit(Arithmetization::Plonkish)?;
        let mut is_read = vec![false; rows.wires];
        let cells = (0..gates.list.len()).flat_map(|gate| gates.cells(gate)).flatten();
        rows.rows.terms.iter().chain(cells).for_each(|term| is_read[term.wire as usize] = true);
        let results = 1 + rows.publics - program.results()..=rows.publics;
        let named = |wire: usize| LooseWire { wire, scope: self.names.publics[wire - 1].clone() };
        Ok(results.filter(|&wire| !is_read[wire]).map(named).collect())
    }

    /// Its own circuit for `target`, if it has one, and that circuit's wires before any lowering.
    fn own_rows_and_wires(
        &self,
        secret: &Secret,
        target: Arithmetization,
    ) -> Result<Option<(Plonkish, Witness<Fr>)>> {
        tacit_core::threads::start()?;
        if let Circuit::Program(program) = &self.circuit
            && (secret.as_wires().is_none() || target != Arithmetization::R1cs)
        {
            let (circuit, wires) =
                tasks::join(|| program.circuit(target), || program.solve(secret, target));
            return Ok(Some((circuit?, wires?)));
        }
        let Some(circuit) = self.own_rows(target)? else { return Ok(None) };
        let wires = match (secret.as_wires(), &self.circuit) {
            // A `.wtns` file has the wires of lowered gates after the circuit's own.
            (Some(wires), _) if circuit.has_gates() => {
                wires[..circuit.rows.wires.min(wires.len())].to_vec().into()
            }
            (None, Circuit::Arithmetic(_, Some(solver))) => solver.solve(secret)?,
            _ => secret.wires_for(Arithmetization::R1cs)?,
        };
        Ok(Some((circuit, wires)))
    }

    /// Some secret that satisfies a built-in statement or Boolean circuit, with bits of both values.
    pub(crate) fn any_secret(&self) -> Option<Secret> {
        let pattern =
            |bytes: usize| Vec::from_iter((0..bytes).map(|index| (index * 101 + 7) as u8));
        let value =
            |bits: usize| Bits::from_bytes(&pattern(bits.div_ceil(8))).slice(0, bits).to_integer();
        match &self.circuit {
            Circuit::Hash { length, .. } => length.map(|length| Secret::message(&pattern(length))),
            Circuit::Boolean(_) => Some(Secret::inputs(self.input_bits().into_iter().map(value))),
            _ => None,
        }
    }
}

impl Instance {
    /// Every wire's value, and the public values. Knowing the `count` of wires saves counting them.
    pub fn wires(
        &self,
        secret: &Secret,
        arithmetization: Arithmetization,
        count: Option<usize>,
    ) -> Result<(Witness<Fr>, Public)> {
        tacit_core::threads::start()?;
        let _phase = info_span!("witness").entered();
        let builder = || -> Result<_> {
            let counted = || self.run_on_zeros(arithmetization, Keep::Counts);
            let count = count.map_or_else(|| counted().map(|built| built.system.wires), Ok)?;
            memory::require(40 * count as u64, "this witness")?;
            Ok(builder(arithmetization, Keep::Witness(count)))
        };
        let wires = match &self.circuit {
            &Circuit::Hash { function, length } => {
                let message = secret.as_message(&self.name, length)?;
                let (built, digest) = run_hash(function, message, builder()?)?;
                return Ok((built.witness, Public::from_digest(&digest)));
            }
            Circuit::Boolean(gates) => {
                let inputs = secret.as_inputs(gates.circuit())?;
                let mut builder = builder()?;
                let outputs = statements::circuit(
                    &mut builder,
                    gates.circuit(),
                    &Bits::concat(inputs.iter()),
                );
                return Ok((
                    builder.finish()?.witness,
                    Public::circuit(gates.circuit(), &inputs, &outputs),
                ));
            }
            Circuit::BooleanInKey(_) => return Err(lacks_circuit().into()),
            _ => match self.own_rows_and_wires(secret, arithmetization)? {
                Some((circuit, own)) => circuit.wires_for(arithmetization, own)?,
                None => secret.wires_for(arithmetization)?,
            },
        };
        let public = self.public_among(&wires);
        Ok((wires, public))
    }

    fn public_among(&self, wires: &[Fr]) -> Public {
        let public = wires.iter().skip(1).take(self.element_count()).copied().map(Element);
        Public::from_elements(&Vec::from_iter(public))
    }
}
