//! Which outputs depend on which inputs and on `SV_ViewID`.

mod trace;

use dxlens_spec::ShaderKind;

use crate::{DxilMetadata, ShaderFlags};
pub(crate) use trace::trace;

/// The most scalars in a signature: 32 registers of 4.
const MAX_SCALARS: u32 = 128;

/// How the scalars of one signature depend on those of another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Table<'a> {
    pub inputs: u32,
    pub outputs: u32,
    /// The outputs that depend on the view; empty if the shader does not use it.
    pub view_mask: &'a [u32],
    /// For each input, a mask of the outputs that depend on it.
    pub masks: &'a [u32],
}

fn has_bit(words: &[u32], bit: u32) -> bool {
    words.get(bit as usize / 32).is_some_and(|word| word >> (bit % 32) & 1 != 0)
}

impl Table<'_> {
    pub fn depends_on_view(&self, output: u32) -> bool {
        has_bit(self.view_mask, output)
    }

    pub fn depends_on(&self, output: u32, input: u32) -> bool {
        has_bit(self.masks, input * self.outputs.next_multiple_of(32) + output)
    }
}

/// The tables in `dx.viewIdState`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dependences<'a> {
    /// From the inputs to the outputs of each stream. Only a geometry shader has more than the first.
    pub streams: [Table<'a>; 4],
    /// From the inputs to the patch constants or primitive outputs; in a domain shader, from the patch constants to
    /// the outputs.
    pub patch_constants: Table<'a>,
}

impl<'a> Dependences<'a> {
    /// `None` if there are no words, if they end early, or if they count more scalars than a signature has.
    pub fn of(metadata: &'a DxilMetadata) -> Option<Dependences<'a>> {
        let (mut words, stage) = (&metadata.view_id_state[..], metadata.model.kind);
        let uses_view = metadata.flags.contains(ShaderFlags::ViewID);
        let count = |words: &mut &[u32]| words.split_off_first().copied().filter(|&count| count <= MAX_SCALARS);
        let table = |words: &mut &'a [u32], inputs: u32, outputs: u32, has_view_mask: bool| {
            let width = outputs.div_ceil(32) as usize;
            let view_mask = words.split_off(..if has_view_mask { width } else { 0 })?;
            Some(Table { inputs, outputs, view_mask, masks: words.split_off(..width * inputs as usize)? })
        };
        let (words, mut tables) = (&mut words, Dependences::default());
        let inputs = count(words)?;
        for stream in tables.streams.iter_mut().take(if stage == ShaderKind::Geometry { 4 } else { 1 }) {
            let outputs = count(words)?;
            *stream = table(words, inputs, outputs, uses_view)?;
        }
        if matches!(stage, ShaderKind::Hull | ShaderKind::Mesh | ShaderKind::Domain) {
            let scalars = count(words)?;
            tables.patch_constants = match stage {
                ShaderKind::Domain => table(words, scalars, tables.streams[0].outputs, false)?,
                _ => table(words, inputs, scalars, uses_view)?,
            };
        }
        Some(tables)
    }
}
