//! From a part's YAML to its bytes, through its model.

use dxlens_base::Span;
use dxlens_base::limits::{self, MAX_INPUT_BYTES};
use dxlens_reflect::root::{Parameter, Payload, RootSignature};
use dxlens_spec::{RootFlags, RootParameterType, RootVersion, ShaderVisibility};

use super::VALUE;
use super::document::Item;
use super::exact::MAX_STRIDE;
use super::input::Input;
use crate::parts::Form;
use crate::psv::{self, Element, Packing, Psv, RuntimeInfo, StringLayout};
use crate::rdat::schema::{INDEX_ARRAYS, STRINGS, TABLE_TYPES, schema};
use crate::rdat::tables::{self, Table, Tables};
use crate::record::{Format, Shape, Words};
use crate::root_signature::{self as root, Shapes, slots};
use crate::signature::{NAME_OFFSET, Row, Signature, row_shape};
use crate::tree::Value;
use crate::{CompilerVersion, DebugName, FeatureInfo, FourCc, Program, ProgramHeader, ShaderHash, SourceInfo};

impl Input<'_> {
    /// Lays a part out from its fields. `None` if they are not enough for that.
    pub fn part_fields(
        &mut self,
        name: FourCc,
        form: Form,
        body: &Item,
        size: Option<u32>,
        contents: &[u8],
    ) -> Option<Vec<u8>> {
        Some(match form {
            Form::Program => self.program(body),
            Form::Signature => self.signature(body, name),
            Form::Features => FeatureInfo(self.number(body, FeatureInfo::FIELD.format, 64)).write(),
            Form::Hash => {
                let includes_source = self.record(body, ShaderHash::FIELDS, Shape::of(4))[0] != 0;
                ShaderHash {
                    includes_source,
                    digest: self.require(body, "Digest").map_or([0; 16], |item| self.fixed_bytes(item)),
                }
                .write()
            }
            Form::DebugName => {
                let name = self.text_of(body, "Name");
                self.at_most(body, name.len(), u16::MAX.into(), "bytes of name");
                DebugName { flags: self.record(body, DebugName::FIELDS, Shape::of(4))[0], name }.write()
            }
            Form::Version => {
                let [major, minor, flags, commit_count, ..] = self.record(body, CompilerVersion::FIELDS, Shape::of(16));
                let (commit, custom) = (self.text_of(body, "CommitSha"), self.text_of(body, "CustomVersion"));
                CompilerVersion { major, minor, flags, commit_count, commit, custom }.write()
            }
            Form::Psv => self.psv(body).write(),
            Form::RootSignature => self.root_signature(body, size),
            Form::RuntimeData => self.runtime_data(body).write(),
            Form::SourceInfo => self.source_info(body, SourceInfo::read(contents).ok()?).write(),
            Form::FxcReflection | Form::FxcCode | Form::Opaque => return None,
        })
    }

    fn program(&mut self, body: &Item) -> Vec<u8> {
        let mut header =
            ProgramHeader::from_words(self.record(body, ProgramHeader::FIELDS, Shape::of(Program::HEADER_SIZE)));
        if header.bitcode_offset as usize > MAX_INPUT_BYTES {
            self.diagnostics.push(limits::too_large(body.head()));
            header.bitcode_offset = 0;
        }
        let bitcode = body.get("DXIL").map(|item| self.bytes(item));
        let stated = Program { header, bitcode: bitcode.as_deref().unwrap_or_default() };
        let mut program = stated.resized();
        // Stated sizes stand, unless the bitcode has since been edited.
        let has_size = body.get("DXILSize").is_some();
        if has_size && bitcode.is_none() {
            program.header.bitcode_size = header.bitcode_size;
        }
        if body.get("Size").is_some() && (!has_size || program.header.bitcode_size == header.bitcode_size) {
            program.header.size_in_words = header.size_in_words;
        }
        program.write_unpadded()
    }

    fn signature(&mut self, body: &Item, name: FourCc) -> Vec<u8> {
        let list = self.require(body, "Parameters");
        let rows = self.items(list).iter().map(|item| {
            let row = Row::from_words(self.record(item, Row::FIELDS, row_shape(name)));
            let semantic = item.get("Name").map(|name| self.text(name)).unwrap_or_default();
            (semantic, Row { name_offset: self.optional_word(item, NAME_OFFSET.name).unwrap_or(u32::MAX), ..row })
        });
        Signature { rows: rows.collect() }.write(name)
    }

    fn psv(&mut self, body: &Item) -> Psv {
        let mut psv = Psv { string_layout: StringLayout::Llvm, ..Psv::default() };
        if let Some(item) = self.require(body, "Version") {
            psv.version = self.word(item);
            if psv.version > Psv::LATEST_VERSION {
                self.expected(item, "a version from 0 to 4");
            }
        }
        let stage = body
            .get("ShaderStage")
            .map_or(psv::NO_STAGE, |item| self.number(item, RuntimeInfo::FIELDS[0].format, 16) as u32);
        psv.info = RuntimeInfo {
            stage,
            ..RuntimeInfo::from_words(self.record(body, RuntimeInfo::FIELDS, Shape::union(psv.info_size(), stage)))
        };
        // The stride follows from the version, as in yaml2obj.
        self.optional_word(body, "ResourceStride");
        for item in self.items(body.get("Resources")) {
            psv.resources.push(psv::Resource::from_words(self.record(
                item,
                psv::Resource::FIELDS,
                Shape::of(psv.resource_size()),
            )));
        }
        if psv.version >= 3 {
            psv.entry_name = self.text_of(body, "EntryName");
        }
        if psv.version >= 1 {
            self.psv_signatures(body, &mut psv);
        }
        psv
    }

    fn psv_signatures(&mut self, body: &Item, psv: &mut Psv) {
        if body.get("StringLayout").is_some_and(|item| self.number(item, Format::Named(&Words("LLVM DXC")), 1) == 1) {
            psv.string_layout = StringLayout::Dxc;
        }
        for (list, elements) in psv::ELEMENT_KEYS.map(|key| body.get(key)).into_iter().zip(&mut psv.elements) {
            let items = self.items(list);
            self.at_most(list.unwrap_or(body), items.len(), 255, "elements");
            for item in items.iter().take(255) {
                let (name, list) = (self.text_of(item, "Name"), self.require(item, "Indices"));
                let mut indices = self.words(list);
                self.at_most(list.unwrap_or(item), indices.len(), 255, "rows");
                indices.truncate(255);
                elements.push(Element {
                    name,
                    indices,
                    packing: Packing::from_words(self.record(item, Packing::FIELDS, Shape::of(16))),
                });
            }
        }
        for (key, tables) in
            [("OutputVectorMasks", &mut psv.view_id_outputs), ("InputOutputMap", &mut psv.inputs_to_outputs)]
        {
            let streams = self.items(body.get(key));
            self.at_most(body.get(key).unwrap_or(body), streams.len(), 4, "streams");
            tables.iter_mut().zip(streams).for_each(|(table, item)| *table = self.words(Some(item)));
        }
        psv.view_id_patch_constants = self.words(body.get("PatchOrPrimMasks"));
        psv.inputs_to_patch_constants = self.words(body.get("InputPatchMap"));
        psv.patch_constants_to_outputs = self.words(body.get("PatchOutputMap"));
    }

    fn root_signature(&mut self, body: &Item, size: Option<u32>) -> Vec<u8> {
        let [version, _, parameters_at, _, samplers_at, flags, ..] = self.record(body, root::HEADER, Shape::of(24));
        let shapes = Shapes::of(RootVersion(version));
        let parameters =
            self.items(body.get("Parameters")).iter().map(|item| self.root_parameter(item, shapes)).collect();
        let samplers = self.items(body.get("Samplers")).iter();
        let samplers = samplers
            .map(|item| root::sampler(&slots(self.record(item, root::SAMPLER, shapes.sampler)), Span::NONE))
            .collect();
        let signature = RootSignature {
            span: Span::NONE,
            version: RootVersion(version).into(),
            flags: RootFlags(flags).into(),
            parameters,
            samplers,
        };
        let stated = |key, offset| body.get(key).map(|_| offset);
        let write =
            |samplers_at| root::write_as_stated(&signature, stated("RootParametersOffset", parameters_at), samplers_at);
        let bytes = write(stated("StaticSamplersOffset", samplers_at));
        // An offset that marked the end of the part moves with the end.
        let end = bytes.len() as u32;
        let is_stale = size.map_or(samplers_at > end, |size| samplers_at == size && end > size);
        if is_stale { write(None) } else { bytes }
    }

    fn root_parameter(&mut self, item: &Item, shapes: Shapes) -> Parameter {
        let [kind, visibility, ..] = self.record(item, root::PARAMETER, Shape::of(12));
        let kind = RootParameterType(kind);
        let payload = match kind {
            RootParameterType::DescriptorTable => self.require(item, "Table").map(|table| {
                self.record(table, root::TABLE, Shape::of(8));
                let ranges = self.items(table.get("Ranges")).iter();
                Payload::Table(
                    ranges
                        .map(|range| root::range(&slots(self.record(range, root::RANGE, shapes.range)), Span::NONE))
                        .collect(),
                )
            }),
            RootParameterType::Constants32Bit => (self.require(item, "Constants")).map(|constants| {
                Payload::Constants(root::constants(&slots(self.record(constants, root::CONSTANTS, Shape::of(12)))))
            }),
            _ if kind.is_known() => (self.require(item, "Descriptor")).map(|view| {
                Payload::Descriptor(root::descriptor(&slots(self.record(view, root::DESCRIPTOR, shapes.descriptor))))
            }),
            _ => None,
        };
        Parameter {
            span: Span::NONE,
            kind: kind.into(),
            visibility: ShaderVisibility(visibility).into(),
            payload: payload.unwrap_or_default(),
        }
    }

    fn runtime_data(&mut self, body: &Item) -> Tables {
        let version = self.record(body, tables::HEADER, Shape::of(8))[0];
        Tables { version, tables: self.items(body.get("Tables")).iter().map(|item| self.table(item)).collect() }
    }

    fn table(&mut self, item: &Item) -> Table {
        let mut table = Table { kind: self.record(item, tables::TABLE_HEADER, Shape::of(8))[0], ..Table::default() };
        if TABLE_TYPES.name(table.kind.into()).is_none() {
            self.error(&VALUE, item, format!("a table of type {} can be given only within `Contents`", table.kind));
        }
        for (kind, key, format) in [(STRINGS, "Strings", Format::Text), (INDEX_ARRAYS, "Arrays", Format::Indices)] {
            if table.kind == kind {
                table.entries = self.items(item.get(key)).iter().map(|entry| self.value(entry, format, 32)).collect();
            }
        }
        let Some(schema) = schema(table.kind) else { return table };
        table.stride = self.optional_word(item, "Stride").map_or(schema.size, |stride| stride as usize);
        if !(4..=MAX_STRIDE).contains(&table.stride) {
            self.error(&VALUE, item, format!("expected a stride from 4 to {MAX_STRIDE}, found {}", table.stride));
            table.stride = schema.size;
        }
        let records = self.items(item.get("Records"));
        if records.len().saturating_mul(table.stride) > MAX_INPUT_BYTES {
            self.diagnostics.push(limits::too_large(item.head()));
            return table;
        }
        for record in records {
            let first = self.field(record, &schema.fields[0], Shape::of(table.stride));
            let shape =
                Shape::union(table.stride, if let Value::Number(selector) = first { selector as u32 } else { 0 });
            let rest = schema.fields[1..].iter().map(|field| self.field(record, field, shape));
            table.records.push(std::iter::once(first).chain(rest).collect());
        }
        table
    }

    /// Takes the names and the arguments from the YAML, and the files from `info`.
    fn source_info(&mut self, body: &Item, mut info: SourceInfo) -> SourceInfo {
        for section in self.items(body.get("Sections")) {
            if let Some(list) = section.get("Files") {
                let files = self.items(Some(list));
                info.sources.resize(files.len(), Default::default());
                info.sources.iter_mut().zip(files).for_each(|(source, file)| source.name = self.text_of(file, "Name"));
            }
            if let Some(list) = section.get("Arguments") {
                let pairs = self.items(Some(list)).iter();
                info.arguments = pairs.map(|pair| (self.text_of(pair, "Name"), self.text_of(pair, "Value"))).collect();
            }
        }
        info
    }
}
