//! The targets of the library's tests, and the relayer's, under libFuzzer. `FUZZ_TARGET` names one.
//! Without it, the program writes each target's seeds to a folder of its own under `FUZZ_CORPUS`.

#![no_main]

mod relay;
#[path = "../../crates/tacit/tests/library/fuzzing/seeds.rs"]
mod seeds;
#[path = "../../crates/tacit/tests/library/fuzzing/targets.rs"]
mod targets;

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, process};

use targets::Target;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/tacit/tests/samples");

static TARGET: LazyLock<&Target> = LazyLock::new(|| match env::var("FUZZ_TARGET") {
    Ok(name) => all().find(|target| target.name == name).expect("no target has this name"),
    Err(_) => {
        write_seeds(Path::new(&env::var("FUZZ_CORPUS").expect("set FUZZ_TARGET or FUZZ_CORPUS")));
        process::exit(0)
    }
});

fn all() -> impl Iterator<Item = &'static Target> {
    targets::TARGETS.iter().chain(relay::TARGETS)
}

fn write_seeds(corpus: &Path) {
    for target in all().filter(|target| !target.needs_data || env::var_os("TACIT_DATA").is_some()) {
        let folder = corpus.join(target.name);
        fs::create_dir_all(&folder).unwrap();
        for (index, seed) in (target.seeds)().iter().enumerate() {
            (target.run)(seed)
                .unwrap_or_else(|error| panic!("seed {index} of {}: {error}", target.name));
            fs::write(folder.join(format!("seed-{index}")), seed).unwrap();
        }
    }
}

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&TARGET), |bytes: &[u8]| {
    (TARGET.run)(bytes).ok();
});
