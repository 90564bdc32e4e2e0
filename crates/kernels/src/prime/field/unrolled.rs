/// A loop over limbs that is unrolled for certain, so that every limb stays a value of its own.
macro_rules! for_each_limb {
    ($index:ident in $count:ident $body:block) => {
        const { assert!($count <= 14) };
        for_each_limb!($index, $count, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13)
    };
    ($index:ident in $count:ident, at most 6, $body:block) => {
        const { assert!($count <= 6) };
        for_each_limb!($index, $count, $body, 0 1 2 3 4 5)
    };
    ($index:ident, $count:ident, $body:block, $($value:literal)*) => {$(
        if const { $value < $count } {
            let $index: usize = $value % $count;
            $body
        }
    )*};
}
pub(super) use for_each_limb;
