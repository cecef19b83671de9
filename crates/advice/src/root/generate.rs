//! Proposes a root signature for the bindings of one or more shaders.

use dxlens_base::Diagnostics;
use dxlens_reflect::{
    Assignment, Count, Interface, Resource, RootSignature,
    root::{self, APPEND, DescriptorRange, MAX_COST, Parameter, Payload, RootDescriptor, UNBOUNDED},
};
use dxlens_spec::{
    DescriptorRangeType, FeatureFlags, ResourceClass, RootFlags, RootParameterType, SemanticKind, ShaderKind,
    ShaderVisibility,
};

dxlens_base::rules! {
    UNKNOWN_REGISTER = "RootSignature.UnknownRegister",
    "A root signature is proposed for a resource whose registers are not known for sure.",
    "The resource is left out if it has no register, and may end up elsewhere if its register hangs on optimisation.",
    "Add register(...) to the resource, or propose the root signature from the compiled shader.";
}

/// Past this many, constant buffers go in tables, which keeps the root arguments small.
const MAX_ROOT_CBVS: u64 = 8;
/// Past this many, unbounded ranges share a table and its start, which is how bindless renderers lay them out.
const MAX_UNBOUNDED_TABLES: usize = 16;
const REGISTER_LIMIT: u64 = 1 << 32;

/// A run of registers that some stages need.
#[derive(Clone, Copy)]
struct Need<'a> {
    visibility: ShaderVisibility,
    class: ResourceClass,
    space: u32,
    first: u32,
    end: u64,
    name: &'a str,
}

impl Need<'_> {
    fn is_unbounded(&self) -> bool {
        self.end >= u32::MAX.into()
    }

    fn reaches(&self, next: &Need, slack: u64) -> bool {
        (self.class, self.space) == (next.class, next.space) && u64::from(next.first) < self.end + slack
    }
}

/// Single cbuffers become root CBVs; the rest goes in a table for each stage, with samplers and unbounded arrays apart.
pub fn generate_root_signature(shaders: &[&Interface], diagnostics: &mut Diagnostics) -> RootSignature {
    let mut needs = Vec::new();
    let mut signature = RootSignature::default();
    for interface in shaders {
        let visibility = ShaderVisibility::of(interface.stage().unwrap_or(ShaderKind::Library));
        let needed = interface.resources.iter().filter(|resource| resource.is_needed());
        needs.extend(needed.filter_map(|resource| need(resource, visibility, diagnostics)));
        signature.flags.value |= flags(interface);
    }
    let needs = disjoint(needs);
    let is_single_cbuffer = |need: &Need| need.class == ResourceClass::CBuffer && need.end == u64::from(need.first) + 1;
    let mut spare = ((MAX_COST - tables(needs.clone()).len().min(64) as u64) / 2).min(MAX_ROOT_CBVS);
    let (direct, in_tables): (Vec<Need>, _) = needs.into_iter().partition(|need| {
        let is_direct = spare > 0 && is_single_cbuffer(need);
        spare -= u64::from(is_direct);
        is_direct
    });
    signature.parameters = direct.iter().map(root_cbv).chain(tables(in_tables)).collect();
    root::check(&signature, diagnostics);
    signature
}

fn need<'a>(resource: &'a Resource, visibility: ShaderVisibility, diagnostics: &mut Diagnostics) -> Option<Need<'a>> {
    let (binding, name) = (resource.binding, resource.name.as_str());
    let Some(first) = binding.register else {
        diagnostics.warning(&UNKNOWN_REGISTER, resource.span, format!("{name} has no register, so it is left out"));
        return None;
    };
    if resource.assignment == Assignment::Uncertain || binding.count == Count::Unknown {
        diagnostics.warning(&UNKNOWN_REGISTER, resource.span, format!("the registers of {name} are not certain"));
    }
    let end = match binding.count {
        Count::Unbounded => REGISTER_LIMIT,
        count => u64::from(first) + u64::from(count.bounded().unwrap_or(1).max(1)),
    };
    Some(Need { visibility, class: binding.class, space: binding.space.unwrap_or(0), first, end, name })
}

fn flags(interface: &Interface) -> RootFlags {
    let vertex_shaders = interface.entries.iter().filter(|entry| entry.stage == ShaderKind::Vertex);
    let mut inputs = vertex_shaders.flat_map(|entry| &entry.signatures.input);
    let features = interface.features.unwrap_or_default();
    let resource_heap = interface.uses_resource_heap || features.contains(FeatureFlags::ResourceDescriptorHeapIndexing);
    let sampler_heap = interface.uses_sampler_heap || features.contains(FeatureFlags::SamplerDescriptorHeapIndexing);
    let reasons = [
        (inputs.any(|input| input.kind == SemanticKind::Arbitrary), RootFlags::AllowInputAssemblerInputLayout),
        (resource_heap, RootFlags::CBVSRVUAVHeapDirectlyIndexed),
        (sampler_heap, RootFlags::SamplerHeapDirectlyIndexed),
    ];
    reasons.into_iter().filter(|reason| reason.0).fold(RootFlags::default(), |flags, reason| flags | reason.1)
}

/// The order of tables and of the ranges in them.
fn sort(needs: &mut [Need], by_table: bool) {
    needs.sort_by_key(|need| (by_table.then(|| table_of(need)), need.class, need.space, need.first));
}

fn table_of(need: &Need) -> (bool, bool, ShaderVisibility) {
    (need.is_unbounded(), need.class == ResourceClass::Sampler, need.visibility)
}

/// Needs that no stage sees twice. Stages share a register if they give it one name, and otherwise get one each.
fn disjoint(mut needs: Vec<Need>) -> Vec<Need> {
    sort(&mut needs, false);
    let mut rest = &mut needs[..];
    while let Some(mut whole) = rest.first().copied() {
        let overlapping = rest.iter().take_while(|need| {
            let overlaps = whole.reaches(need, 0);
            whole.end = if overlaps { whole.end.max(need.end) } else { whole.end };
            overlaps
        });
        let count = overlapping.count();
        let (cluster, after) = rest.split_at_mut(count);
        let is_one_resource = !whole.name.is_empty() && cluster.iter().all(|need| need.name == whole.name);
        let is_shared = is_one_resource && cluster.iter().any(|need| need.visibility != whole.visibility);
        if is_shared || cluster.iter().any(|need| need.visibility == ShaderVisibility::All) {
            cluster.iter_mut().for_each(|need| need.visibility = ShaderVisibility::All);
        }
        rest = after;
    }
    needs.sort_by_key(|need| need.visibility);
    join(&mut needs, 0);
    needs
}

/// Joins neighbours of one visibility that overlap or, with a `slack` of 1, touch.
fn join(needs: &mut Vec<Need>, slack: u64) {
    needs.dedup_by(|next, kept| {
        let stays_bounded = slack == 0 || kept.is_unbounded() == next.is_unbounded();
        let joins = kept.visibility == next.visibility && stays_bounded && kept.reaches(next, slack);
        kept.end = if joins { kept.end.max(next.end) } else { kept.end };
        joins
    });
}

fn parameter(kind: RootParameterType, need: &Need, payload: Payload) -> Parameter {
    Parameter { kind: kind.into(), visibility: need.visibility.into(), payload, ..Parameter::default() }
}

fn root_cbv(need: &Need) -> Parameter {
    let descriptor = RootDescriptor { register: need.first.into(), space: need.space.into(), ..Default::default() };
    parameter(RootParameterType::CBV, need, Payload::Descriptor(descriptor))
}

fn tables(mut needs: Vec<Need>) -> Vec<Parameter> {
    sort(&mut needs, true);
    join(&mut needs, 1);
    let aliases = needs.iter().filter(|need| need.is_unbounded()).count() > MAX_UNBOUNDED_TABLES;
    let mut tables: Vec<Parameter> = Vec::new();
    let mut descriptors = 0;
    for (index, need) in needs.iter().enumerate() {
        let count = if need.is_unbounded() { UNBOUNDED } else { (need.end - u64::from(need.first)) as u32 };
        let is_alias = aliases && need.is_unbounded();
        let range = DescriptorRange {
            kind: DescriptorRangeType::of(need.class).into(),
            count: count.into(),
            register: need.first.into(),
            space: need.space.into(),
            offset: if is_alias { 0 } else { APPEND }.into(),
            ..DescriptorRange::default()
        };
        descriptors += u64::from(count);
        let continues = index > 0 && table_of(&needs[index - 1]) == table_of(need);
        match tables.last_mut().map(|table| &mut table.payload) {
            Some(Payload::Table(ranges)) if continues && (is_alias || descriptors <= REGISTER_LIMIT) => {
                ranges.push(range)
            }
            _ => {
                descriptors = count.into();
                tables.push(parameter(RootParameterType::DescriptorTable, need, Payload::Table(vec![range])));
            }
        }
    }
    tables
}
