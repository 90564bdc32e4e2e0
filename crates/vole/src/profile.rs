/// A trade of time for size. Both have 128-bit challenges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// 16 repetitions of 128 or 256 seeds.
    Fast = 0,
    /// 11 repetitions of 2,048 seeds.
    Small = 1,
}

/// One all-but-one commitment, and the bits of Δ that choose its hidden seed.
#[derive(Clone, Copy)]
pub(crate) struct Repetition {
    pub index: usize,
    /// Its first bit of Δ, which is also its first column.
    pub first_bit: usize,
    /// It has 2^depth seeds.
    pub depth: usize,
}

impl Profile {
    /// Both profiles.
    pub const ALL: [Self; 2] = [Self::Fast, Self::Small];

    /// The name that the command line takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fast => "fast",
            Self::Small => "small",
        }
    }

    fn depths(self) -> &'static [usize] {
        match self {
            Self::Fast => &[8, 8, 8, 8, 8, 8, 8, 8, 7, 7, 7, 7, 7, 7, 7, 7],
            Self::Small => &[11; 11],
        }
    }

    /// The most tree nodes that an opening may have.
    pub(crate) fn opening_nodes(self) -> usize {
        match self {
            Self::Fast => 110,
            Self::Small => 102,
        }
    }

    pub(crate) fn repetition_count(self) -> usize {
        self.depths().len()
    }

    pub(crate) fn repetitions(self) -> impl Iterator<Item = Repetition> {
        self.depths().iter().enumerate().scan(0, |next_bit, (index, &depth)| {
            *next_bit += depth;
            Some(Repetition { index, first_bit: *next_bit - depth, depth })
        })
    }

    /// The low bits of Δ that choose seeds. The prover grinds the others to zero.
    pub(crate) fn index_bits(self) -> usize {
        self.depths().iter().sum()
    }

    pub(crate) fn leaves(self) -> usize {
        self.depths().iter().map(|depth| 1 << depth).sum()
    }

    /// The leaf that gives seed `seed` of a repetition. Repetitions take turns, so that their
    /// hidden leaves share more of their paths; the deeper ones go on after the others end.
    #[inline]
    pub(crate) fn leaf(self, repetition: usize, seed: usize) -> usize {
        match self {
            Self::Fast if seed >= 128 => 2048 + 8 * (seed - 128) + repetition,
            _ => self.repetition_count() * seed + repetition,
        }
    }
}

impl Repetition {
    /// The seed that `delta` leaves hidden.
    pub fn hidden_seed(self, delta: u128) -> usize {
        (delta >> self.first_bit) as usize & ((1 << self.depth) - 1)
    }
}
