//! What a report says, apart from how it is written. Every string in it is plain text, whoever chose it.

mod flame;
mod html;
mod plot;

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

    /// For the manual: the blocks as Markdown, and the plots that it links to, by their names in `folder`.
    pub fn markdown(&self, folder: &str) -> (String, Vec<(String, String)>) {
        let mut plots = Vec::new();
        let escaped = |text: &str| text.replace('|', "\\|").replace('<', "&lt;");
        let line = |cells: &[String]| {
            format!("| {} |\n", Vec::from_iter(cells.iter().map(|cell| escaped(cell))).join(" | "))
        };
        let blocks = self.blocks.iter().filter_map(|block| match block {
            Block::Heading(text) => Some(format!("## {}\n", escaped(text))),
            Block::Text(text) => Some(escaped(text) + "\n"),
            Block::Lines(lines) => {
                Some(lines.iter().map(|line| format!("- {}\n", escaped(line))).collect())
            }
            Block::Table(rows) => {
                let rule = format!("|---|{}\n", "--:|".repeat(rows[0].len() - 1));
                Some(
                    [line(&rows[0]), rule]
                        .into_iter()
                        .chain(rows[1..].iter().map(|row| line(row)))
                        .collect(),
                )
            }
            Block::Plot(plot) => {
                let words = plot
                    .title
                    .split(|letter: char| !letter.is_ascii_alphanumeric())
                    .filter(|word| !word.is_empty());
                plots.push((Vec::from_iter(words).join("-").to_lowercase() + ".svg", plot.svg()?));
                Some(format!("![{}]({folder}/{})\n", escaped(&plot.title), plots.last()?.0))
            }
            Block::Flame(_) => None,
        });
        (Vec::from_iter(blocks).join("\n"), plots)
    }
}
