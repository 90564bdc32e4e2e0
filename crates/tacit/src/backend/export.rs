//! A statement, its witness and its public values, as circom's tools take them.

use std::sync::Arc;

use ark_bn254::Fr;
use tacit_circuit::r1cs::{ConstraintSystem, circom};
use tacit_core::Error;

use super::groth16::{binds_no_context, with_context_if, with_context_wire};
use super::options::Options;
use crate::Result;
use crate::statement::description::Marks;
use crate::statement::{Arithmetization, Element, Instance, Public, Secret, Statement};

impl Statement {
    /// The statement's own rows as a circom `.r1cs` file, for another prover. In [`System::Wrap`](crate::System::Wrap)
    /// they are the relayer's.
    ///
    /// ```
    /// use tacit::Statement;
    ///
    /// let options = tacit::Options::new();
    /// let exported = Statement::from_r1cs(&Statement::built_in("mimc:31")?.to_r1cs(&options)?)?;
    /// assert_eq!(exported.cost(&options)?.constraints, 909);
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn to_r1cs(&self, options: &Options) -> Result<Vec<u8>> {
        Ok(circom::write_r1cs(&self.instance()?.rows_of_key(false, options)?.0)?)
    }

    /// The rows of its keys and of a [`ceremony`](crate::ceremony). In Groth16 those have one more public value, for a
    /// context, unless the statement is a `.r1cs` itself.
    pub fn to_r1cs_with_context(&self, options: &Options) -> Result<Vec<u8>> {
        Ok(circom::write_r1cs(&self.instance()?.rows_of_key(true, options)?.0)?)
    }

    /// The `.wtns` file for [`Self::to_r1cs_with_context`] in Groth16, and its public values, under the context of
    /// `options`. Wipe the file after use.
    pub fn to_wtns_with_context(
        &self,
        secret: &Secret,
        options: &Options,
    ) -> Result<(Vec<u8>, Vec<Element>)> {
        if options.keyed()?.0.wraps() {
            return Err(
                Error::input("a relayer's rows take a client's proof, and no secret").into()
            );
        }
        let (mut wires, mut publics) =
            (self.witness(secret)?.0.wires_for(Arithmetization::R1cs)?, self.element_count());
        match options.context.bytes()? {
            context if !self.has_foreign_rows() => {
                (wires, publics) = (with_context_wire(&wires, self, context), publics + 1)
            }
            [] => (),
            _ => return Err(binds_no_context()),
        }
        Ok((
            std::mem::take(&mut *circom::write_wtns(&wires)?),
            wires[1..=publics].iter().copied().map(Element).collect(),
        ))
    }

    /// What [`VerifyingKey::elements`](crate::VerifyingKey::elements) gives under a key that `options` make for it.
    pub fn elements(&self, public: &Public, options: &Options) -> Result<Vec<Element>> {
        let wires = (options.keyed()?.1.public_wires)(
            &self.completed_by(public)?,
            public,
            options.context.bytes()?,
        )?;
        Ok(wires.into_iter().map(Element).collect())
    }
}

impl Instance {
    /// The rows of a Groth16 key, with a context if it `may_have_context`, and the marks that say so.
    pub(crate) fn rows_of_key(
        &self,
        may_have_context: bool,
        options: &Options,
    ) -> Result<(Arc<ConstraintSystem<'static, Fr>>, Marks)> {
        let (system, adapter) = options.keyed()?;
        let (wraps, rows) = (system.wraps(), (adapter.r1cs)(self)?);
        let ends_with_context = may_have_context && !wraps && !self.has_foreign_rows();
        Ok((
            with_context_if(ends_with_context, rows),
            Marks { wraps, ends_with_context, ..Marks::default() },
        ))
    }
}
