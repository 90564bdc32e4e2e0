use crate::Ceremony;

/// A proof system.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum System {
    /// VOLE-in-the-head: the fastest prover, with no setup and no key.
    #[default]
    Vole,
    /// Groth16 on BN254: the smallest proofs, under a key from a trusted setup.
    Groth16,
    /// A client's proof that needs no key, and that an untrusted relayer turns into a Groth16 proof.
    Wrap,
    /// QESA: proofs of about a kilobyte with no setup, which take longer to verify.
    Qesa,
    /// Honk over KZG: lookups, proofs of a few kilobytes, and one trusted setup for all statements.
    HonkKzg,
    /// Honk with no setup. Verifying takes time in proportion to the statement.
    HonkIpa,
}

impl System {
    /// A forgery takes about 2 to this power of work, in any profile and for any statement.
    pub fn security_bits(self) -> u32 {
        match self {
            Self::Vole => 124,
            Self::Groth16 => tacit_groth16::SECURITY_BITS,
            Self::Wrap => tacit_wrap::SECURITY_BITS,
            Self::Qesa => tacit_dlog::qesa::rows::SECURITY_BITS,
            Self::HonkKzg | Self::HonkIpa => tacit_honk::SECURITY_BITS,
        }
    }
}

/// A trade of time for size, in [`System::Vole`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// The least time.
    #[default]
    Fast,
    /// Proofs a third smaller for circuits, and three to six times smaller for SHA-256 and Keccak.
    Small,
}

macro_rules! named {
    ($type:ident, $what:literal, $($variant:ident = $name:literal),*) => {
        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self { $(Self::$variant => $name),* })
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(name: &str) -> $crate::Result<Self> {
                match name.to_ascii_lowercase().as_str() {
                    $($name => Ok(Self::$variant),)*
                    _ => {
                        let cause = format!("unknown {} {name:?}; choose from: {}", $what, [$($name),*].join(", "));
                        Err(tacit_core::Error::input(cause).into())
                    }
                }
            }
        }
    };
}
pub(crate) use named;

/// The bytes that bind a proof to its use, if any were given.
#[derive(Clone, Debug, Default)]
pub(crate) struct Context(Option<Vec<u8>>);

impl Context {
    pub fn new(bytes: &[u8]) -> Self {
        Self(Some(bytes.to_vec()))
    }

    /// An empty one would bind nothing, and mostly comes from a variable that was never set.
    pub fn bytes(&self) -> Result<&[u8], tacit_core::Error> {
        match self.0.as_deref() {
            Some([]) => Err(tacit_core::Error::input("the context is empty")
                .with_help("for a proof that is bound to nothing, leave it out")),
            bytes => Ok(bytes.unwrap_or_default()),
        }
    }
}

/// Declares the `Options` of a module whose one choice is the context.
macro_rules! context_options {
    () => {
        /// The choices for proving and verifying.
        #[derive(Clone, Debug, Default)]
        pub struct Options {
            context: $crate::options::Context,
        }

        impl Options {
            /// No context.
            pub fn new() -> Self {
                Self::default()
            }

            /// Binds the proof to its use. It verifies only under the same context.
            pub fn context(self, context: &[u8]) -> Self {
                Self { context: $crate::options::Context::new(context) }
            }
        }
    };
}
pub(crate) use context_options;

named!(
    System,
    "system",
    Vole = "vole",
    Groth16 = "groth16",
    Wrap = "wrap",
    Qesa = "qesa",
    HonkKzg = "honk-kzg",
    HonkIpa = "honk-ipa"
);
named!(Profile, "profile", Fast = "fast", Small = "small");

/// The choices for proving, verifying and keys.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) system: Option<System>,
    pub(crate) profile: Option<Profile>,
    pub(crate) context: Context,
    pub(crate) ceremony: Option<Ceremony>,
    pub(crate) allows_uncontributed_keys: bool,
}

impl Options {
    /// Proves with the default system and profile, verifies any, and has no context.
    pub fn new() -> Self {
        Self::default()
    }

    /// Proves with `system`, and verifies no other.
    #[inline]
    pub fn system(mut self, system: System) -> Self {
        self.system = Some(system);
        self
    }

    /// Proves with `profile`, and verifies no other.
    pub fn profile(mut self, profile: Profile) -> Self {
        self.profile = Some(profile);
        self
    }

    /// Binds the proof to its use, such as a session or a recipient. It verifies only under the
    /// same context, so nobody can replay it elsewhere. An empty one is an error, and Groth16 refuses any.
    pub fn context(mut self, context: &[u8]) -> Self {
        self.context = Context::new(context);
        self
    }

    /// Takes the powers for a [`System::HonkKzg`] key from `ceremony`.
    pub fn ceremony(mut self, ceremony: &Ceremony) -> Self {
        self.ceremony = Some(ceremony.clone());
        self
    }

    /// Reads a Groth16 key with γ = δ, under which **anyone can forge proofs**. That is what a
    /// `.zkey` is before its first contribution. For tests only.
    pub fn insecure_allow_uncontributed_keys(mut self) -> Self {
        self.allows_uncontributed_keys = true;
        self
    }

    /// The system of a new Groth16 key, or of the rows for one.
    pub(crate) fn key_system(&self) -> Result<System, tacit_core::Error> {
        match self.system.unwrap_or(System::Groth16) {
            system @ (System::Groth16 | System::Wrap) => self.check_for(system).map(|()| system),
            System::HonkKzg => Err(tacit_core::Error::input(
                "honk-kzg has no .r1cs or .zkey; its ceremony is a .ptau",
            )),
            system => Err(tacit_core::Error::input(format!(
                "{system} has no keys; the systems that have are groth16, wrap and honk-kzg"
            ))),
        }
    }

    /// Refuses the choices that `system` does not have. A wrapped proof is a Groth16 proof too.
    pub(crate) fn check_for(&self, system: System) -> Result<(), tacit_core::Error> {
        use tacit_core::Error;
        match (self.system.unwrap_or(system), system) {
            (asked, _) if asked != system && (asked, system) != (System::Groth16, System::Wrap) => {
                Err(Error::input(format!("{asked} was asked for, and the key is for {system}")))
            }
            (_, System::Groth16) if !self.context.bytes()?.is_empty() => {
                Err(Error::input("groth16 cannot bind a context")
                    .with_help("make the context a public value of the circuit, or use wrap"))
            }
            _ if self.ceremony.is_some() && system != System::HonkKzg => Err(Error::input(
                format!("{system} takes no .ptau; only honk-kzg does"),
            )
            .with_help("for a Groth16 key, hold a ceremony with snarkjs, and import its .zkey")),
            _ if self.profile.is_some() => Err(Error::input(format!("{system} has no profiles"))),
            _ => Ok(()),
        }
    }
}
