//! Quadratic equations over values in Pedersen commitments, proven with QESA and no setup.
//!
//! Equations hold modulo the order of Ristretto, which is a little over 2^252. Bound the values with
//! [`Equations::require_in`] where they must hold over the integers.
//!
//! ```
//! use tacit::quadratic::{Equations, Options};
//! use tacit::range::Opening;
//!
//! // The committed point lies on the circle of radius 5.
//! let mut circle = Equations::new();
//! let [x, y] = [circle.committed(), circle.committed()];
//! circle.require_products(&[(&x, &x), (&y, &y)], &25.into());
//!
//! let options = Options::new();
//! let (proof, commitments) = circle.prove(&[Opening::new(3)?, Opening::new(-4)?], &[], &options)?;
//! circle.verify(&commitments, &proof, &options)?;
//! assert!(circle.prove(&[Opening::new(3)?, Opening::new(3)?], &[], &options).is_err());
//! # Ok::<(), tacit::Error>(())
//! ```

use std::ops::{Add, Mul, Sub};

use ark_curve25519::Fr;
use tacit_core::Error;
use tacit_dlog::RistrettoScalar as Scalar;
use tacit_dlog::digits::Digits;
use tacit_dlog::qesa::committed::Claim;
use tacit_dlog::qesa::{LinearForm, Quadratic};
use zeroize::Zeroizing;

use crate::Result;
use crate::context::context_options;
use crate::machine::chosen_kernels;
use crate::range::{Commitment, Integer, Interval, Opening};
use crate::statement::values;

context_options!();

/// A constant plus multiples of the variables of one [`Equations`]. Sums and multiples are free.
#[derive(Clone, Debug, Default)]
pub struct Linear(LinearForm<Fr>);

/// A statement: variables, and equations that they satisfy.
#[derive(Clone, Debug, Default)]
pub struct Equations {
    sources: Vec<Source>,
    /// The variables so far, the constant aside.
    variables: usize,
    committed: Vec<usize>,
    equations: Quadratic<Fr>,
}

/// Where the prover finds the next variables.
#[derive(Clone, Debug)]
enum Source {
    Opening,
    Secret,
    BitsOf(LinearForm<Fr>, Digits<Fr>),
}

impl Equations {
    /// No variables and no equations.
    pub fn new() -> Self {
        Self::default()
    }

    /// The value in the next commitment.
    pub fn committed(&mut self) -> Linear {
        self.committed.push(self.variables + 1);
        self.sources.push(Source::Opening);
        self.variable()
    }

    /// The next secret that has no commitment.
    pub fn secret(&mut self) -> Linear {
        self.sources.push(Source::Secret);
        self.variable()
    }

    /// Requires the sum of the `products` to be `total`. However many they are, they add no variable,
    /// and a proof's time and size follow the variables.
    pub fn require_products(&mut self, products: &[(&Linear, &Linear)], total: &Linear) {
        let terms = products.iter().map(|(a, b)| [a.0.clone(), b.0.clone()]);
        self.equations.0.push(terms.chain([[vec![(0, -Scalar::ONE)], total.0.clone()]]).collect());
    }

    /// Requires `a` to be `b`.
    pub fn require_equal(&mut self, a: &Linear, b: &Linear) {
        self.require_products(&[], &(a.clone() - b));
    }

    /// Requires `value` to lie in `interval`. It adds a variable and an equation for each bit of the
    /// interval's width, and then one equation.
    pub fn require_in(&mut self, value: &Linear, interval: &Interval) {
        let offset = value.clone() - &interval.minimum.into();
        let digits = Digits::new(interval.width, 1);
        let mut sum = Linear::default();
        for place in &digits.places {
            let bit = self.variable();
            self.require_products(&[(&bit, &bit)], &bit);
            sum = sum + &bit.times(place.weight);
        }
        self.require_equal(&sum, &offset);
        self.sources.push(Source::BitsOf(offset.0, digits));
    }

    /// The proof, and the commitments that it is about. It takes an opening for each call of
    /// [`Self::committed`] and an integer for each of [`Self::secret`], in order. The time
    /// that it takes depends on the values.
    pub fn prove(
        &self,
        openings: &[Opening],
        secrets: &[Integer],
        options: &Options,
    ) -> Result<(Vec<u8>, Vec<Commitment>)> {
        self.check_variables()?;
        values::check_count(openings.len(), self.committed.len(), "opening")?;
        values::check_count(
            secrets.len(),
            self.sources.iter().filter(|source| matches!(source, Source::Secret)).count(),
            "secret",
        )?;

        let mut variables = Zeroizing::new(vec![Scalar::ONE; 1 + self.variables]);
        let mut values = openings.iter().map(|opening| opening.scalars[0]);
        let mut secrets = secrets.iter().map(|secret| secret.to_scalar());
        let mut next = 1;
        for source in &self.sources {
            let found = Zeroizing::new(match source {
                Source::Opening => Vec::from_iter(values.next()),
                Source::Secret => Vec::from_iter(secrets.next()),
                Source::BitsOf(form, digits) => digits
                    .of(Quadratic::evaluate(form, &variables).to_integer())
                    .map(|bit| Scalar::from_u64(bit.into()))
                    .collect(),
            });
            variables[next..][..found.len()].copy_from_slice(&found);
            next += found.len();
        }
        let blindings =
            Zeroizing::new(Vec::from_iter(openings.iter().map(|opening| opening.scalars[1])));
        let kernels = chosen_kernels()?;
        let commitments = Commitment::to_all(openings);
        let encodings = Commitment::concat(&commitments);
        let claim = self.claim(&encodings, options.context.bytes()?);
        Ok((claim.prove(kernels, &variables, &blindings)?, commitments))
    }

    /// Checks that whoever made `proof` could open `commitments` to values that satisfy the equations.
    pub fn verify(
        &self,
        commitments: &[Commitment],
        proof: &[u8],
        options: &Options,
    ) -> Result<()> {
        self.check_variables()?;
        values::check_count(commitments.len(), self.committed.len(), "commitment")
            .map_err(Error::into_rejection)?;
        let check = self
            .claim(&Commitment::concat(commitments), options.context.bytes()?)
            .check(proof)
            .map_err(Error::from)?;
        Ok(tacit_algebra::argument::check_all(chosen_kernels()?, vec![check])
            .map_err(Error::from)?)
    }

    fn variable(&mut self) -> Linear {
        self.variables += 1;
        Linear(vec![(self.variables, Scalar::ONE)])
    }

    fn check_variables(&self) -> Result<()> {
        let mut used = self.equations.0.iter().flatten().flatten().flatten();
        if used.any(|&(variable, _)| variable > self.variables) {
            return Err(Error::input("an equation uses a variable of other equations").into());
        }
        Ok(())
    }

    fn claim<'a>(&'a self, commitments: &'a [u8], context: &'a [u8]) -> Claim<'a> {
        Claim {
            variables: 1 + self.variables,
            equations: &self.equations,
            committed: &self.committed,
            commitments,
            context,
        }
    }
}

impl Linear {
    fn times(mut self, factor: Scalar) -> Self {
        self.0.iter_mut().for_each(|(_, coefficient)| *coefficient *= factor);
        self
    }
}

impl<T: Into<Integer>> From<T> for Linear {
    fn from(constant: T) -> Self {
        Self(vec![(0, constant.into().to_scalar())])
    }
}

impl Add<&Self> for Linear {
    type Output = Self;

    fn add(mut self, other: &Self) -> Self {
        self.0.extend_from_slice(&other.0);
        self
    }
}

impl Sub<&Self> for Linear {
    type Output = Self;

    fn sub(self, other: &Self) -> Self {
        self.add(&other.clone().times(-Scalar::ONE))
    }
}

impl<T: Into<Integer>> Mul<T> for Linear {
    type Output = Self;

    fn mul(self, factor: T) -> Self {
        self.times(factor.into().to_scalar())
    }
}
