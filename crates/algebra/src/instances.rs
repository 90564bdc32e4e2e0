//! Kernels that several later crates use. Naming them here has them compiled once, and not in each.

use ark_bn254::Fr;
use tacit_kernels::{Domain, FixedBase, Formula, Kernels};

use crate::group::{Bn254, Curve381, Grumpkin};

/// Nothing calls it, so no program links more than it uses.
#[inline(never)]
pub fn addresses() -> [*const (); 11] {
    [
        Domain::<Fr>::new as _,
        Domain::<Fr>::evaluate as _,
        Domain::<Fr>::product_difference_on_odd_coset as _,
        FixedBase::<Bn254>::new as _,
        FixedBase::<Bn254>::mul_vartime as _,
        Formula::<Fr>::on_rows as _,
        Formula::<Fr>::on_lines as _,
        Kernels::fold_pairs::<Fr> as _,
        Kernels::sum_in_constant_time::<Bn254> as _,
        Kernels::sum_in_constant_time::<Curve381> as _,
        Kernels::sum_in_constant_time::<Grumpkin> as _,
    ]
}
