use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use crate::format::count;

/// Scopes are a user's to name, so their nesting has no other limit.
const DEEPEST: usize = 24;

/// Nested scopes, each as wide as its constraints.
#[derive(Clone, Serialize, Deserialize)]
pub struct Flame {
    /// What the scopes are of.
    pub title: String,
    /// Each path, and the constraints that are in it and in no scope inside it.
    scopes: Vec<(String, usize)>,
}

impl Flame {
    /// That of a statement's scopes.
    pub fn new(title: String, scopes: &[tacit::Scope]) -> Self {
        Self {
            title,
            scopes: scopes.iter().map(|scope| (scope.name.clone(), scope.constraints)).collect(),
        }
    }

    pub(super) fn html(&self) -> Markup {
        let mut scopes = Vec::from_iter(
            self.scopes
                .iter()
                .filter(|(_, size)| *size > 0)
                .map(|(path, size)| (Vec::from_iter(path.splitn(DEEPEST, '/')), *size)),
        );
        scopes.sort();
        frame("all", &scopes, 0, scopes.iter().map(|(_, size)| size).sum())
    }
}

/// The scopes, in order, that share their first `depth` names.
fn frame(name: &str, scopes: &[(Vec<&str>, usize)], depth: usize, outer: usize) -> Markup {
    let size: usize = scopes.iter().map(|(_, size)| size).sum();
    let label = format!("{name}: {}", count(size));
    let hue = name.bytes().map(usize::from).sum::<usize>() % 50;
    let inner = scopes
        .chunk_by(|a, b| a.0.get(depth) == b.0.get(depth))
        .filter_map(|alike| Some((*alike[0].0.get(depth)?, alike)));
    html! {
        div.frame style=(format!("width: {:.3}%; --hue: {hue}", 100.0 * size as f64 / outer.max(1) as f64)) {
            span title=(label) { (label) }
            div.frames { @for (name, alike) in inner { (frame(name, alike, depth + 1, size)) } }
        }
    }
}
