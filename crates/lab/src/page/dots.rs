use plotters::prelude::*;

use super::plot::{COLOURS, FONT, INK, LEGEND_LINE, decades, tick};

const WIDTH: u32 = 720;
const LINE: u32 = 26;
/// The title, the axis and the legend.
const FRAME: u32 = 100;
const LABELS_WIDTH: i32 = 330;

/// A line for each case, with a dot for each of its values, on a logarithmic axis.
pub struct Dots {
    /// What it shows, with the unit.
    pub title: String,
    /// What each colour means.
    pub kinds: [&'static str; 3],
    /// Each case's label, and its value of each kind.
    pub cases: Vec<(String, [Option<f64>; 3])>,
}

impl Dots {
    /// The picture, unless there are no values.
    pub fn svg(&self) -> Option<String> {
        let values = self.cases.iter().flat_map(|(_, values)| values).flatten().copied();
        let (range, lines) = (decades(values)?, self.cases.len());
        let (mut svg, height) = (String::new(), FRAME + LINE * lines as u32);
        let root = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        let text = FONT.into_font().color(&INK);
        let bold = FONT.into_font().style(FontStyle::Bold).color(&INK);
        root.draw_text(&self.title, &bold, (8, 8)).ok()?;
        let mut chart = ChartBuilder::on(&root)
            .margin_top(34)
            .margin_bottom(LEGEND_LINE + 12)
            .margin_left(LABELS_WIDTH)
            .margin_right(24)
            .x_label_area_size(34)
            .build_cartesian_2d(range.clone().log_scale(), 0.0..lines as f64)
            .ok()?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_y_mesh().x_labels(8).x_label_formatter(&tick).label_style(text.clone());
        mesh.axis_style(INK).bold_line_style(INK.mix(0.3)).max_light_lines(0).draw().ok()?;

        // Shape and colour both tell a kind.
        let dot = |kind: usize, at| {
            let style = COLOURS[kind].stroke_width(2);
            match kind {
                0 => root.draw(&Circle::new(at, 5, style.filled())),
                1 => root.draw(&Cross::new(at, 4, style)),
                _ => root.draw(&TriangleMarker::new(at, 7, style.filled())),
            }
        };
        for (line, (label, values)) in self.cases.iter().enumerate() {
            let at = |value| chart.backend_coord(&(value, (lines - line) as f64 - 0.5));
            let rule = PathElement::new([at(range.start), at(range.end)], INK.mix(0.15));
            root.draw(&rule).ok()?;
            root.draw_text(label, &text, (8, at(range.start).1 - 6)).ok()?;
            for (kind, value) in values.iter().enumerate() {
                value.map(|value| dot(kind, at(value))).transpose().ok()?;
            }
        }
        for (kind, name) in self.kinds.iter().enumerate() {
            let (x, y) = (16 + 230 * kind as i32, height as i32 - LEGEND_LINE);
            dot(kind, (x, y)).ok()?;
            root.draw_text(name, &text, (x + 14, y - 6)).ok()?;
        }
        root.present().ok()?;
        drop(chart);
        drop(root);
        Some(svg)
    }
}
