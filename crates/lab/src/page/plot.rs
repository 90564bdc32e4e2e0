use std::ops::Range;

use plotters::prelude::*;
use serde::{Deserialize, Serialize};

const WIDTH: u32 = 440;
const CHART_HEIGHT: u32 = 300;
pub(super) const LEGEND_LINE: i32 = 20;
pub(super) const FONT: (&str, u32) = ("sans-serif", 16);
/// These show on white and on black alike.
pub(super) const INK: RGBColor = RGBColor(125, 133, 144);
pub(super) const COLOURS: [RGBColor; 8] = [
    RGBColor(31, 132, 214),
    RGBColor(226, 112, 22),
    RGBColor(20, 158, 108),
    RGBColor(210, 78, 150),
    RGBColor(140, 104, 228),
    RGBColor(176, 146, 0),
    RGBColor(222, 64, 64),
    RGBColor(22, 160, 180),
];

/// A name, and points that are joined by a line.
pub type Series = (String, Vec<(f64, f64)>);

/// Series on two logarithmic axes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Plot {
    /// What it shows.
    pub title: String,
    /// The names of x and y, with their units.
    axes: [String; 2],
    series: Vec<Series>,
}

/// Whole decades around these values.
pub(super) fn decades(values: impl Iterator<Item = f64> + Clone) -> Option<Range<f64>> {
    let (least, most) = (values.clone().reduce(f64::min)?, values.reduce(f64::max)?);
    Some(10f64.powf((least.log10() - 0.03).floor())..10f64.powf((most.log10() + 0.03).ceil()))
}

pub(super) fn tick(value: &f64) -> String {
    let (unit, suffix) = [(1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|&(unit, _)| *value >= 0.999 * unit)
        .unwrap_or((1.0, ""));
    format!("{}{suffix}", (value / unit * 1e4).round() / 1e4)
}

/// A table with a note under it, as a picture.
pub fn table_svg(rows: &[Vec<String>], note: &str) -> Option<String> {
    const LETTER: usize = 8;
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let mut edges = vec![LETTER];
    for column in 0..rows.first()?.len() {
        edges.push(edges[column] + LETTER * (widest(column)? + 2));
    }
    let width = edges[edges.len() - 1].max(LETTER * note.len()) as u32;
    let mut svg = String::new();
    let root =
        SVGBackend::with_string(&mut svg, (width, LEGEND_LINE as u32 * (rows.len() as u32 + 3)))
            .into_drawing_area();
    for (line, row) in (0..).zip(rows.iter().chain([&vec![], &vec![note.to_owned()]])) {
        let weight = if line == 0 { FontStyle::Bold } else { FontStyle::Normal };
        for (cell, &edge) in row.iter().zip(&edges) {
            let style = FONT.into_font().style(weight).color(&INK);
            root.draw_text(cell, &style, (edge as i32, 8 + line * LEGEND_LINE)).ok()?;
        }
    }
    root.present().ok()?;
    drop(root);
    Some(svg)
}

impl Plot {
    /// Points that a logarithmic axis cannot show are left out.
    pub fn new(title: &str, axes: [&str; 2], series: impl IntoIterator<Item = Series>) -> Self {
        let mut series = Vec::from_iter(series);
        series
            .iter_mut()
            .for_each(|(_, points)| points.retain(|&(x, y)| x.min(y) > 0.0 && (x + y).is_finite()));
        series.retain(|(_, points)| !points.is_empty());
        Self { title: title.to_owned(), axes: axes.map(String::from), series }
    }

    /// A line of titles, and one for each point.
    pub fn lines(&self) -> Vec<Vec<String>> {
        let points = self.series.iter().flat_map(|(name, points)| {
            points.iter().map(|(x, y)| vec![name.clone(), x.to_string(), y.to_string()])
        });
        [[&["series".to_owned()][..], &self.axes].concat()].into_iter().chain(points).collect()
    }

    fn range(&self, coordinate: fn(&(f64, f64)) -> f64) -> Option<Range<f64>> {
        decades(self.series.iter().flat_map(|(_, points)| points).map(coordinate))
    }

    /// The picture, unless there are no points.
    pub fn svg(&self) -> Option<String> {
        let mut svg = String::new();
        let height = CHART_HEIGHT + LEGEND_LINE as u32 * self.series.len().div_ceil(2) as u32 + 8;
        let root = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        let text = FONT.into_font().color(&INK);
        let (top, legend) = root.split_vertically(CHART_HEIGHT);
        let mut builder = ChartBuilder::on(&top);
        builder
            .caption(&self.title, FONT.into_font().style(FontStyle::Bold).color(&INK))
            .margin(8)
            .margin_right(20)
            .x_label_area_size(44)
            .y_label_area_size(62);
        let mut chart = builder
            .build_cartesian_2d(
                self.range(|point| point.0)?.log_scale(),
                self.range(|point| point.1)?.log_scale(),
            )
            .ok()?;
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(&self.axes[0])
            .y_desc(&self.axes[1])
            .x_labels(8)
            .y_labels(8)
            .x_label_formatter(&tick)
            .y_label_formatter(&tick);
        mesh.label_style(text.clone())
            .axis_style(INK)
            .bold_line_style(INK.mix(0.3))
            .max_light_lines(0)
            .draw()
            .ok()?;
        for (index, (name, points)) in self.series.iter().enumerate() {
            // Shape and colour both tell a series.
            let style = COLOURS[index % COLOURS.len()].stroke_width(2);
            let corner = (
                16 + (index % 2) as i32 * (WIDTH as i32 / 2 - 8),
                10 + (index / 2) as i32 * LEGEND_LINE,
            );
            chart.draw_series(LineSeries::new(points.iter().copied(), style)).ok()?;
            for place in points
                .iter()
                .map(|point| (&root, chart.backend_coord(point)))
                .chain([(&legend, corner)])
            {
                match (place, index % 3) {
                    ((area, at), 0) => area.draw(&Circle::new(at, 4, style.filled())),
                    ((area, at), 1) => area.draw(&TriangleMarker::new(at, 6, style.filled())),
                    ((area, at), _) => area.draw(&Cross::new(at, 4, style)),
                }
                .ok()?;
            }
            legend.draw_text(name, &text, (corner.0 + 12, corner.1 - 6)).ok()?;
        }
        root.present().ok()?;
        drop(chart);
        drop((top, legend, root));
        Some(svg)
    }
}
