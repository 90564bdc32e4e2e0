//! Passes the library's phases to the worker. A whole subscriber library would add to every download.

use std::sync::Mutex;

use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

#[derive(Default)]
struct Progress {
    /// A span's number is its name's place here, from 1.
    names: Vec<&'static str>,
    /// The places of those that have been entered, the innermost last.
    entered: Vec<usize>,
    done: u64,
    steps: u64,
}

#[derive(Default)]
struct Follower(Mutex<Progress>);

pub fn follow() {
    tracing::subscriber::set_global_default(Follower::default()).ok();
}

impl Follower {
    fn update(&self, change: impl FnOnce(&mut Progress)) {
        if let Ok(mut progress) = self.0.lock() {
            change(&mut progress);
            let name = progress.entered.last().map_or("", |&span| progress.names[span]);
            crate::host::progress(name, progress.done, progress.steps);
        }
    }
}

impl Subscriber for Follower {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        let name = span.metadata().name();
        let names = &mut self.0.lock().expect("a panic ends the module").names;
        let place = names.iter().position(|&known| known == name).unwrap_or_else(|| {
            names.push(name);
            names.len() - 1
        });
        Id::from_u64(place as u64 + 1)
    }

    fn enter(&self, span: &Id) {
        self.update(|progress| {
            progress.entered.push(span.into_u64() as usize - 1);
            (progress.done, progress.steps) = (0, 0);
        });
    }

    fn exit(&self, _: &Id) {
        self.update(|progress| {
            progress.entered.pop();
            (progress.done, progress.steps) = (0, 0);
        });
    }

    fn event(&self, event: &Event<'_>) {
        self.update(|progress| event.record(progress));
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
}

impl Visit for Progress {
    fn record_u64(&mut self, field: &Field, value: u64) {
        *if field.name() == "steps" { &mut self.steps } else { &mut self.done } += value;
    }

    fn record_debug(&mut self, _: &Field, _: &dyn std::fmt::Debug) {}
}
