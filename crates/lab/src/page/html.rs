//! One file with no scripts, and nothing to fetch.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Block, Page};

impl Page {
    /// The whole page.
    pub fn html(&self) -> String {
        let headings = Vec::from_iter(self.blocks.iter().enumerate().filter_map(
            |(place, block)| match block {
                Block::Heading(text) => Some((place, text)),
                _ => None,
            },
        ));
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                    title { (self.title) " · Tacit" }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    h1 { (self.title) }
                    @if headings.len() > 2 {
                        nav { @for (place, text) in &headings { a href={ "#part-" (place) } { (text) } " " } }
                    }
                    main { @for (place, block) in self.blocks.iter().enumerate() { (block.html(place)) } }
                }
            }
        };
        page.into_string()
    }
}

impl Block {
    fn html(&self, place: usize) -> Markup {
        html! {
            @match self {
                Self::Heading(text) => h2 id={ "part-" (place) } { (text) },
                Self::Text(text) => p { (text) },
                Self::Lines(lines) => ul { @for line in lines { li { (line) } } },
                Self::Table(rows) => div.table tabindex="0" { table {
                    thead { tr { @for title in &rows[0] { th scope="col" { (title) } } } }
                    tbody { @for row in &rows[1..] {
                        tr.published[row[0].ends_with("hardware)")] {
                            th scope="row" { (row[0]) }
                            @for cell in &row[1..] { td.bad[cell == "missed" || cell == "failed"] { (cell) } }
                        }
                    } }
                } },
                // The plotting library escapes the text that it draws.
                Self::Plot(plot) => @if let Some(svg) = plot.svg() { figure.plot role="img" aria-label=(plot.title) { (PreEscaped(svg)) } },
                Self::Flame(flame) => figure.flame { figcaption { (flame.title) } (flame.html()) },
            }
        }
    }
}
