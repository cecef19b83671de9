//! Results as aligned text.

mod advice;
mod reflection;

use std::fmt::{self, Display};

pub use advice::{comparisons, differences, linkage, root_map};
pub use reflection::reflection;

/// A longer cell pushes the rest of its own row aside, and not that of every row.
const MAX_COLUMN_WIDTH: usize = 60;

/// Columns of text under a heading.
pub struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(heading: &[&str]) -> Table {
        Table { rows: vec![heading.iter().map(|&cell| cell.to_owned()).collect()] }
    }

    /// Names come from the input, so control characters are kept from the terminal.
    pub fn row(&mut self, cells: &[&dyn Display]) {
        self.rows.push(cells.iter().map(|cell| cell.to_string().replace(char::is_control, "\u{fffd}")).collect());
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width =
            |column| self.rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.chars().count()).max();
        let widths: Vec<_> =
            (0..self.rows[0].len()).map(|column| width(column).unwrap_or(0).min(MAX_COLUMN_WIDTH)).collect();
        for row in &self.rows {
            let line: String = row.iter().zip(&widths).map(|(cell, width)| format!("  {cell:width$}")).collect();
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

/// A value, or `?` if it is not known.
fn known(value: Option<impl Display>) -> String {
    value.map_or_else(|| "?".into(), |value| value.to_string())
}

fn section(title: &str, table: &Table) -> String {
    format!("{}\n{table}\n", title.replace(char::is_control, "\u{fffd}"))
}
