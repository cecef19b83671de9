//! Checks a root signature on its own.

use super::{DescriptorRange, Origin, Parameter, Payload, RootSignature, Slot, UNBOUNDED, sampler, slot};
use dxlens_base::{BitRange, Diagnostic, Diagnostics, Place, Rule, Severity, Span};
use dxlens_spec::{
    DescriptorRangeFlags, DescriptorRangeType, Names, RootDescriptorFlags, RootFlags, RootParameterType, RootVersion,
    ShaderVisibility,
};

dxlens_base::rules! {
    VALUE = "RootSignature.UnknownValue",
    "A field of a root signature has a value or a flag that D3D12 does not define.",
    "D3D12 refuses to create the root signature.",
    "Use one of the named values. In a container, check that the part is whole and has the right version.";

    FLAGS = "RootSignature.FlagConflict",
    "A descriptor or a range has flags that do not go together.",
    "Each DATA_ flag makes a different promise about when data changes, and samplers point to no data.",
    "Keep one DATA_ flag and one DESCRIPTORS_ flag at most. DATA_STATIC needs descriptors that are not volatile.";

    MIXED_TABLE = "RootSignature.MixedTable",
    "A descriptor table holds both samplers and other ranges.",
    "A table points into one heap, and samplers have a heap of their own.",
    "Move the samplers to a table of their own, or make them static samplers.";

    RANGE = "RootSignature.RangeSize",
    "A range is empty, or its registers or its place in the table do not fit in 32 bits.",
    "D3D12 cannot tell which descriptors the range stands for.",
    "Give a count of at least 1. Put an unbounded range last in its table, or give the next range an offset.";

    RESERVED = "RootSignature.ReservedRegister",
    "A root signature binds a reserved space or register.",
    "Spaces from 4294967280 up belong to the system, and register 4294967295 stands for none.",
    "Use a lower number.";

    OVERLAP = "RootSignature.Overlap",
    "Two parts of a root signature bind the same register for the same stage.",
    "A shader that reads the register could mean either.",
    "Change a register or a space, or make the two visible to different stages. An unbounded range needs a space's end.";
}

const FIRST_RESERVED_SPACE: u32 = 0xFFFF_FFF0;

/// Makes DXC's checks; what only LLVM refuses is a warning. Version 1.2, which DXC lacks, gets LLVM's checks.
pub fn check(signature: &RootSignature, diagnostics: &mut Diagnostics) {
    Checker::run(signature, signature.version.value == RootVersion::V1_2, diagnostics);
}

/// Makes DXC's checks and LLVM's, for a root signature from `!dx.rootsignatures`.
pub fn check_as_llvm(signature: &RootSignature, diagnostics: &mut Diagnostics) {
    Checker::run(signature, true, diagnostics);
}

/// The source of a field or else of its owner, or with neither, the field's path in a container.
pub(super) fn place(span: Span, origin: Option<Origin>, field: &str) -> Place {
    if !span.is_none() {
        return span.into();
    }
    let owner = origin.map_or_else(|| "RTS0".into(), Origin::path);
    Place::Field { path: if field.is_empty() { owner } else { format!("{owner}.{field}") }, bits: BitRange::default() }
}

/// A field's name in a container, and its source.
pub(super) type Field = (&'static str, Span);

pub(super) struct Checker<'a> {
    pub as_llvm: bool,
    pub version: RootVersion,
    /// The part that is being checked, and its source.
    owner: (Option<Origin>, Span),
    diagnostics: &'a mut Diagnostics,
}

impl Checker<'_> {
    fn run(signature: &RootSignature, as_llvm: bool, diagnostics: &mut Diagnostics) {
        let RootSignature { version, flags, span, .. } = *signature;
        let mut checker = Checker { as_llvm, version: version.value, owner: (None, span), diagnostics };
        checker.known(("Version", version.span), RootVersion::NAMES, version.value.0);
        checker.known(("Flags", flags.span), RootFlags::NAMES, flags.value.0);
        if as_llvm && flags.value.contains(RootFlags::AllowLowTierReservedHwCbLimit) {
            checker.error(&VALUE, ("Flags", flags.span), "the flag 0x80000000 is reserved".into());
        }
        for (index, parameter) in signature.parameters.iter().enumerate() {
            checker.parameter(index, parameter);
        }
        for (index, each) in signature.samplers.iter().enumerate() {
            checker.owner = (Some(Origin::Sampler(index)), each.span.or(span));
            sampler::check(&mut checker, each);
        }
        let mut slots = slot::slots(signature);
        slots.iter().for_each(|slot| checker.slot(slot));
        slot::sort(&mut slots);
        slots
            .chunk_by(|a, b| (a.class, a.space.value) == (b.class, b.space.value))
            .for_each(|run| checker.overlaps(run));
    }

    fn report(&mut self, severity: Severity, rule: &'static Rule, (field, span): Field, message: String) {
        let (origin, owner_span) = self.owner;
        let message = origin.map_or_else(|| message.clone(), |origin| format!("{origin}: {message}"));
        self.diagnostics.push(Diagnostic::new(severity, rule, place(span.or(owner_span), origin, field), message));
    }

    pub fn error(&mut self, rule: &'static Rule, field: Field, message: String) {
        self.report(Severity::Error, rule, field, message);
    }

    /// Reports what LLVM refuses and DXC lets through.
    pub fn llvm_error(&mut self, rule: &'static Rule, field: Field, message: String) {
        self.report(if self.as_llvm { Severity::Error } else { Severity::Warning }, rule, field, message);
    }

    pub fn known(&mut self, field: Field, names: Names, value: u32) {
        if let Some(message) = unknown(field.0, names, value) {
            self.error(&VALUE, field, message);
        }
    }

    fn parameter(&mut self, index: usize, parameter: &Parameter) {
        let Parameter { kind, visibility, span, .. } = *parameter;
        self.owner = (Some(Origin::Parameter(index)), span);
        self.known(("ParameterType", kind.span), RootParameterType::NAMES, kind.value.0);
        self.known(("ShaderVisibility", visibility.span), ShaderVisibility::NAMES, visibility.value.0);
        match &parameter.payload {
            Payload::Descriptor(descriptor) => {
                let field = ("Flags", descriptor.flags.span);
                self.known(field, RootDescriptorFlags::NAMES, descriptor.flags.value.0);
                self.one_data_flag(field, descriptor.flags.value.0);
            }
            Payload::Table(ranges) => {
                let is_sampler = |range: &DescriptorRange| range.kind.value == DescriptorRangeType::Sampler;
                let stranger = ranges.iter().position(|range| is_sampler(range) != is_sampler(&ranges[0]));
                for (position, range) in ranges.iter().enumerate() {
                    self.owner = (Some(Origin::Range(index, position)), range.span.or(span));
                    if stranger == Some(position) {
                        let message =
                            format!("{} and {} may not share a table", range.kind.value, ranges[0].kind.value);
                        self.error(&MIXED_TABLE, ("RangeType", range.kind.span), message);
                    }
                    self.range(range);
                }
            }
            Payload::Constants(_) | Payload::Unknown => {}
        }
    }

    fn one_data_flag(&mut self, field: Field, flags: u32) {
        let data = data_flags(flags);
        if data.count_ones() > 1 {
            let found = RootDescriptorFlags::NAMES.describe_by_label(data.into());
            self.error(&FLAGS, field, format!("only one DATA_ flag may be set, found {found}"));
        }
    }

    fn range(&mut self, range: &DescriptorRange) {
        use DescriptorRangeFlags as Flags;
        let (flags, field) = (range.flags.value, ("Flags", range.flags.span));
        self.known(("RangeType", range.kind.span), DescriptorRangeType::NAMES, range.kind.value.0);
        self.known(field, Flags::NAMES, flags.0);
        if range.kind.value == DescriptorRangeType::Sampler && data_flags(flags.0) != 0 {
            self.error(&FLAGS, field, "a range of samplers may have no DATA_ flag".into());
        } else if flags.contains(Flags::DescriptorsVolatile | Flags::DataStatic) {
            self.error(&FLAGS, field, "DATA_STATIC may not go with DESCRIPTORS_VOLATILE".into());
        } else {
            self.one_data_flag(field, flags.0);
        }
        if flags.contains(Flags::DescriptorsVolatile | Flags::DescriptorsStaticKeepingBufferBoundsChecks) {
            self.llvm_error(&FLAGS, field, "descriptors cannot be both volatile and static".into());
        }
        if range.count.value == 0 {
            self.error(&RANGE, ("NumDescriptors", range.count.span), "the range has 0 descriptors".into());
        }
    }

    fn slot(&mut self, slot: &Slot) {
        const LIMIT: u64 = 1 << 32;
        self.owner = (Some(slot.origin), slot.span);
        let (space, register, count) = (slot.space.value, slot.register.value, slot.count);
        if space >= FIRST_RESERVED_SPACE {
            let message = format!("space {space} is reserved; the last one free is {}", FIRST_RESERVED_SPACE - 1);
            self.error(&RESERVED, ("RegisterSpace", slot.space.span), message);
        }
        let field = ("NumDescriptors", Span::NONE);
        match slot.table_offset {
            None if register == u32::MAX => {
                let message = format!("register {register} is reserved");
                self.llvm_error(&RESERVED, ("ShaderRegister", slot.register.span), message);
            }
            Some(LIMIT..) => {
                let message = "it is appended to a range that leaves no room after it; give it an offset";
                self.error(&RANGE, ("OffsetInDescriptorsFromTableStart", Span::NONE), message.into());
            }
            Some(_) if slot.end() > LIMIT => {
                self.error(&RANGE, field, format!("{count} registers from {register} on do not fit in 32 bits"));
            }
            Some(offset) if count != UNBOUNDED && offset + u64::from(count) > LIMIT => {
                self.error(&RANGE, field, format!("{count} descriptors at offset {offset} do not fit in 32 bits"));
            }
            _ => {}
        }
    }

    /// Sweeps the sorted slots of one class and space.
    fn overlaps(&mut self, slots: &[Slot]) {
        // For each visibility, the slot that reaches furthest so far.
        let mut furthest = [None::<&Slot>; ShaderVisibility::NAMES.entries.len()];
        for slot in slots.iter().filter(|slot| slot.count > 0 && slot.visibility.is_known()) {
            let shares_stage = |other: &Slot| {
                [slot.visibility, ShaderVisibility::All].contains(&other.visibility)
                    || slot.visibility == ShaderVisibility::All
            };
            let mut earlier = furthest.iter().flatten();
            if let Some(other) = earlier.find(|other| other.end() > slot.register.value.into() && shares_stage(other)) {
                self.diagnostics.push(overlap(slot, other));
            }
            let kept = &mut furthest[slot.visibility.0 as usize];
            *kept = kept.filter(|kept| kept.end() >= slot.end()).or(Some(slot));
        }
    }
}

fn overlap(slot: &Slot, other: &Slot) -> Diagnostic {
    let message = format!("{} ({}) overlaps {} ({})", slot.origin, slot.binding(), other.origin, other.binding());
    Diagnostic::error(&OVERLAP, place(slot.span, Some(slot.origin), ""), message)
        .with_note(place(other.span, Some(other.origin), ""), format!("{} is here", other.origin))
}

/// The `DATA_` flags, which have the same bits in descriptors and in ranges.
fn data_flags(flags: u32) -> u32 {
    flags & !RootDescriptorFlags(flags).unknown_bits()
}

/// What is wrong with `value`, if `names` does not know it.
pub(super) fn unknown(field: &str, names: Names, value: u32) -> Option<String> {
    match names.unknown_bits(value.into()) {
        bits @ 1.. if names.are_flags => Some(format!("{field} is {value:#x}, of which {bits:#x} is not defined")),
        _ if names.are_flags || names.get(value.into()).is_some() => None,
        _ => Some(format!("{field} is {value}, which is not a defined value")),
    }
}
