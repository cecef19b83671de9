//! The elements of a signature against each other.

use dxlens_reflect::signature::{Allocator, Conflict, Item};
use dxlens_spec::{InterpolationMode, Interpretation, SemanticKind as Kind, ShaderKind, SignatureKind};
use rustc_hash::FxHashMap;

use super::{Element, Entry, Field, elements};
use crate::context::Context;

dxlens_base::rules! {
    COMPUTE = "Sm.CSNoSignatures", "A compute shader has a signature.",
        "No stage comes before or after it.", "Remove the elements; thread IDs are read with operations.";
    RAYS = "Sm.RayShaderSignatures", "A ray tracing shader has a signature.",
        "Its data passes through parameters.", "Remove the elements.";
    REPEATED = "Meta.NoSemanticOverlap", "A semantic is used twice.",
        "Stages are linked by name and index, whatever the letter case. An array takes one index for each row.",
        "Give one of them another index.";
    REPEATED_SYSTEM_VALUE = "Meta.DuplicateSysValue", "A system value is listed twice.",
        "The hardware has one of it.", "Keep one.";
    TARGET_ARRAY = "Sm.NoPSOutputIdx", "An SV_Target is an array.",
        "Render targets cannot be indexed.", "List one element for each target.";
    DEPTHS = "Sm.PSMultipleDepthSemantic", "A pixel shader writes more than one depth.",
        "SV_Depth and its conservative forms are the same output.", "Keep one.";
    BARYCENTRICS = "Meta.BarycentricsTwoPerspectives", "SV_Barycentrics is listed twice in the same way.",
        "There is one set with perspective and one without.", "Mark exactly one of them noperspective.";
    DISTANCE_ROWS = "Meta.ClipCullMaxRows", "Clip and cull distances take more than two rows.",
        "The clipper reads two registers.", "Pack them into at most two vectors.";
    DISTANCE_COMPONENTS = "Meta.ClipCullMaxComponents", "There are more than eight clip and cull distances.",
        "The clipper has eight planes.", "Drop some, or discard in the pixel shader.";
    OVERLAP = "Meta.SignatureOverlap", "Two elements share a component.",
        "One would overwrite the other.", "Move one.";
    OUT_OF_RANGE = "Meta.SignatureOutOfRange", "An element reaches past its signature.",
        "A signature has 32 rows of 4 components.", "Move it, or pack the signature more tightly.";
    INDEXING = "Meta.SignatureIndexConflict", "An array shares a row with a system value.",
        "Rows that may be indexed at run time cannot hold one.", "Move the array to rows of its own.";
    ROW_MODE = "Meta.InterpModeInOneRow", "Elements of one row are interpolated differently.",
        "The rasteriser has one mode for each row.", "Move one to another row.";
    ORDER = "Meta.SignatureIllegalComponentOrder", "Elements of one row are in the wrong order.",
        "Ordinary values come first, then system values, then those that the system generates.", "Swap them.";
    ROW_WIDTH = "Meta.SignatureDataWidth", "Elements of one row have components of different widths.",
        "A row is either 16-bit or 32-bit.", "Move one to another row.";
    VIEW_ID = "Sm.ViewIDNeedsSlot", "A pixel shader reads SV_ViewID, but its inputs leave no room.",
        "Some drivers pass it in a row of its own.", "Free one of the 32 rows.";
}

const ROWS: u32 = 32;

pub(crate) fn check<'a>(cx: &'a Context<'a>, entry: &'a Entry<'a>) {
    let Some(first) = entry.elements().next() else { return };
    if entry.stage.is_ray_tracing() || entry.stage == ShaderKind::Compute {
        let rule = if entry.stage == ShaderKind::Compute { &COMPUTE } else { &RAYS };
        fail!(cx, entry.at(first.span), rule, "`{}` has the element {}", cx.function_name(entry.function), first.name);
    }
    if !entry.stage.is_ray_tracing() {
        elements::check_fixed_interpolation(cx, entry);
        SignatureKind::ALL.into_iter().for_each(|signature| check_signature(cx, entry, signature));
    }
}

fn check_signature<'a>(cx: &'a Context<'a>, entry: &'a Entry<'a>, signature: SignatureKind) {
    let has_streams = signature == SignatureKind::Output && cx.model.kind == ShaderKind::Geometry;
    let mut streams: [Option<Stream>; 4] = Default::default();
    for element in entry.signature(signature) {
        elements::check(cx, entry, signature, element);
        let index = if has_streams && element.stream < 4 { element.stream as usize } else { 0 };
        if !streams[index].get_or_insert_with(|| Stream::new(cx)).add(element) {
            return;
        }
    }
    if let (Some(at), Some(stream)) = (entry.view_id_read.get(), &mut streams[0])
        && (signature, cx.model.kind) == (SignatureKind::Input, ShaderKind::Pixel)
    {
        let (interpretation, interpolation) = (Interpretation::SGV, InterpolationMode::Constant);
        if stream.allocator.pack_next(&Item { interpretation, interpolation, bits: 0, rows: 1, columns: 1 }).is_none() {
            fail!(cx, at, VIEW_ID, "all {ROWS} input rows are in use");
        }
    }
}

/// The elements so far of one signature, or of one of a geometry shader's streams.
struct Stream<'a> {
    cx: &'a Context<'a>,
    allocator: Allocator,
    semantics: FxHashMap<(String, u32), &'a Element<'a>>,
    system_values: Vec<&'a Element<'a>>,
    placed: Vec<&'a Element<'a>>,
    targets: u32,
    /// At most three are kept.
    distance_rows: Vec<u32>,
    distance_components: u64,
}

impl<'a> Stream<'a> {
    fn new(cx: &'a Context<'a>) -> Stream<'a> {
        Stream {
            cx,
            allocator: Allocator::new(ROWS, cx.native_16bit),
            semantics: FxHashMap::default(),
            system_values: Vec::new(),
            placed: Vec::new(),
            targets: 0,
            distance_rows: Vec::new(),
            distance_components: 0,
        }
    }

    /// Returns whether to go on: after a repeated semantic, more findings would only follow from it.
    fn add(&mut self, element: &'a Element<'a>) -> bool {
        let (cx, name) = (self.cx, element.name);
        // A name past the limit has been refused already.
        let key = name[..name.floor_char_boundary(128)].to_ascii_uppercase();
        for &index in &element.indices {
            if let Some(other) = self.semantics.insert((key.clone(), index), element) {
                fail!(cx, element.field(cx, Field::Name), REPEATED, "{name}{index} is used again");
                cx.findings.note(other.span.into(), "it is first used here");
                return false;
            }
        }
        match element.kind {
            Kind::Target => self.add_target(element),
            Kind::ClipDistance | Kind::CullDistance => self.add_distance(element),
            Kind::Arbitrary | Kind::Invalid => {}
            _ => self.add_system_value(element),
        }
        if element.kind != Kind::Target && element.is_allocated() && element.interpretation().is_packed() {
            self.place(element);
        }
        true
    }

    fn add_target(&mut self, element: &Element) {
        let (cx, row, rows) = (self.cx, element.start_row as u32, element.rows);
        if row.wrapping_add(rows) <= 8 {
            let mask = 1u32.wrapping_shl(rows).wrapping_sub(1).wrapping_shl(row);
            if self.targets & mask != 0 {
                fail!(
                    cx,
                    element.field(cx, Field::Row),
                    REPEATED,
                    "the render target in row {} is used again",
                    element.start_row
                );
            }
            self.targets |= mask;
        }
        if rows > 1 {
            fail!(cx, element.field(cx, Field::Rows), TARGET_ARRAY, "SV_Target has {rows} rows");
        }
    }

    fn add_distance(&mut self, element: &Element) {
        let (cx, name) = (self.cx, element.name);
        for row in (0..element.rows.min(3)).map(|offset| (element.start_row as u32).wrapping_add(offset)) {
            if self.distance_rows.len() < 3 && !self.distance_rows.contains(&row) {
                self.distance_rows.push(row);
            }
        }
        if self.distance_rows.len() > 2 {
            fail!(cx, element.field(cx, Field::Row), DISTANCE_ROWS, "with {name}, the distances take more than 2 rows");
        }
        self.distance_components += u64::from(element.columns);
        if let count @ 9.. = self.distance_components {
            fail!(
                cx,
                element.field(cx, Field::Columns),
                DISTANCE_COMPONENTS,
                "with {name}, there are {count} distances; the limit is 8"
            );
        }
    }

    fn add_system_value(&mut self, element: &'a Element<'a>) {
        let (cx, kind) = (self.cx, element.kind);
        let (rule, clashes): (_, &dyn Fn(&Element) -> bool) = match kind {
            _ if kind.is_depth() => (&DEPTHS, &|other| other.kind.is_depth()),
            Kind::Barycentrics => (&BARYCENTRICS, &|other| {
                other.kind == kind && other.interpolation.is_noperspective() == element.interpolation.is_noperspective()
            }),
            _ => (&REPEATED_SYSTEM_VALUE, &|other| other.kind == kind),
        };
        match self.system_values.iter().find(|other| clashes(other)) {
            Some(other) => {
                fail!(cx, element.span, rule, "{} repeats an earlier {}", element.name, other.name);
                cx.findings.note(other.span.into(), "the earlier one is here");
            }
            None => self.system_values.push(element),
        }
    }

    fn place(&mut self, element: &'a Element<'a>) {
        let (row, column) = (element.start_row as u32, element.start_column as u32);
        let item = Item {
            interpretation: element.interpretation(),
            interpolation: element.interpolation.min(InterpolationMode::Invalid),
            bits: element.component_type.bits(),
            rows: element.rows,
            columns: element.columns,
        };
        let in_rows = self.allocator.row_conflict(&item, row).filter(|&conflict| conflict != Conflict::NoRoom);
        match in_rows.or_else(|| self.allocator.column_conflict(&item, row, column)) {
            Some(conflict) => self.refuse(element, conflict),
            None => {
                self.allocator.place(&item, row, column);
                self.placed.extend((item.rows > 0 && item.columns > 0).then_some(element));
            }
        }
    }

    fn refuse(&self, element: &Element, conflict: Conflict) {
        let (rule, problem) = match conflict {
            Conflict::Indexed | Conflict::IndexedTessFactor => (&INDEXING, "mixes an array with a system value"),
            Conflict::Interpolation => (&ROW_MODE, "is interpolated otherwise than the rest of its row"),
            Conflict::Overlap | Conflict::NoRoom => (&OVERLAP, "overlaps another element"),
            Conflict::ComponentOrder => (&ORDER, "is out of order in its row"),
            Conflict::DataWidth => (&ROW_WIDTH, "has another width than the rest of its row"),
            Conflict::Fit => (&OUT_OF_RANGE, "does not fit 32 rows by 4 columns"),
        };
        let (cx, name, rows, columns) = (self.cx, element.name, element.rows, element.columns);
        let (row, column, at) = (element.start_row, element.start_column, element.field(cx, Field::Row));
        fail!(cx, at, rule, "{name} ({rows} by {columns}, at row {row}, column {column}) {problem}");
        let meet = |(a, a_len): (i32, u32), (b, b_len): (i32, u32)| {
            i64::from(a) < i64::from(b) + i64::from(b_len) && i64::from(b) < i64::from(a) + i64::from(a_len)
        };
        let is_involved = |other: &&&Element| {
            meet((row, rows), (other.start_row, other.rows))
                && (conflict != Conflict::Overlap || meet((column, columns), (other.start_column, other.columns)))
        };
        if let Some(other) = self.placed.iter().find(is_involved).filter(|_| conflict != Conflict::Fit) {
            cx.findings.note(other.span.into(), &format!("{} is in that row", other.name));
        }
    }
}
