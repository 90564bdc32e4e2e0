//! Chooses an instruction set at run time.

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
use crate::prime::field::vector::{self, Vector};
#[cfg(target_arch = "aarch64")]
use crate::simd::arm::Neon;
#[cfg(target_arch = "x86_64")]
use crate::simd::x86::{AesNi, Avx2, Avx512};

/// An instruction set that this processor has. All give the same results.
#[derive(Clone, Copy)]
pub struct Kernels {
    name: &'static str,
    pub(crate) backend: Backend,
    pub(crate) packing: Packing,
}

/// How prime fields are packed. A vector is the proof of its instructions.
#[derive(Clone, Copy)]
pub(crate) enum Packing {
    Narrow,
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
    Short(vector::Short),
    #[cfg(target_arch = "x86_64")]
    Ifma(vector::Ifma),
}

impl std::fmt::Debug for Kernels {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name)
    }
}

/// The instructions for kernels on bits.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    Portable,
    #[cfg(target_arch = "x86_64")]
    AesNi(AesNi),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

/// `TACIT_KERNELS` names no instruction set of this processor.
#[derive(Clone, Debug, thiserror::Error)]
#[error("TACIT_KERNELS is {wanted:?}, but this processor offers: {offered}")]
pub struct UnavailableKernels {
    wanted: String,
    offered: String,
}

impl Kernels {
    /// Plain Rust, for any processor.
    pub const PORTABLE: Self =
        Self { name: "portable", backend: Backend::Portable, packing: Packing::Narrow };

    /// Every instruction set of this processor, slowest first.
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let aes = AesNi::detect().map(Backend::AesNi);
        #[cfg(target_arch = "x86_64")]
        let wider_aes = Avx2::detect().map(Backend::Avx2).or(aes);
        let detected = [
            ("portable", Some(Backend::Portable), Some(Packing::Narrow)),
            #[cfg(target_arch = "x86_64")]
            ("aesni", aes, Some(Packing::Narrow)),
            #[cfg(target_arch = "x86_64")]
            ("avx2", wider_aes, vector::Short::detect().map(Packing::Short)),
            #[cfg(target_arch = "x86_64")]
            (
                "avx512",
                Avx512::detect().map(Backend::Avx512),
                vector::Ifma::detect().map(Packing::Ifma),
            ),
            #[cfg(target_arch = "aarch64")]
            (
                "neon",
                Neon::detect().map(Backend::Neon),
                vector::Short::detect().map(Packing::Short),
            ),
            #[cfg(target_feature = "simd128")]
            ("simd128", Some(Backend::Portable), vector::Short::detect().map(Packing::Short)),
        ];
        detected
            .into_iter()
            .filter_map(|(name, backend, packing)| {
                Some(Self { name, backend: backend?, packing: packing? })
            })
            .collect()
    }

    /// The fastest instruction set of this processor.
    pub fn fastest() -> Self {
        Self::available().pop().unwrap_or(Self::PORTABLE)
    }

    /// The instruction set that `TACIT_KERNELS` names, or else the fastest.
    pub fn from_environment() -> Result<Self, UnavailableKernels> {
        let wanted = std::env::var_os("TACIT_KERNELS").unwrap_or_default();
        let wanted = wanted.to_string_lossy().trim().to_ascii_lowercase();
        if wanted.is_empty() || wanted == "auto" {
            return Ok(Self::fastest());
        }
        let available = Self::available();
        available.iter().copied().find(|kernels| kernels.name() == wanted).ok_or_else(|| {
            let names: Vec<_> = available.iter().map(|kernels| kernels.name()).collect();
            UnavailableKernels { wanted, offered: names.join(", ") }
        })
    }

    /// About how many scalar products take as long as one product of all lanes.
    pub(crate) fn cost_of_lanes(self) -> usize {
        match self.packing {
            Packing::Narrow => 1,
            #[cfg(any(
                target_arch = "x86_64",
                target_arch = "aarch64",
                target_feature = "simd128"
            ))]
            Packing::Short(_) => {
                if cfg!(target_family = "wasm") {
                    2
                } else {
                    6
                }
            }
            #[cfg(target_arch = "x86_64")]
            Packing::Ifma(_) => 2,
        }
    }

    /// The name that `TACIT_KERNELS` takes.
    pub fn name(self) -> &'static str {
        self.name
    }
}

/// Declares methods of [`Kernels`]. Each runs its block of checks, then the function of the same
/// name in the sibling module `portable` or `vector`, the latter compiled once per instruction set.
macro_rules! kernels {
    ($(
        $(#[$attribute:meta])*
        pub fn $name:ident($($argument:ident: $type:ty),* $(,)?) $(-> $result:ty)? $checks:block
    )*) => {
        #[allow(unsafe_code)]
        impl $crate::Kernels {$(
            $(#[$attribute])*
            #[inline]
            pub fn $name(self, $($argument: $type),*) $(-> $result)? {
                $checks
                match self.backend {
                    #[cfg(not(target_feature = "simd128"))]
                    $crate::backend::Backend::Portable => portable::$name($($argument),*),
                    // A module has SIMD or does not load, so it carries no second set of kernels.
                    #[cfg(target_feature = "simd128")]
                    $crate::backend::Backend::Portable => vector::$name($crate::simd::wasm::Simd128, $($argument),*),
                    #[cfg(target_arch = "x86_64")]
                    $crate::backend::Backend::AesNi(simd) => compiled_for!(
                        x86::AesNi, "aes,pclmulqdq,sse4.1",
                        $name(simd, $($argument: $type),*) $(-> $result)?
                    ),
                    #[cfg(target_arch = "x86_64")]
                    $crate::backend::Backend::Avx2(simd) => compiled_for!(
                        x86::Avx2, "aes,pclmulqdq,avx2,vaes,vpclmulqdq",
                        $name(simd, $($argument: $type),*) $(-> $result)?
                    ),
                    #[cfg(target_arch = "x86_64")]
                    $crate::backend::Backend::Avx512(simd) => compiled_for!(
                        x86::Avx512, "aes,pclmulqdq,avx2,vaes,vpclmulqdq,avx512f,avx512bw,avx512vl",
                        $name(simd, $($argument: $type),*) $(-> $result)?
                    ),
                    #[cfg(target_arch = "aarch64")]
                    $crate::backend::Backend::Neon(simd) => compiled_for!(
                        arm::Neon, "neon,aes",
                        $name(simd, $($argument: $type),*) $(-> $result)?
                    ),
                }
            }
        )*}
    };
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! compiled_for {
    (
        $module:ident::$token:ident, $features:literal,
        $name:ident($simd:ident, $($argument:ident: $type:ty),*) $(-> $result:ty)?
    ) => {{
        #[target_feature(enable = $features)]
        fn $name(simd: $crate::simd::$module::$token, $($argument: $type),*) $(-> $result)? {
            vector::$name(simd, $($argument),*)
        }
        // SAFETY: only detecting these features creates the token.
        unsafe { $name($simd, $($argument),*) }
    }};
}
