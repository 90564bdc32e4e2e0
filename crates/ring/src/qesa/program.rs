//! Quadratic equations as a straight-line program of the operations that build them.
//!
//! A product that is only ever added to others needs no variable. Written out, such forms grow with
//! every round of a hash. In a program each is one step, and the weighted matrix of all the equations
//! acts on a vector in two passes: values go forward, and weights backward.

use std::cell::{Cell, RefCell};
use std::ops::{Add, Mul, Sub};

use tacit_algebra::group::ScalarField;
use tacit_algebra::scalars::{self, Secrets};
use tacit_dlog::qesa::Operands;
use tacit_kernels::ConstantTime;

/// Room for every variable, so that their values are never moved.
const CAPACITY: usize = 2048;
/// What a step feeds: the left or the right factor of a product, or an equation.
const LEFT: u8 = 1;
const RIGHT: u8 = 2;
const EQUATION: u8 = 4;

/// A gadget, a name in it, and how many of that name came before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub &'static str, pub &'static str, pub usize);

/// Replaces a hint.
#[cfg(test)]
pub type Lies<'a, F> = &'a dyn Fn(Label, ConstantTime<F>) -> ConstantTime<F>;

/// What a run is for.
#[derive(Clone, Copy)]
pub enum Purpose<'a, F> {
    Program(std::marker::PhantomData<&'a F>),
    Witness,
    #[cfg(test)]
    FalseWitness(Lies<'a, F>),
}

/// Step 0 is variable 0, the constant 1.
#[derive(Clone, Copy)]
enum Step {
    Variable(usize),
    /// A public value, times variable 0.
    Public(usize),
    Add(usize, usize),
    Sub(usize, usize),
    /// A step, times one of the constants.
    Scale(usize, usize),
    Product(usize, usize),
}

#[derive(Default)]
pub struct Program<F> {
    steps: Vec<Step>,
    feeds: Vec<u8>,
    constants: Vec<ConstantTime<F>>,
    pub variables: Vec<Label>,
    /// Each says that a step is zero.
    pub equations: Vec<(Label, usize)>,
}

/// Writes a program, and works out a witness along the way.
pub struct Recorder<'a, F: ScalarField> {
    program: RefCell<Program<F>>,
    values: RefCell<Secrets<F>>,
    /// The value of each step. Expressions are copied about freely, so they hold no secret themselves.
    results: RefCell<Secrets<F>>,
    purpose: Purpose<'a, F>,
    scope: Cell<&'static str>,
    /// How often the scope has used each name, for hints and for equations.
    counts: RefCell<foldhash::HashMap<(&'static str, bool), usize>>,
}

/// A linear or quadratic form.
#[derive(Clone, Copy)]
pub struct Expression<'a, F: ScalarField> {
    recorder: &'a Recorder<'a, F>,
    step: usize,
    is_quadratic: bool,
}

impl<'a, F: ScalarField> Recorder<'a, F> {
    pub fn new(purpose: Purpose<'a, F>) -> Self {
        let program = Program {
            steps: vec![Step::Variable(0)],
            variables: vec![Label("constant", "one", 0)],
            ..Program::default()
        };
        let mut values = Secrets::new(Vec::with_capacity(CAPACITY));
        values.push(ConstantTime::ONE);
        Self {
            program: program.into(),
            results: values.clone().into(),
            values: values.into(),
            purpose,
            scope: Cell::new(""),
            counts: RefCell::default(),
        }
    }

    /// Starts the gadget called `scope`.
    pub fn enter(&self, scope: &'static str) {
        self.scope.set(scope);
        self.counts.borrow_mut().clear();
    }

    /// A value that the prover chooses, and that later hints follow from.
    pub fn hint(&self, name: &'static str, value: ConstantTime<F>) -> ConstantTime<F> {
        self.labelled(name, value).1
    }

    /// The inverse for a hint, or zero for zero.
    pub fn inverse(&self, value: ConstantTime<F>) -> ConstantTime<F> {
        if self.wants_values() { value.inverse() } else { value }
    }

    pub fn wants_values(&self) -> bool {
        !matches!(self.purpose, Purpose::Program(_))
    }

    pub fn variable(&'a self, name: &'static str, value: ConstantTime<F>) -> Expression<'a, F> {
        let (label, value) = self.labelled(name, value);
        let index = self.variables();
        self.program.borrow_mut().variables.push(label);
        self.values.borrow_mut().push(value);
        self.push(Step::Variable(index), false, value)
    }

    /// A variable that is 0 or 1.
    pub fn bit(&'a self, name: &'static str, is_set: bool) -> Expression<'a, F> {
        let bit = self.variable(name, ConstantTime::ZERO.replaced_if(is_set, ConstantTime::ONE));
        self.require(name, bit * bit - bit);
        bit
    }

    pub fn public(&'a self, index: usize, value: ConstantTime<F>) -> Expression<'a, F> {
        self.push(Step::Public(index), false, value)
    }

    pub fn one(&'a self) -> Expression<'a, F> {
        Expression { recorder: self, step: 0, is_quadratic: false }
    }

    /// The equation that `form` is zero.
    pub fn require(&self, name: &'static str, form: Expression<'_, F>) {
        let equation = (self.label(name, true), form.lifted_if(true).step);
        self.program.borrow_mut().equations.push(equation);
    }

    /// The variables so far.
    pub fn variables(&self) -> usize {
        self.values.borrow().len()
    }

    /// The program, and its variables' values.
    pub fn finish(&self) -> (Program<F>, Secrets<F>) {
        let mut program = self.program.take();
        program.feeds = vec![0; program.steps.len()];
        program.equations.iter().for_each(|&(_, step)| program.feeds[step] = EQUATION);
        for (place, &step) in program.steps.iter().enumerate().rev() {
            let feeds = program.feeds[place];
            let operands = match step {
                Step::Variable(_) | Step::Public(_) => continue,
                Step::Add(a, b) | Step::Sub(a, b) => [(a, feeds), (b, feeds)],
                Step::Scale(a, _) => [(a, feeds); 2],
                Step::Product(a, b) => [(a, LEFT), (b, RIGHT)],
            };
            operands.into_iter().for_each(|(operand, feeds)| program.feeds[operand] |= feeds);
        }
        (program, self.values.take())
    }

    fn labelled(&self, name: &'static str, value: ConstantTime<F>) -> (Label, ConstantTime<F>) {
        let label = self.label(name, false);
        #[cfg(test)]
        if let Purpose::FalseWitness(lie) = self.purpose {
            return (label, lie(label, value));
        }
        (label, value)
    }

    fn label(&self, name: &'static str, is_equation: bool) -> Label {
        let mut counts = self.counts.borrow_mut();
        let count = counts.entry((name, is_equation)).or_default();
        Label(self.scope.get(), name, std::mem::replace(count, *count + 1))
    }

    fn push(&'a self, step: Step, is_quadratic: bool, value: ConstantTime<F>) -> Expression<'a, F> {
        let steps = &mut self.program.borrow_mut().steps;
        steps.push(step);
        let results = &mut *self.results.borrow_mut();
        if results.len() == results.capacity() {
            // Growing in place would leave the old copy unwiped.
            let mut larger = Secrets::new(Vec::with_capacity(4 * results.len()));
            larger.extend_from_slice(results);
            *results = larger;
        }
        results.push(value);
        Expression { recorder: self, step: steps.len() - 1, is_quadratic }
    }
}

impl<F: ScalarField> Expression<'_, F> {
    pub fn value(self) -> ConstantTime<F> {
        self.recorder.results.borrow()[self.step]
    }

    /// Beside a quadratic form, a linear one is the constant 1 times itself.
    fn lifted_if(self, is_wanted: bool) -> Self {
        if is_wanted && !self.is_quadratic { self.recorder.one() * self } else { self }
    }
}

macro_rules! sums {
    ($($operator:ident $method:ident),*) => {$(
        impl<F: ScalarField> $operator for Expression<'_, F> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                let (a, b) = (self.lifted_if(other.is_quadratic), other.lifted_if(self.is_quadratic));
                self.recorder.push(Step::$operator(a.step, b.step), a.is_quadratic, a.value().$method(b.value()))
            }
        }

        impl<F: ScalarField> $operator<ConstantTime<F>> for Expression<'_, F> {
            type Output = Self;
            fn $method(self, constant: ConstantTime<F>) -> Self {
                self.$method(self.recorder.one().mul(constant))
            }
        }
    )*};
}
sums!(Add add, Sub sub);

impl<F: ScalarField> Mul for Expression<'_, F> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        assert!(!self.is_quadratic && !other.is_quadratic, "equations are quadratic");
        self.recorder.push(Step::Product(self.step, other.step), true, self.value() * other.value())
    }
}

impl<F: ScalarField> Mul<ConstantTime<F>> for Expression<'_, F> {
    type Output = Self;

    fn mul(self, constant: ConstantTime<F>) -> Self {
        let index = self.recorder.program.borrow().constants.len();
        self.recorder.program.borrow_mut().constants.push(constant);
        self.recorder.push(
            Step::Scale(self.step, index),
            self.is_quadratic,
            self.value() * constant,
        )
    }
}

impl<F: ScalarField> Program<F> {
    /// The value of each equation's form.
    pub fn residues(
        &self,
        publics: &[ConstantTime<F>],
        variables: &[ConstantTime<F>],
    ) -> Secrets<F> {
        let values = self.forward(publics, variables, LEFT | RIGHT | EQUATION);
        Secrets::new(self.equations.iter().map(|&(_, step)| values[step]).collect())
    }

    /// Adds the weighted sum of the equations' matrices, times a vector.
    pub fn multiply(&self, publics: &[ConstantTime<F>], operands: &mut Operands<'_, F>) {
        let Operands { weights, vector, result, is_transposed } = operands;
        let (from, to) = if *is_transposed { (LEFT, RIGHT) } else { (RIGHT, LEFT) };
        let values = self.forward(publics, vector, from);
        let mut sums = scalars::zeros(self.steps.len());
        self.equations.iter().zip(*weights).for_each(|(&(_, step), &weight)| sums[step] += weight);
        for (place, &step) in self
            .steps
            .iter()
            .enumerate()
            .rev()
            .filter(|&(place, _)| self.feeds[place] & (to | EQUATION) != 0)
        {
            let weight = sums[place];
            match step {
                Step::Variable(index) => result[index] += weight,
                Step::Public(index) => result[0] += weight * publics[index],
                Step::Add(a, b) => [a, b].into_iter().for_each(|operand| sums[operand] += weight),
                Step::Sub(a, b) => {
                    sums[a] += weight;
                    sums[b] -= weight;
                }
                Step::Scale(a, constant) => sums[a] += weight * self.constants[constant],
                Step::Product(a, b) if *is_transposed => sums[b] += weight * values[a],
                Step::Product(a, b) => sums[a] += weight * values[b],
            }
        }
    }

    /// The values of the steps that feed any of `wanted`.
    fn forward(
        &self,
        publics: &[ConstantTime<F>],
        vector: &[ConstantTime<F>],
        wanted: u8,
    ) -> Secrets<F> {
        let mut values = scalars::zeros(self.steps.len());
        for (place, &step) in
            self.steps.iter().enumerate().filter(|&(place, _)| self.feeds[place] & wanted != 0)
        {
            values[place] = match step {
                Step::Variable(index) => vector[index],
                Step::Public(index) => vector[0] * publics[index],
                Step::Add(a, b) => values[a] + values[b],
                Step::Sub(a, b) => values[a] - values[b],
                Step::Scale(a, constant) => values[a] * self.constants[constant],
                Step::Product(a, b) => values[a] * values[b],
            };
        }
        values
    }
}

/// The sum of some forms, of which there is at least one.
pub fn total<'a, F: ScalarField>(
    forms: impl IntoIterator<Item = Expression<'a, F>>,
) -> Expression<'a, F> {
    forms.into_iter().reduce(Add::add).expect("there are forms")
}

/// Σ 2^(`shift`·i)·form_i.
pub fn by_powers_of_two<'a, F: ScalarField>(
    forms: &[Expression<'a, F>],
    shift: usize,
) -> Option<Expression<'a, F>> {
    forms
        .iter()
        .copied()
        .rev()
        .reduce(|higher, form| (0..shift).fold(higher, |higher, _| higher + higher) + form)
}
