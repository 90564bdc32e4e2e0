//! Generators that nobody knows a relation among, and sums over them.

mod cache;
mod derivation;
mod stored_tables;
mod sum;

use std::any::Any;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use derivation::SINGLES;
pub use derivation::Single;
pub use sum::Sum;
use tacit_core::file::cache_folder;
use tacit_kernels::{Integer, Kernels, MsmTable, Point};
use tracing::info_span;

use crate::group::Group;

/// A table of more points falls out of cache, and buckets alone are nearly as good.
const MOST_TABLE_POINTS: usize = 8192 + SINGLES;
/// One proof over this few points makes enough sums to pay for their table.
const FEW_POINTS: usize = 1024 + SINGLES;
/// A process keeps this many sets, of up to this length. It shares any other while someone holds it.
const SETS_KEPT: usize = 4;
const LONGEST_KEPT: usize = 1 << 18;

/// One of the two vectors of generators.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the papers' names")]
pub enum Side {
    G,
    H,
}

/// The single generators, and the first so many of each vector.
pub struct Generators<G: Group> {
    /// The kernels for all work on them.
    pub kernels: Kernels,
    /// The singles, then G_0, H_0, G_1, H_1 and so on.
    points: Vec<Point<G>>,
    table: OnceLock<MsmTable<G>>,
    was_used: AtomicBool,
    /// A pointer, so that only the groups that need it are compiled with it.
    secret_sum: Option<SecretSum<G>>,
}

type SecretSum<G> = fn(Kernels, &[Point<G>], &[Integer<G>]) -> Point<G>;

struct Sets {
    kept: Vec<Arc<dyn Any + Send + Sync>>,
    known: Vec<Weak<dyn Any + Send + Sync>>,
}

static SETS: Mutex<Sets> = Mutex::new(Sets { kept: Vec::new(), known: Vec::new() });

impl<G: Group> Generators<G> {
    /// The generators for vectors of `length`, for one proof or one batch of them. From a process's
    /// second use on, they come with their table.
    pub fn get(kernels: Kernels, length: usize) -> Arc<Self> {
        let _phase = info_span!("generators").entered();
        let sets = || SETS.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let is_wanted =
            |set: &Arc<Self>| set.length() == length && set.kernels.name() == kernels.name();
        let found =
            sets().known.iter().filter_map(|set| set.upgrade()?.downcast().ok()).find(is_wanted);
        let set = found.unwrap_or_else(|| {
            let set = Arc::new(Self::from_points(kernels, cache::points::<G>(kernels, length)));
            let Sets { kept, known } = &mut *sets();
            known.retain(|set| set.strong_count() > 0);
            known.push(Arc::<Self>::downgrade(&set));
            if length <= LONGEST_KEPT {
                kept.insert(0, set.clone());
                kept.truncate(SETS_KEPT);
            }
            set
        });
        if set.was_used.swap(true, Ordering::Relaxed) {
            set.make_table(MOST_TABLE_POINTS);
        }
        set
    }

    /// The generators for a prover, who makes many sums.
    pub fn for_prover(kernels: Kernels, length: usize) -> Arc<Self> {
        let set = Self::get(kernels, length);
        info_span!("generators").in_scope(|| set.make_table(FEW_POINTS));
        set
    }

    /// This set, with its table made now.
    pub fn with_table(self: Arc<Self>) -> Arc<Self> {
        info_span!("table").in_scope(|| self.make_table(MOST_TABLE_POINTS));
        self
    }

    /// A copy over which a prover takes constant time. The group must have prime order.
    pub fn for_secrets(&self) -> Self {
        Self {
            secret_sum: Some(Kernels::sum_in_constant_time::<G>),
            ..Self::from_points(self.kernels, self.points.clone())
        }
    }

    /// For tests of what bad generators allow: a copy with place `index` of both vectors at infinity.
    #[cfg(any(test, feature = "testing"))]
    pub fn with_identity_at(&self, index: usize) -> Self {
        let mut points = self.points.clone();
        points[place(Side::G, index)..][..2].fill(bytemuck::Zeroable::zeroed());
        Self::from_points(self.kernels, points)
    }

    /// The length of each vector.
    pub fn length(&self) -> usize {
        (self.points.len() - SINGLES) / 2
    }

    /// A generator of a vector.
    pub fn point(&self, side: Side, index: usize) -> &Point<G> {
        &self.points[place(side, index)]
    }

    /// A single generator.
    pub fn single(&self, single: Single) -> &Point<G> {
        &self.points[single as usize]
    }

    pub(crate) fn is_for_secrets(&self) -> bool {
        self.secret_sum.is_some()
    }

    pub(crate) fn has_table(&self) -> bool {
        self.table.get().is_some()
    }

    fn from_points(kernels: Kernels, points: Vec<Point<G>>) -> Self {
        Self { kernels, points, table: OnceLock::new(), was_used: false.into(), secret_sum: None }
    }

    /// It is made outside the lock, since a thread that waits for its helpers may take up another proof.
    fn make_table(&self, most_points: usize) {
        if self.points.len() <= most_points && !self.has_table() {
            let stored =
                |folder: PathBuf| stored_tables::table(&folder, self.kernels, &self.points);
            let table =
                if G::STORED_TABLES.is_empty() { None } else { cache_folder().and_then(stored) };
            self.table.set(table.unwrap_or_else(|| G::table(self.kernels, &self.points))).ok();
        }
    }
}

fn place(side: Side, index: usize) -> usize {
    SINGLES + 2 * index + side as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::group::Ristretto;

    #[test]
    fn a_set_is_shared_while_it_is_held() {
        let get = |length| Generators::<Ristretto>::get(Kernels::fastest(), length);
        let held = get(3);
        (4..=4 + SETS_KEPT).for_each(|length| drop(get(length)));
        assert!(Arc::ptr_eq(&held, &get(3)));
    }
}
