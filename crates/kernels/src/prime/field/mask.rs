/// The most lanes that any packing has.
pub const MAX_LANES: usize = 8;

/// One bit for each lane.
pub type Mask = u8;
