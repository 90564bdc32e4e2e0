//! What a report says, apart from how it is written. Every string in it is plain text, whoever chose it.

mod dots;
mod flame;
mod html;
mod plot;

pub use dots::Dots;
pub use flame::Flame;
pub use plot::{Plot, Series, table_svg};

use crate::format;

/// A titled list of blocks.
pub struct Page {
    /// Its title.
    pub title: String,
    /// Its parts, in order.
    pub blocks: Vec<Block>,
}

/// A part of a page.
pub enum Block {
    /// Starts a section.
    Heading(String),
    /// A paragraph.
    Text(String),
    /// Short lines that belong together.
    Lines(Vec<String>),
    /// Rows under a row of titles. The first column has names, and the others figures.
    Table(Vec<Vec<String>>),
    /// A plot.
    Plot(Plot),
    /// A flame graph.
    Flame(Flame),
}

impl Page {
    /// For a terminal: all but the title and the pictures.
    pub fn text(&self) -> String {
        let blocks = self.blocks.iter().filter_map(|block| match block {
            Block::Heading(text) => Some(format!("== {}\n", format::printable(text))),
            Block::Text(text) => Some(format::printable(text) + "\n"),
            Block::Lines(lines) => {
                Some(lines.iter().map(|line| format::printable(line) + "\n").collect())
            }
            Block::Table(rows) => Some(format::table(rows)),
            Block::Plot(_) | Block::Flame(_) => None,
        });
        Vec::from_iter(blocks).join("\n")
    }
}
