//! A voter's part in an election.

use tacit::election::{self, Polling};
use tacit_wasm::{arguments, give};
use zeroize::Zeroizing;

tacit_wasm::module!(|call| {
    let polling = Polling::new(|name| arguments::optional(&format!("file.{name}")))?;
    let announced = arguments::digest("election")?.unwrap_or_default();
    match call {
        "fileNames" => polling.file_names().into_iter().for_each(give),
        "describe" => {
            polling.expect(&announced)?;
            let manifest = polling.manifest();
            give(&manifest.title);
            [manifest.threshold, manifest.max_bytes]
                .iter()
                .for_each(|count| give(count.to_string()));
            manifest.trustees.iter().for_each(give);
        }
        "vote" => {
            let [voter, message] = ["voter", "message"]
                .map(|name| Zeroizing::new(arguments::text(name).unwrap_or_default()));
            let ballot = polling.vote(&announced, &voter, &message)?;
            give(&ballot);
            give(election::receipt(&ballot));
        }
        _ => return tacit_wasm::unknown(call),
    }
    Ok(())
});
