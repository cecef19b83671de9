//! Finds out whether a container's fields are enough to write it again.

use crate::container::HEADER_SIZE;
use crate::parts::Form;
use crate::psv::{Psv, StringLayout};
use crate::rdat::schema::STRINGS;
use crate::rdat::tables::{Table, Tables};
use crate::record::{Reader, word_at};
use crate::signature::Signature;
use crate::{CompilerVersion, Container, DebugName, FeatureInfo, Part, Program, ShaderHash, root_signature};

/// The longest record that YAML may ask for.
pub const MAX_STRIDE: usize = 1024;

/// How a part's fields give its bytes back.
pub struct Exact<'a> {
    /// Whether it takes the keys that say how it is laid out.
    pub needs_hints: bool,
    /// What follows the fields, unless that is all zero.
    pub tail: &'a [u8],
}

fn is_zero(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}

/// Whether the parts lie in order, with only zeros around them, in a file of the stated size.
pub fn is_regular(container: &Container) -> bool {
    let mut end = HEADER_SIZE + container.parts.len() * 4;
    let in_order = container.parts.iter().all(|part| {
        let gap = container.bytes.get(end..part.offset);
        end = part.bits().byte_range().end;
        gap.is_some_and(is_zero)
    });
    let is_whole = container.damage.is_empty() && container.header.file_size as usize == container.bytes.len();
    is_whole && in_order && is_zero(&container.bytes[end..])
}

pub fn check<'a>(part: &Part<'a>, form: Form, stage: Option<u32>) -> Option<Exact<'a>> {
    let has_hints = matches!(form, Form::Program | Form::Signature | Form::Psv);
    [false, true].into_iter().filter(|&hints| has_hints || !hints).find_map(|needs_hints| {
        let tail = part.data.strip_prefix(&rewrite(part, form, stage, needs_hints)?[..])?;
        let tail = if is_zero(tail) { &[] } else { tail };
        (form != Form::Opaque || tail.is_empty()).then_some(Exact { needs_hints, tail })
    })
}

/// What reading the part's YAML would write.
fn rewrite(&Part { name, data, .. }: &Part, form: Form, stage: Option<u32>, hints: bool) -> Option<Vec<u8>> {
    Some(match form {
        Form::Program => Program::read(data)
            .ok()
            .filter(|program| hints || program.bitcode_offset() == Program::HEADER_SIZE)?
            .write_unpadded(),
        Form::Signature => {
            let mut signature = Signature::read(data, name).ok()?;
            signature.rows.iter_mut().filter(|_| !hints).for_each(|(_, row)| row.name_offset = 0);
            signature.write(name)
        }
        Form::Features => FeatureInfo::read(data).ok()?.write(),
        Form::Hash => ShaderHash::read(data).ok()?.write(),
        Form::DebugName => DebugName::read(data).ok()?.write(),
        Form::Version => CompilerVersion::read(data).ok()?.write(),
        Form::Psv => {
            let string_layout = if hints { StringLayout::Dxc } else { StringLayout::Llvm };
            Psv { string_layout, ..Psv::read(data, stage).ok()? }.write()
        }
        Form::RootSignature => {
            root_signature::write_as_stated(&root_signature::read(data).ok()?, word_at(data, 8), word_at(data, 16))
        }
        Form::RuntimeData => {
            let tables = Tables::read_with(&mut Reader::new(data)).ok()?;
            // With no pool a name prints as its offset, which would read back as a name.
            let has_names = tables.tables.iter().any(|table| table.kind == STRINGS);
            let fits = |table: &Table| table.stride <= MAX_STRIDE && (has_names || table.records.is_empty());
            tables.tables.iter().all(fits).then(|| tables.write())?
        }
        Form::Opaque => Vec::new(),
        Form::SourceInfo | Form::FxcReflection | Form::FxcCode => return None,
    })
}
