use ark_bn254::{G1Affine, G2Affine};
use ark_ec::AffineRepr;
use serde_json::json;
use tacit_core::bytes::{Reader, Writer};
use tacit_core::json::Json;
use tacit_core::text::Text;
use tacit_core::{Error, Result};
use tacit_kernels::from_affine;
use tacit_kernels::pairing::{Lines, final_exponentiation, miller_loop};

use crate::points;

/// A file has room for no more points than copies of this.
const SHORTEST_POINT: &str = "[0,1,0],";
const CONTEXT_FIELD: &str = "vk_tacit_context";

/// What a verifier needs. Every point is in its group.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the paper's names")]
pub struct VerifyingKey {
    pub alpha: G1Affine,
    pub beta: G2Affine,
    pub gamma: G2Affine,
    pub delta: G2Affine,
    /// One for the constant, and one for each public value.
    pub ic: Vec<G1Affine>,
}

impl VerifyingKey {
    /// The number of public values.
    pub fn publics(&self) -> usize {
        self.ic.len() - 1
    }

    /// Whether anyone can see how to forge. With γ = ±δ, as in a `.zkey` before its first
    /// contribution, C cancels the public values' term; any other two of these points that agree
    /// let two pairings cancel too, and a δ of 1 is no secret.
    pub fn is_uncontributed(&self) -> bool {
        let [beta, gamma, delta, one] =
            [self.beta, self.gamma, self.delta, G2Affine::generator()].map(|point| point.x());
        gamma == delta || beta == gamma || beta == delta || delta == one
    }

    /// The error for a key whose powers of tau had no contribution, which leaves α and β at 1. No
    /// contribution to the key itself mends that.
    pub fn missing_phase_one(&self) -> Option<Error> {
        (self.alpha == G1Affine::generator() && self.beta == G2Affine::generator()).then(|| {
            Error::input("the key comes from a .ptau that had no contribution, so anyone can forge proofs")
                .with_help("run `snarkjs powersoftau contribute` before `prepare phase2`, and make the key again")
        })
    }

    /// Appends the key to a file.
    pub fn write(&self, file: &mut Vec<u8>) {
        file.put(&[from_affine(&self.alpha)]);
        file.put(&[self.beta, self.gamma, self.delta].each_ref().map(from_affine));
        file.put_list(&Vec::from_iter(self.ic.iter().map(from_affine)));
    }

    /// Reads what [`Self::write`] wrote.
    pub fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let alpha = points::read(reader, "α")?;
        let beta = points::read(reader, "β")?;
        let gamma = points::read(reader, "γ")?;
        let delta = points::read(reader, "δ")?;
        let ic = (0..reader.count("IC")?)
            .map(|_| points::read(reader, "a point of IC"))
            .collect::<Result<_>>()?;
        Self { alpha, beta, gamma, delta, ic }.checked()
    }

    /// snarkjs's `verification_key.json`, with a field of ours if the last public value is a context.
    pub fn to_json(&self, ends_with_context: bool) -> String {
        let product = final_exponentiation(miller_loop(&[(self.alpha, &Lines::new(&self.beta))]))
            .expect("no line of points in the groups is zero");
        let mut document = json!({
            "protocol": "groth16",
            "curve": "bn128",
            "nPublic": self.publics(),
            "vk_alpha_1": points::to_json(&self.alpha),
            "vk_beta_2": points::to_json(&self.beta),
            "vk_gamma_2": points::to_json(&self.gamma),
            "vk_delta_2": points::to_json(&self.delta),
            "vk_alphabeta_12": ([product.c0, product.c1].map(|half| [half.c0, half.c1, half.c2].map(points::coordinate_to_json))),
            "IC": Vec::from_iter(self.ic.iter().map(points::to_json)),
        });
        if ends_with_context {
            document[CONTEXT_FIELD] = json!("last");
        }
        format!("{document:#}\n")
    }

    /// Reads snarkjs's `verification_key.json`. Like snarkjs, it ignores `vk_alphabeta_12`.
    /// It also gives whether the last public value is a context.
    pub fn from_json(file: &[u8]) -> Result<(Self, bool)> {
        let text = Text::decode(file)?;
        let object = Json::parse(&text)?.object("the key")?;
        points::check_labels(&object, "key")?;
        let g2 = |name| points::from_json(object.required(name)?, name);
        let alpha = points::from_json(object.any_of(&["vk_alpha_1", "vk_alfa_1"])?, "vk_alpha_1")?;
        let beta = g2("vk_beta_2")?;
        let ic = object
            .required("IC")?
            .array("IC", text.len() / SHORTEST_POINT.len())?
            .into_iter()
            .map(|point| points::from_json(point, "a point of IC"));
        let key = Self {
            alpha,
            beta,
            gamma: g2("vk_gamma_2")?,
            delta: g2("vk_delta_2")?,
            ic: ic.collect::<Result<_>>()?,
        }
        .checked()?;
        match object.optional("nPublic")? {
            Some(declared) if declared.count("nPublic")? != key.publics() => {
                Err(declared.error(format!(
                    "nPublic does not match IC, which has points for {} public values",
                    key.publics()
                )))
            }
            _ => Ok((key, object.optional(CONTEXT_FIELD)?.is_some())),
        }
    }

    pub(crate) fn checked(self) -> Result<Self> {
        if self.ic.is_empty() {
            return Err(Error::input("IC is empty"));
        }
        if self.alpha.is_zero() || [self.beta, self.gamma, self.delta].iter().any(G2Affine::is_zero)
        {
            return Err(Error::input(
                "α, β, γ or δ is the point at infinity, so the key proves nothing",
            ));
        }
        if let Some(index) = self.ic[1..].iter().position(G1Affine::is_zero) {
            return Err(self.missing_phase_one().unwrap_or(Error::input(format!(
                "IC has the point at infinity for public value {index}, so proofs would not be bound to it"
            ))));
        }
        Ok(self)
    }
}
