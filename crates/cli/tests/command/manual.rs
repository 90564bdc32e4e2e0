//! The manual's links and lengths.

use std::fs::{read_dir, read_to_string};
use std::path::{Path, PathBuf};

const MOST_LINES: usize = 300;

pub fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folders = ["", "docs", "docs/guide", "docs/reference", "docs/spec", "docs/spec/vectors"];
    let entries = folders.into_iter().flat_map(|folder| read_dir(root.join(folder)).unwrap());
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect()
}

/// All but its blocks of code.
fn prose(page: &Path) -> String {
    read_to_string(page).unwrap().split("```").step_by(2).collect()
}

fn anchor(heading: &str) -> String {
    let kept =
        heading.trim().chars().filter(|&letter| letter.is_alphanumeric() || " -_".contains(letter));
    String::from_iter(kept).to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_leads_somewhere() {
    let (mut count, mut broken) = (0, Vec::new());
    for page in pages() {
        let text = String::from_iter(prose(&page).split('`').step_by(2));
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { page.clone() } else { page.parent().unwrap().join(file) };
            let is_heading = |line: &str| {
                line.starts_with('#') && anchor(line.trim_start_matches('#')) == fragment
            };
            if !target.exists() || !fragment.is_empty() && !prose(&target).lines().any(is_heading) {
                broken.push(format!("{}: {link}", page.display()));
            }
            count += 1;
        }
    }
    assert!(broken.is_empty() && count > 100, "{broken:#?}");
}

#[test]
fn no_page_is_too_long() {
    for page in pages() {
        let lines = read_to_string(&page).unwrap().lines().count();
        assert!(lines <= MOST_LINES, "{} has {lines} lines", page.display());
    }
}
