//! Chooses an instruction set at run time.

#[cfg(target_arch = "aarch64")]
use crate::simd::arm::Neon;
#[cfg(target_arch = "x86_64")]
use crate::simd::x86::{AesNi, Avx2, Avx512};

/// An instruction set that this processor has. All give the same results.
#[derive(Clone, Copy, Debug)]
pub struct Kernels(pub(crate) Backend);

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
    pub const PORTABLE: Self = Self(Backend::Portable);

    /// Every instruction set of this processor, slowest first.
    pub fn available() -> Vec<Self> {
        let detected = [
            Some(Backend::Portable),
            #[cfg(target_arch = "x86_64")]
            AesNi::detect().map(Backend::AesNi),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Backend::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Backend::Avx512),
            #[cfg(target_arch = "aarch64")]
            Neon::detect().map(Backend::Neon),
        ];
        detected.into_iter().flatten().map(Self).collect()
    }

    /// The fastest instruction set of this processor.
    pub fn fastest() -> Self {
        Self::available().pop().unwrap_or(Self::PORTABLE)
    }

    /// The instruction set that `TACIT_KERNELS` names, or else the fastest.
    pub fn from_environment() -> Result<Self, UnavailableKernels> {
        let wanted = std::env::var_os("TACIT_KERNELS").unwrap_or_default();
        let wanted = wanted.to_string_lossy().trim().to_lowercase();
        if wanted.is_empty() || wanted == "auto" {
            return Ok(Self::fastest());
        }
        let available = Self::available();
        available.iter().copied().find(|kernels| kernels.name() == wanted).ok_or_else(|| {
            let names: Vec<_> = available.iter().map(|kernels| kernels.name()).collect();
            UnavailableKernels { wanted, offered: names.join(", ") }
        })
    }

    /// The name that `TACIT_KERNELS` takes.
    pub fn name(self) -> &'static str {
        match self.0 {
            Backend::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Backend::AesNi(_) => "aesni",
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Backend::Neon(_) => "neon",
        }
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
                match self.0 {
                    $crate::backend::Backend::Portable => portable::$name($($argument),*),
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
