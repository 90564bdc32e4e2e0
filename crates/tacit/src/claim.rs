use crate::{Proof, Public, Secret};

/// A secret to prove with, as one of a batch.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    pub(crate) secret: &'a Secret,
    pub(crate) context: Option<&'a [u8]>,
}

/// A proof with the public values that it is about, as one of a batch.
#[derive(Clone, Copy, Debug)]
pub struct Claim<'a> {
    pub(crate) public: &'a Public,
    pub(crate) proof: &'a Proof,
    pub(crate) context: Option<&'a [u8]>,
}

impl<'a> Job<'a> {
    /// A job under the context of the prover's options.
    pub fn new(secret: &'a Secret) -> Self {
        Self { secret, context: None }
    }

    /// Binds its proof to `context` instead.
    pub fn context(self, context: &'a [u8]) -> Self {
        Self { context: Some(context), ..self }
    }
}

impl<'a> Claim<'a> {
    /// A claim under the context of the verifier's options.
    pub fn new(public: &'a Public, proof: &'a Proof) -> Self {
        Self { public, proof, context: None }
    }

    /// Checks it under `context`. A verifier whose options have another context rejects it.
    pub fn context(self, context: &'a [u8]) -> Self {
        Self { context: Some(context), ..self }
    }

    pub(crate) fn all(pairs: &[(&'a Public, &'a Proof)]) -> Vec<Self> {
        pairs.iter().map(|&(public, proof)| Self::new(public, proof)).collect()
    }
}
