//! The client's prover. All that it does not send is secret, is wiped, and steers no branch.

use ark_bn254::Fr;
use bytemuck::TransparentWrapper;
use rayon::prelude::*;
use tacit_algebra::element;
use tacit_core::random::Hedged;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result};
use tacit_kernels::{KernelField, Kernels, SecretBuffer};
use tracing::info_span;
use zeroize::Zeroizing;

use crate::code::Encoder;
use crate::layout::BITS_PER_CHALLENGE;
use crate::machine::Machine;
use crate::message::Message;
use crate::oracle::{self, RATE, Round, Stream};
use crate::plain::Plain;
use crate::{Claim, Layout, Scalar, verifier};

/// Proves that `witness`, the relation's committed values, satisfies `claim`.
pub fn prove(kernels: Kernels, claim: &Claim<'_>, witness: &[Fr]) -> Result<Vec<u8>> {
    claim.relation.require_memory(size_of::<Scalar>())?;
    let mut statement = Transcript::new("tacit wrap client 1");
    for value in [&claim.relation.identifier()].into_iter().chain(claim.publics) {
        statement.absorb("statement", value.to_raw().as_flattened());
    }
    let secret = Zeroizing::new(Vec::from_iter(witness.iter().map(Fr::to_raw)));
    let mut random = Hedged::new(&statement, bytemuck::cast_slice(&secret))?;

    let plain = Plain::new(kernels);
    let machine = &mut &plain;
    loop {
        let mut client = Client::commit(machine, *claim, Scalar::wrap_slice(witness), &mut random);
        // The hash fills only one thread's lanes, so the relation runs beside it.
        let (chi, constraints) = info_span!("hash and relation").in_scope(|| {
            rayon::join(|| client.first_challenge(&mut &plain), || client.constraint_values(&plain))
        });
        // Anyone could work the constant term out from the rest, so a false one must not be sent.
        if client.send_polynomial(machine, &constraints?, chi) != Scalar::ZERO {
            return Err(Error::unsatisfied("the witness does not satisfy the statement"));
        }
        let _phase = info_span!("opening").entered();
        let delta = machine.challenge(
            Round::Polynomial,
            &chi,
            &Vec::from_iter(&client.message.coefficients),
        );
        // S would be the witness itself.
        if delta == Scalar::ZERO {
            continue;
        }
        client.send_masked_witness(delta);
        let gamma = machine.challenge(
            Round::MaskedWitness,
            &delta,
            &Vec::from_iter(&client.message.masked_witness),
        );
        let columns = client.columns(machine, delta, gamma);
        return Ok(client.open(machine, gamma, &columns).to_bytes());
    }
}

/// One proof in the making. Opening consumes it: a second opening would show the witness.
pub struct Client<'a> {
    pub claim: Claim<'a>,
    layout: &'a Layout,
    /// Two for each column.
    seeds: SecretBuffer<Scalar>,
    states: SecretBuffer<[Scalar; 16]>,
    /// w with its masks and padding, and y, as matrices over the data columns.
    values: SecretBuffer<Scalar>,
    tags: SecretBuffer<Scalar>,
    pub message: Message<Scalar>,
}

impl<'a> Client<'a> {
    /// Draws the seeds, and sends the salt and the corrections.
    pub fn commit(
        machine: &mut &Plain,
        claim: Claim<'a>,
        witness: &[Scalar],
        random: &mut Hedged,
    ) -> Self {
        let phase = info_span!("streams").entered();
        let layout = claim.relation.layout();
        let mut sample = || Scalar::from(element::sample::<Fr>(|bytes| random.fill(bytes)));
        let zeros = |count| SecretBuffer::filled(count, Scalar::ZERO);
        let salt = sample();
        let mut seeds = zeros(2 * layout.columns());
        seeds.fill_with(&mut sample);
        let mut states = SecretBuffer::filled(
            seeds.len() * layout.stream_length().div_ceil(RATE),
            [Scalar::ZERO; 16],
        );
        let inputs = (0..).zip(seeds.iter()).flat_map(|(index, seed)| {
            oracle::stream_states::<&Plain>(
                [seed, &salt],
                Scalar::from_u64(index),
                layout.stream_length(),
            )
        });
        states.iter_mut().zip(inputs).for_each(|(state, input)| *state = input);
        machine.permute(&mut states);
        drop(phase);

        let _phase = info_span!("corrections").entered();
        let [mut values, tags] = [(); 2].map(|()| zeros(layout.rows * layout.data_columns));
        values[..layout.committed()].copy_from_slice(witness);
        values[layout.committed()..][..layout.size.degree - 1].fill_with(sample);
        let message = Message { salt, ..Message::default() };
        let mut client = Self { claim, layout, seeds, states, values, tags, message };
        client.send_corrections(machine.kernels);
        client
    }

    fn stream(&self, column: usize, choice: usize) -> Stream<'_, Scalar> {
        let length = self.layout.stream_length().div_ceil(RATE);
        Stream(&self.states[(2 * column + choice) * length..][..length])
    }

    /// R¹ − R⁰ and T¹ − T⁰.
    fn differences(&self, row: usize, column: usize) -> [Scalar; 2] {
        let [first, second] = [0, 1].map(|choice| self.stream(column, choice));
        let rows = self.layout.rows;
        [*second.value(row) - first.value(row), *second.tag(row, rows) - first.tag(row, rows)]
    }

    /// On the data columns the tags are the differences themselves, and need no correction.
    fn send_corrections(&mut self, kernels: Kernels) {
        let width = self.layout.data_columns;
        for place in 0..self.tags.len() {
            self.tags[place] = self.differences(place / width, place % width)[1];
        }
        let encoder = Encoder::new(kernels, width, self.layout.parity_columns);
        let rows = self.values.par_chunks(width).zip(self.tags.par_chunks(width)).enumerate();
        let rows = rows.map(|(row, (values, tags))| {
            let (value_parity, tag_parity) = (encoder.parity(values), encoder.parity(tags));
            let values = (0..).zip(values.iter().chain(&*value_parity));
            let tags = (width..).zip(&*tag_parity);
            (
                Vec::from_iter(
                    values.map(|(column, &value)| value - self.differences(row, column)[0]),
                ),
                Vec::from_iter(tags.map(|(column, &tag)| tag - self.differences(row, column)[1])),
            )
        });
        let (values, tags): (Vec<_>, Vec<_>) = rows.unzip();
        (self.message.value_corrections, self.message.tag_corrections) =
            (values.concat(), tags.concat());
    }

    pub fn first_challenge(&self, machine: &mut impl Machine<Value = Scalar>) -> Scalar {
        let commitments =
            (0..self.seeds.len()).map(|seed| *self.stream(seed / 2, seed % 2).commitment());
        let publics = Scalar::wrap_slice(self.claim.publics);
        verifier::first_challenge(
            machine,
            self.claim.relation,
            publics,
            &Vec::from_iter(commitments),
            &self.message,
        )
    }

    /// The constraints on w + X·y at X = 0, 1, …, D, which is enough for polynomials of degree D.
    pub fn constraint_values(&self, mut machine: &Plain) -> Result<Vec<SecretBuffer<Scalar>>> {
        let publics =
            verifier::unpack(&mut machine, self.layout, Scalar::wrap_slice(self.claim.publics))?;
        Ok(self.claim.relation.constraints_on_line(
            machine.kernels,
            &publics,
            [&self.values, &self.tags],
        ))
    }

    /// Sends g(X), those constraints folded by χ plus the masks, but for its constant term, which it
    /// returns.
    pub fn send_polynomial(
        &mut self,
        machine: &mut &Plain,
        constraints: &[SecretBuffer<Scalar>],
        chi: Scalar,
    ) -> Scalar {
        let masks = self.layout.committed()..self.layout.committed() + self.layout.size.degree - 1;
        let values = (0..).map(Scalar::from_u64).zip(constraints).map(|(point, constraints)| {
            let masks =
                masks.clone().rev().map(|place| self.values[place] + self.tags[place] * point);
            machine.horner(constraints.iter(), &chi)
                + masks.fold(Scalar::ZERO, |sum, mask| (sum + mask) * point)
        });
        let coefficients = interpolate(Zeroizing::new(values.collect()));
        self.message.coefficients = coefficients[1..].to_vec();
        coefficients[0]
    }

    pub fn send_masked_witness(&mut self, delta: Scalar) {
        let line = self.values.iter().zip(self.tags.iter());
        self.message.masked_witness = line.map(|(&value, &tag)| value + tag * delta).collect();
    }

    /// Each column's t, as its first seed gives it.
    pub fn columns(&self, machine: &mut &Plain, delta: Scalar, gamma: Scalar) -> Vec<Scalar> {
        let rows = self.layout.rows;
        let fold = |column| {
            let stream = self.stream(column, 0);
            let tag = machine.horner((0..rows).map(|row| stream.tag(row, rows)), &gamma);
            machine.horner((0..rows).map(|row| stream.value(row)), &gamma) + tag * delta
        };
        (0..self.layout.columns()).map(fold).collect()
    }

    /// Opens the seeds that the hash of `columns` names.
    pub fn open(
        self,
        machine: &mut impl Machine<Value = Scalar>,
        gamma: Scalar,
        columns: &[Scalar],
    ) -> Message<Scalar> {
        let challenges = machine.challenges(
            Round::Columns,
            &gamma,
            &Vec::from_iter(columns),
            self.layout.challenge_elements(),
        );
        let choices = challenges
            .iter()
            .flat_map(|challenge| crate::plain::low_bits(challenge, BITS_PER_CHALLENGE));
        self.open_seeds(choices.take(columns.len()).collect())
    }

    pub fn open_seeds(mut self, choices: Vec<Scalar>) -> Message<Scalar> {
        for (column, &choice) in choices.iter().enumerate() {
            let choice = usize::from(choice == Scalar::ONE);
            let hidden = *self.stream(column, 1 - choice).commitment();
            self.message.seeds.push(self.seeds[2 * column + choice]);
            self.message.hidden_commitments.push(hidden);
        }
        Message { choices, ..self.message }
    }
}

/// The coefficients of the polynomial with these values at 0, 1, 2 and so on, by Newton's formula.
fn interpolate(mut values: Zeroizing<Vec<Scalar>>) -> Zeroizing<Vec<Scalar>> {
    let count = values.len();
    for order in 1..count {
        let factor = Fr::from(order as u64).invert_vartime();
        (order..count)
            .rev()
            .for_each(|place| values[place] = (values[place] - values[place - 1]) * factor);
    }
    for node in (1..count - 1).rev() {
        for place in node..count - 1 {
            let product = values[place + 1] * Fr::from(node as u64);
            values[place] -= product;
        }
    }
    values
}
