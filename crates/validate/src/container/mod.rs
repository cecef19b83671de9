//! A container: its layout and its list of parts.

pub(crate) mod parts;
pub(crate) mod psv;
pub(crate) mod root;

use dxlens_base::{BitRange, Diagnostic, Diagnostics, Place};
use dxlens_container::{Container, FourCc, Part, Program};
use dxlens_dxil::Shader;
use dxlens_spec::Version;

use crate::context::Form;
use crate::locator::DebugInfo;
use crate::module::{self, metadata::NOT_CHECKED};
use crate::report::Report;

dxlens_base::rules! {
    CONTENT_INVALID = "Container.ContentInvalid", "A container or one of its parts is not laid out as its format says.",
        "The runtime finds its data by these sizes and offsets.", "Build the container again from its module.";
    PROGRAM_VERSION = "Sm.ProgramVersion", "A program's header and its module state different shader models.",
        "The runtime reads the header, and the driver the module.", "Correct the header.";
}

const HEADER_SIZE: usize = 32;

pub(crate) fn validate(container: &Container, keep: &mut dyn FnMut(Shader)) -> Report {
    let mut report = Report::default();
    container.damage.iter().for_each(|damage| report.push(damage.diagnostic()));
    if !report.is_valid() {
        return report;
    }
    if let Some(code) = container.part(FourCc::SHEX).or(container.part(FourCc::SHDR)) {
        let message = "not checked: this is FXC's bytecode for shader model 5 or earlier, not DXIL";
        return Report::not_checked(Diagnostic::error(&NOT_CHECKED, whole(code), message));
    }
    check_layout(&mut report, container);
    match (container.part(FourCc::DXIL), &container.parts[..]) {
        _ if !report.is_valid() => {}
        (Some(_), _) => return validate_program(container, keep),
        (None, [only]) if only.name == FourCc::RTS0 => root::check_part(&mut report, container, only, None),
        (None, _) => report.push(parts::missing(FourCc::DXIL)),
    }
    report
}

/// The place of some bytes of a part's data.
fn field(part: &Part, name: &str, offset: usize, len: usize) -> Place {
    Place::Field { path: format!("{}.{name}", part.name), bits: BitRange::bytes(part.data_offset() + offset, len) }
}

fn whole(part: &Part) -> Place {
    Place::Field { path: part.name.to_string(), bits: part.bits() }
}

fn header_field(name: &str, offset: usize, len: usize) -> Place {
    Place::Field { path: format!("Header.{name}"), bits: BitRange::bytes(offset, len) }
}

/// The parts must follow each other with no gaps, and fill the container.
fn check_layout(report: &mut Report, container: &Container) {
    let mut refuse = |place, message| report.push(Diagnostic::error(&CONTENT_INVALID, place, message));
    let header = container.header;
    if header.major != 1 {
        refuse(header_field("Version.Major", 20, 2), format!("the container's version is {}, not 1", header.major));
    }
    let mut end = HEADER_SIZE + 4 * container.parts.len();
    for (index, part) in container.parts.iter().enumerate() {
        if part.offset != end {
            let place = header_field(&format!("PartOffsets[{index}]"), HEADER_SIZE + 4 * index, 4);
            return refuse(place, format!("{} starts at byte {}, not at {end}", part.name, part.offset));
        }
        end = part.data_offset() + part.data.len();
    }
    if header.file_size as usize != end {
        refuse(
            header_field("FileSize", 24, 4),
            format!("the size is {}, but the parts end at {end}", header.file_size),
        );
    }
}

/// A `DXIL` or `ILDB` part that could be read.
struct Code<'a> {
    part: &'a Part<'a>,
    program: Program<'a>,
    shader: Shader,
}

impl<'a> Code<'a> {
    fn new(container: &'a Container, name: FourCc, shader: Option<Shader>) -> Option<Code<'a>> {
        let (part, shader) = (container.part(name)?, shader?);
        Some(Code { part, program: Program::read(part.data).ok()?, shader })
    }

    fn bitcode_offset(&self) -> usize {
        self.part.data_offset() + self.program.bitcode_offset()
    }
}

fn validate_program(container: &Container, keep: &mut dyn FnMut(Shader)) -> Report {
    let mut found = Diagnostics::default();
    let [code, debug] = Shader::from_parts(container, [FourCc::DXIL, FourCc::ILDB], &mut found);
    let (code, debug) = (Code::new(container, FourCc::DXIL, code), Code::new(container, FourCc::ILDB, debug));
    let Some(code) = code.filter(|_| !found.has_errors()) else { return found.into() };
    let (module, bitcode_offset) =
        (&debug.as_ref().unwrap_or(&code).shader.module, debug.as_ref().map(Code::bitcode_offset));
    let mut report = module::validate(&code.shader, Form::Assembled, DebugInfo { module, bitcode_offset });
    if report.is_valid() {
        [&code].into_iter().chain(&debug).for_each(|each| check_header(&mut report, each, &code.shader));
        psv::check_module_fits(&mut report, &code.shader);
        parts::check(&mut report, container, &code.shader);
    }
    report.diagnostics = dxlens_bitcode::locate(report.diagnostics, "DXIL", code.bitcode_offset());
    if found.is_empty() {
        keep(debug.unwrap_or(code).shader);
    }
    report
}

fn check_header(report: &mut Report, &Code { part, program: Program { header, .. }, .. }: &Code, shader: &Shader) {
    let (stated, model) = (Version::new(header.major, header.minor), shader.metadata.model);
    if stated != model.version {
        let message = format!("the header says shader model {stated}, but the module is {model}");
        report.push(Diagnostic::error(&PROGRAM_VERSION, field(part, "MinorVersion", 0, 1), message));
    }
    if header.size_in_words as usize > part.data.len() / 4 {
        let message =
            format!("the program takes {} words, but its part has {}", header.size_in_words, part.data.len() / 4);
        report.push(Diagnostic::error(&CONTENT_INVALID, field(part, "Size", 4, 4), message));
    }
}
