//! A buffer cut into rows, for the picture on the page and for SVG.

use dxlens::base::Span;
use dxlens::reflect::Buffer;
use dxlens::reflect::layout::{self, CellKind, ROW};

/// The part of a member or gap that lies in one row.
pub struct Block {
    /// Bytes from the start of the row.
    pub start: u64,
    pub width: u64,
    /// Which of the buffer's fields it belongs to; `None` for padding.
    pub field: Option<usize>,
    pub path: String,
    pub span: Span,
    pub description: String,
}

/// The first `limit` rows, and how many there are in all.
pub fn rows(buffer: &Buffer, limit: usize) -> (Vec<Vec<Block>>, usize) {
    let known_end = || buffer.fields().iter().filter_map(|member| member.end()).max();
    let total = buffer.padded_size().or_else(known_end).unwrap_or(0).div_ceil(ROW);
    let shown = total.min(limit as u64);
    let mut rows: Vec<Vec<Block>> = (0..shown).map(|_| Vec::new()).collect();
    for cell in layout::cells(buffer, 0..shown * ROW) {
        let end = cell.offset.saturating_add(cell.size);
        let (field, what) = match &cell.kind {
            CellKind::Data(ty) => (Some(cell.field), format!("{ty} {}", cell.path)),
            CellKind::Gap(cause) => (None, cause.clone()),
        };
        for row in cell.offset / ROW..end.div_ceil(ROW).min(shown) {
            let start = cell.offset.max(row * ROW);
            rows[row as usize].push(Block {
                start: start % ROW,
                width: end.min((row + 1) * ROW) - start,
                field,
                path: cell.path.clone(),
                span: cell.span,
                description: format!("Bytes {} to {}: {what}", cell.offset, end.saturating_sub(1)),
            });
        }
    }
    (rows, usize::try_from(total).unwrap_or(usize::MAX))
}
