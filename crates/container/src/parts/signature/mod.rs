//! `ISG1`, `OSG1` and `PSG1`, and FXC's `ISGN`, `OSGN`, `OSG5` and `PCSG`: a row for each register of each element.

mod derive;

pub(crate) use derive::COMPONENT_TYPES;
pub use derive::{Options, component_type, write};
use rustc_hash::FxHashMap;

use super::names::SIGNATURE_TYPES;
use crate::record::Format::{Mask, Named, Numbered, Text};
use crate::record::{Field, Names, Reader, Role, Shape, Words, byte, put_text, put_words, word};
use crate::{Damage, FourCc};

static SYSTEM_VALUES: Names = Words(
    "Undefined Position ClipDistance CullDistance RenderTargetArrayIndex ViewPortArrayIndex VertexID PrimitiveID \
     InstanceID IsFrontFace SampleIndex FinalQuadEdgeTessfactor FinalQuadInsideTessfactor FinalTriEdgeTessfactor \
     FinalTriInsideTessfactor FinalLineDetailTessfactor FinalLineDensityTessfactor 23 Barycentrics ShadingRate \
     CullPrimitive 64 Target Depth Coverage DepthGE DepthLE StencilRef InnerCoverage",
);

const HEADER: &[Field] = &[
    word(0, "ParameterCount", "Number of rows.").hidden(),
    word(4, "ParametersOffset", "Where the rows start.").hidden(),
];

record! {
    pub struct Row {
        stream: u32 = word(0, "Stream", "The geometry shader's stream."),
        name_offset: u32 = word(4, "Name", "The semantic.").shown(Text),
        index: u32 = word(8, "Index", "The semantic index."),
        system_value: u32 = word(12, "SystemValue", "What the pipeline does with it.").shown(Named(&SYSTEM_VALUES)),
        component_type: u32 = word(16, "CompType", "The type of each component.").shown(Named(&SIGNATURE_TYPES)),
        register: u32 = word(20, "Register", "The row that it is packed in.").shown(Numbered(&Words("4294967295 none"))),
        mask: u32 = byte(24, "Mask", "The components that it takes.").shown(Mask),
        exclusive_mask: u32 = byte(25, "ExclusiveMask", "Components of an input that are read, or of an output never written.").shown(Mask),
        min_precision: u32 = word(28, "MinPrecision", "The least precision allowed.")
            .shown(Named(&Words("Default Float16 Float2_8 Reserved SInt16 UInt16 240 Any16 Any10"))),
    }
}

pub(crate) const NAME_OFFSET: Field =
    word(0, "NameOffset", "Where the name lies, which sets the order of the names.").role(Role::Hint);

/// A signature as its part holds it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    /// Each row with its semantic.
    pub rows: Vec<(String, Row)>,
}

pub(crate) fn row_shape(part: FourCc) -> Shape {
    match part {
        FourCc::ISGN | FourCc::OSGN | FourCc::PCSG => Shape { skip: 4, ..Shape::of(24) },
        FourCc::OSG5 => Shape::of(28),
        _ => Shape::of(32),
    }
}

impl Signature {
    pub fn read(data: &[u8], part: FourCc) -> Result<Signature, Damage> {
        Signature::read_with(&mut Reader::new(data), part)
    }

    pub(crate) fn read_with(reader: &mut Reader, part: FourCc) -> Result<Signature, Damage> {
        let (mut rows, shape) = (Vec::new(), row_shape(part));
        let [count, ..] = reader.record(HEADER, 0, Shape::of(8))?;
        reader.pools.strings = Some(0..reader.data.len());
        let list = (reader.follow("ParametersOffset", 4, count)?, count, shape.size);
        reader.list(&word(0, "Parameters", "A row for each register of each element."), list, &mut |reader, at| {
            let (row, name_at) = (Row::from_words(reader.record(Row::FIELDS, at, shape)?), at + 4 - shape.skip);
            reader.word(&NAME_OFFSET, name_at)?;
            rows.push((reader.text("Name", name_at, row.name_offset)?, row));
            Ok(())
        })?;
        Ok(Signature { rows })
    }

    /// Names are laid out by their rows' `name_offset`, then in order of use. Equal names of equal offsets are shared.
    /// The result is not padded.
    pub fn write(&self, part: FourCc) -> Vec<u8> {
        let shape = row_shape(part);
        let mut order: Vec<(u32, u32)> =
            self.rows.iter().zip(0..).map(|((_, row), at)| (row.name_offset, at)).collect();
        order.sort_unstable();
        let (first, mut names, mut offsets) = (8 + self.rows.len() * shape.size, Vec::new(), FxHashMap::default());
        for (stated, at) in order {
            let name = self.rows[at as usize].0.as_str();
            offsets.entry((stated, name)).or_insert_with(|| {
                put_text(&mut names, name);
                (first + names.len() - name.len() - 1) as u32
            });
        }
        let rows =
            self.rows.iter().map(|(name, row)| Row { name_offset: offsets[&(row.name_offset, name.as_str())], ..*row });
        lay_out(&rows.collect::<Vec<_>>(), shape, &names)
    }
}

fn lay_out(rows: &[Row], shape: Shape, names: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(12 + rows.len() * shape.size + names.len());
    put_words(&mut out, &[rows.len() as u32, 8]);
    rows.iter().for_each(|row| row.put(&mut out, shape));
    out.extend_from_slice(names);
    out
}
