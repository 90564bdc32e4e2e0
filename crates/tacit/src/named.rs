/// Gives an enum of choices the names that users type, for printing and parsing.
macro_rules! named {
    ($type:ident, $what:literal, $($(#[$attribute:meta])* $variant:ident = $name:literal),*) => {
        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self { $($(#[$attribute])* Self::$variant => $name),* })
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(name: &str) -> $crate::Result<Self> {
                match name.to_ascii_lowercase().as_str() {
                    $($(#[$attribute])* $name => Ok(Self::$variant),)*
                    _ => {
                        let cause = format!("unknown {} {name:?}; choose from: {}", $what, [$($(#[$attribute])* $name),*].join(", "));
                        Err(tacit_core::Error::input(cause).into())
                    }
                }
            }
        }
    };
}
pub(crate) use named;
