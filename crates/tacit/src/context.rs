/// The bytes that bind a proof to its use, if any were given.
#[derive(Clone, Debug, Default)]
pub(crate) struct Context(Option<Vec<u8>>);

impl Context {
    pub fn new(bytes: &[u8]) -> Self {
        Self(Some(bytes.to_vec()))
    }

    /// An empty one would bind nothing, and mostly comes from a variable that was never set.
    pub fn bytes(&self) -> Result<&[u8], tacit_core::Error> {
        self.unless(None)
    }

    /// Rejects a claim whose `own` context is another. Whoever sent it may have chosen that.
    pub fn admit(&self, own: Option<&[u8]>) -> Result<(), tacit_core::Error> {
        match self.0.as_deref().zip(own) {
            Some((pinned, own)) if pinned != own => {
                Err(tacit_core::Error::rejected("the claim's context is not the verifier's"))
            }
            _ => Ok(()),
        }
    }

    /// These bytes, unless one claim of a batch has its `own`.
    pub fn unless<'a>(&'a self, own: Option<&'a [u8]>) -> Result<&'a [u8], tacit_core::Error> {
        match own.or(self.0.as_deref()) {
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
            context: $crate::context::Context,
        }

        impl Options {
            /// No context.
            pub fn new() -> Self {
                Self::default()
            }

            /// Binds the proof to its use. It verifies only under the same context.
            pub fn context(self, context: &[u8]) -> Self {
                Self { context: $crate::context::Context::new(context) }
            }
        }
    };
}
pub(crate) use context_options;
