//! Reads `!dx.rootsignatures`. Whether the values make a valid root signature is checked elsewhere.

use dxlens_base::{Diagnostics, Span};
use dxlens_ir::{FunctionId, Metadata, Module, NodeId, Value};
use dxlens_reflect::root::{
    DescriptorRange, MAX_ELEMENTS, Parameter, Payload, RootConstants, RootDescriptor, Spanned, StaticSampler,
};
use dxlens_reflect::{NamedRootSignature, RootSignature};
use dxlens_spec::{
    AddressMode, BorderColor, ComparisonFunc, DescriptorRangeFlags, DescriptorRangeType, Filter, RootDescriptorFlags,
    RootFlags, RootParameterType, RootVersion, ShaderVisibility, StaticSamplerFlags,
};

dxlens_base::rules! {
    SHAPE = "RootMetadata.Shape",
    "A node of !dx.rootsignatures does not have the operands that its kind takes.",
    "Operands have no names, so one that is missing or of another type leaves the meaning of the rest unknown.",
    "Give the node the operands that the message lists.";

    FIXED_FLAGS = "RootMetadata.FixedFlags",
    "Flags are set that this version of root signatures cannot store.",
    "The part has no field for them, and the driver would assume other behaviour than the metadata asks for.",
    "Raise the version operand, or use the flags that the version implies.";
}

/// The root signatures of a module.
#[derive(Clone, Debug, Default)]
pub struct RootSignatures {
    /// The one that goes in the container.
    pub main: Option<RootSignature>,
    /// Those of a library's entry points and of other functions.
    pub others: Vec<NamedRootSignature>,
}

/// Whether the module stands for a root signature alone, with no shader.
pub fn is_root_signature_target(module: &Module) -> bool {
    module.triple.ends_with("-rootsignature")
}

pub fn root_signatures(module: &Module, diagnostics: &mut Diagnostics) -> RootSignatures {
    let definitions = module.named_nodes("dx.rootsignatures");
    let mut reader = Reader { module, diagnostics, version: RootVersion::V1_1, fuel: MAX_ELEMENTS };
    let mut found = RootSignatures::default();
    for &node in definitions {
        let Some((function, signature)) = reader.definition(node) else { continue };
        let is_entry = |id: FunctionId| module.string_attribute(module[id].attributes, "hlsl.shader").is_some();
        let is_main = !module.triple.ends_with("-library") && (definitions.len() == 1 || function.is_none_or(is_entry));
        if is_main && found.main.is_none() {
            found.main = Some(signature);
        } else if let Some(function) = function {
            found.others.push(NamedRootSignature { name: module.function_name(function).to_owned(), signature });
        } else {
            reader.shape(module[node].span, "a module with no shader has one root signature; this is a second".into());
        }
    }
    found
}

const SAMPLER_OPERANDS: [&str; 14] = [
    "filter",
    "address U",
    "address V",
    "address W",
    "mip LOD bias",
    "anisotropy",
    "comparison",
    "border colour",
    "min LOD",
    "max LOD",
    "register",
    "space",
    "visibility",
    "flags",
];

struct Reader<'a> {
    module: &'a Module,
    diagnostics: &'a mut Diagnostics,
    version: RootVersion,
    fuel: usize,
}

/// A node that starts with its kind, and the names of the operands after that.
#[derive(Clone, Copy)]
struct Element {
    node: NodeId,
    names: &'static [&'static str],
}

fn typed<T>(number: Spanned<u32>, wrap: fn(u32) -> T) -> Spanned<T> {
    Spanned::new(wrap(number.value), number.span)
}

impl<'a> Reader<'a> {
    fn shape(&mut self, span: Span, message: String) {
        self.diagnostics.error(&SHAPE, span, message);
    }

    /// `value`, or an error at an operand that says what it should be.
    fn expect<T>(&mut self, value: Option<T>, node: NodeId, index: usize, message: &dyn Fn() -> String) -> Option<T> {
        if value.is_none() {
            self.shape(self.module.operand_span(node, index), message());
        }
        value
    }

    fn definition(&mut self, node: NodeId) -> Option<(Option<FunctionId>, RootSignature)> {
        let module = self.module;
        let operands = module.operands(node);
        let (&[owner, list] | &[owner, list, _]) = operands else {
            let count = operands.len();
            self.shape(
                module[node].span,
                format!("expected a function, its elements and a version; found {count} operands"),
            );
            return None;
        };
        let function = owner.as_value().and_then(Value::as_function);
        if function.is_none() && !(owner.is_null() && is_root_signature_target(module)) {
            self.shape(
                module.operand_span(node, 0),
                "expected the function that this root signature belongs to".into(),
            );
            return None;
        }
        let list = self.expect(list.as_node(), node, 1, &|| "expected the node that lists the elements".into())?;
        let mut signature = RootSignature { span: module[node].span, ..RootSignature::default() };
        if operands.len() == 3 {
            signature.version = typed(self.number(Element { node, names: &["elements", "version"] }, 2)?, RootVersion);
        }
        self.version = signature.version.value;
        for index in 0..module.operands(list).len() {
            if let Some((element, kind)) = self.child(list, index) {
                self.element(element, kind, &mut signature);
            }
        }
        Some((function, signature))
    }

    /// An operand that is a node starting with a string, and that string.
    fn child(&mut self, parent: NodeId, index: usize) -> Option<(NodeId, &'a str)> {
        self.fuel = self.fuel.checked_sub(1)?;
        let module = self.module;
        if self.fuel == 0 {
            let message = format!("the root signatures have more elements than the limit of {MAX_ELEMENTS}");
            self.diagnostics.error(&dxlens_base::limits::LIMIT, module[parent].span, message);
        }
        let node = self.expect(module.operand(parent, index).as_node(), parent, index, &|| "expected a node".into())?;
        let kind = module.md_str(module.operand(node, 0));
        Some((node, self.expect(kind, node, 0, &|| "expected a string that names the element's kind".into())?))
    }

    fn with_operands(&mut self, node: NodeId, kind: &str, names: &'static [&'static str]) -> Option<Element> {
        let found = self.module.operands(node).len() - 1;
        if found != names.len() {
            let (count, names) = (names.len(), names.join(", "));
            self.shape(self.module[node].span, format!("\"{kind}\" takes {count} operands ({names}); found {found}"));
            return None;
        }
        Some(Element { node, names })
    }

    fn number(&mut self, Element { node, names }: Element, index: usize) -> Option<Spanned<u32>> {
        let number = self.module.md_int(self.module.operand(node, index)).and_then(|wide| u32::try_from(wide).ok());
        let number = self.expect(number, node, index, &|| format!("expected an i32 for the {}", names[index - 1]))?;
        Some(Spanned::new(number, self.module.operand_span(node, index)))
    }

    fn float(&mut self, Element { node, names }: Element, index: usize) -> Option<Spanned<f32>> {
        let float = self.module.md_float(self.module.operand(node, index));
        let float = self.expect(float, node, index, &|| format!("expected a float for the {}", names[index - 1]))?;
        Some(Spanned::new(float as f32, self.module.operand_span(node, index)))
    }

    /// Flags that are stored from version `since` on. Before it they must be `implied`, and are dropped.
    fn flags(&mut self, element: Element, index: usize, since: RootVersion, implied: u32) -> Option<Spanned<u32>> {
        let flags = self.number(element, index)?;
        if self.version >= since || !self.version.is_known() {
            return Some(flags);
        }
        if flags.value != implied {
            let (version, found) = (self.version.label().unwrap_or_default(), flags.value);
            let message = format!("version {version} implies the flags {implied} here; found {found}");
            self.diagnostics.error(&FIXED_FLAGS, flags.span, message);
        }
        Some(Spanned::new(0, flags.span))
    }

    fn element(&mut self, node: NodeId, kind: &str, signature: &mut RootSignature) -> Option<()> {
        let (parameter_type, payload) = match kind {
            "RootFlags" => {
                let element = self.with_operands(node, kind, &["flags"])?;
                signature.flags = typed(self.number(element, 1)?, RootFlags);
                return Some(());
            }
            "StaticSampler" => {
                signature.samplers.push(self.sampler(node, kind)?);
                return Some(());
            }
            "RootConstants" => (RootParameterType::Constants32Bit, self.constants(node, kind)?),
            "RootCBV" => (RootParameterType::CBV, self.descriptor(node, kind)?),
            "RootSRV" => (RootParameterType::SRV, self.descriptor(node, kind)?),
            "RootUAV" => (RootParameterType::UAV, self.descriptor(node, kind)?),
            "DescriptorTable" => {
                let ranges =
                    (2..self.module.operands(node).len()).take(self.fuel).filter_map(|at| self.range(node, at));
                (RootParameterType::DescriptorTable, Payload::Table(ranges.collect()))
            }
            _ => {
                let known = "RootFlags, RootConstants, RootCBV, RootSRV, RootUAV, DescriptorTable or StaticSampler";
                self.shape(self.module.operand_span(node, 0), format!("expected {known}; found \"{kind}\""));
                return None;
            }
        };
        signature.parameters.push(Parameter {
            span: self.module[node].span,
            kind: Spanned::new(parameter_type, self.module.operand_span(node, 0)),
            visibility: typed(self.number(Element { node, names: &["visibility"] }, 1)?, ShaderVisibility),
            payload,
        });
        Some(())
    }

    fn constants(&mut self, node: NodeId, kind: &str) -> Option<Payload> {
        let element = self.with_operands(node, kind, &["visibility", "register", "space", "count"])?;
        let (register, space, count) = (self.number(element, 2)?, self.number(element, 3)?, self.number(element, 4)?);
        Some(Payload::Constants(RootConstants { register, space, count }))
    }

    fn descriptor(&mut self, node: NodeId, kind: &str) -> Option<Payload> {
        let element = self.with_operands(node, kind, &["visibility", "register", "space", "flags"])?;
        let (register, space) = (self.number(element, 2)?, self.number(element, 3)?);
        let flags = self.flags(element, 4, RootVersion::V1_1, RootDescriptorFlags::DataVolatile.0)?;
        Some(Payload::Descriptor(RootDescriptor { register, space, flags: typed(flags, RootDescriptorFlags) }))
    }

    fn range(&mut self, table: NodeId, index: usize) -> Option<DescriptorRange> {
        let (node, kind) = self.child(table, index)?;
        let wrong_kind = || format!("expected SRV, UAV, CBV or Sampler; found \"{kind}\"");
        let range_type = self.expect(DescriptorRangeType::from_name(kind), node, 0, &wrong_kind)?;
        let element = self.with_operands(node, kind, &["count", "base register", "space", "offset", "flags"])?;
        let mut implied = DescriptorRangeFlags::DescriptorsVolatile;
        if range_type != DescriptorRangeType::Sampler {
            implied |= DescriptorRangeFlags::DataVolatile;
        }
        Some(DescriptorRange {
            span: self.module[node].span,
            kind: Spanned::new(range_type, self.module.operand_span(node, 0)),
            count: self.number(element, 1)?,
            register: self.number(element, 2)?,
            space: self.number(element, 3)?,
            offset: self.number(element, 4)?,
            flags: typed(self.flags(element, 5, RootVersion::V1_1, implied.0)?, DescriptorRangeFlags),
        })
    }

    fn sampler(&mut self, node: NodeId, kind: &str) -> Option<StaticSampler> {
        // LLVM 21 writes no flags; later releases write them at every version.
        let has_flags = self.module.operand(node, SAMPLER_OPERANDS.len()) != Metadata::Null;
        let element = self.with_operands(node, kind, &SAMPLER_OPERANDS[..13 + usize::from(has_flags)])?;
        let flags = if has_flags { self.flags(element, 14, RootVersion::V1_2, 0)? } else { Spanned::default() };
        Some(StaticSampler {
            span: self.module[node].span,
            filter: typed(self.number(element, 1)?, Filter),
            address_u: typed(self.number(element, 2)?, AddressMode),
            address_v: typed(self.number(element, 3)?, AddressMode),
            address_w: typed(self.number(element, 4)?, AddressMode),
            mip_lod_bias: self.float(element, 5)?,
            max_anisotropy: self.number(element, 6)?,
            comparison: typed(self.number(element, 7)?, ComparisonFunc),
            border_color: typed(self.number(element, 8)?, BorderColor),
            min_lod: self.float(element, 9)?,
            max_lod: self.float(element, 10)?,
            register: self.number(element, 11)?,
            space: self.number(element, 12)?,
            visibility: typed(self.number(element, 13)?, ShaderVisibility),
            flags: typed(flags, StaticSamplerFlags),
        })
    }
}
