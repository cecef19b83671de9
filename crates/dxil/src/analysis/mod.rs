//! The flags, stages and shader model that a module's code needs, as the module's validator version works them out.

mod flags;
mod function;

pub use flags::ShaderFlags;

use dxlens_base::IdMap;
use dxlens_ir::{FunctionId, Module};
use dxlens_spec::{ResourceClass, ResourceKind, ShaderKind};

use crate::metadata::{DxilMetadata, EntryPoint, Resource};
use function::{Context, Scan};

/// What a function needs of the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Needs {
    pub flags: ShaderFlags,
    /// The `x` of the oldest shader model 6.x that can run it.
    pub minor: u32,
    /// The stages that can run it: bit `n` stands for [`ShaderKind`] `n`.
    pub stages: u32,
}

impl Default for Needs {
    fn default() -> Needs {
        Needs { flags: ShaderFlags::default(), minor: 0, stages: stages_up_to(ShaderKind::Node) }
    }
}

impl Needs {
    pub fn allows(self, stage: ShaderKind) -> bool {
        self.stages & stage_mask(&[stage]) != 0
    }

    fn merged(self, other: Needs) -> Needs {
        Needs {
            flags: self.flags | other.flags,
            minor: self.minor.max(other.minor),
            stages: self.stages & other.stages,
        }
    }
}

fn stage_mask(stages: &[ShaderKind]) -> u32 {
    stages.iter().fold(0, |mask, stage| mask | 1u32.checked_shl(stage.0).unwrap_or(0))
}

const fn stages_up_to(last: ShaderKind) -> u32 {
    (2 << last.0) - 1
}

/// The first flags of this list that are set decide the shader model.
const MODELS: [(u32, &[ShaderFlags]); 5] = [
    (8, &[ShaderFlags::SampleCmpGradientOrBias, ShaderFlags::ExtendedCommandInfo]),
    (7, &[ShaderFlags::AdvancedTextureOps, ShaderFlags::WriteableMSAATextures]),
    (
        6,
        &[
            ShaderFlags::AtomicInt64OnTypedResource,
            ShaderFlags::AtomicInt64OnGroupShared,
            ShaderFlags::AtomicInt64OnHeapResource,
            ShaderFlags::ResourceDescriptorHeapIndexing,
            ShaderFlags::SamplerDescriptorHeapIndexing,
        ],
    ),
    (5, &[ShaderFlags::RaytracingTier1_1, ShaderFlags::SamplerFeedback]),
    (4, &[ShaderFlags::ShadingRate]),
];

/// Worked out once for a module, and shared by the validator and the assembler.
#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// What each definition's own code needs.
    pub own: IdMap<FunctionId, Needs>,
    /// The same with its entry point's stage and, from validator 1.8 on, its callees: what RDAT states.
    pub total: IdMap<FunctionId, Needs>,
    /// The flags that the module should state: compare [`ShaderFlags::checked`].
    pub flags: ShaderFlags,
    /// The IDs of the UAVs that 64-bit atomics reach, in order.
    atomic64_uavs: Vec<u32>,
}

impl Analysis {
    /// `ResMayNotAlias` is an option too: it is derived only if the metadata states it, or no flag at all.
    pub fn new(module: &Module, metadata: &DxilMetadata) -> Analysis {
        let (context, entries) = (Context::new(module, metadata), metadata.entries_by_function());
        let definitions = || module.functions().filter(|(_, function)| !function.is_declaration());
        let mut analysis = Analysis::default();
        for (id, function) in definitions() {
            let mut scan = Scan::new(&context, &function.body);
            analysis.own[id] = scan.run(entries[id]);
            analysis.atomic64_uavs.extend(scan.atomic64_uavs.iter().map(|uav| uav.id));
        }
        analysis.atomic64_uavs.sort_unstable();
        analysis.total = analysis.own.clone();
        if metadata.validator_at_least(8) && definitions().nth(1).is_some() {
            merge_callees(module, &mut analysis.total);
        }
        for (id, _) in definitions() {
            settle(&mut analysis.total[id], entries[id], metadata);
            analysis.flags |= analysis.total[id].flags;
        }
        analysis.flags = module_flags(analysis.flags, metadata);
        analysis
    }

    /// Whether the code applies a 64-bit atomic to a resource, or its record says so.
    pub fn has_atomic64_use(&self, resource: &Resource) -> bool {
        let is_reached = resource.class == ResourceClass::UAV && self.atomic64_uavs.binary_search(&resource.id).is_ok();
        is_reached || resource.has_atomic64_use
    }
}

/// The functions that call each definition directly, each once.
fn callers(module: &Module) -> IdMap<FunctionId, Vec<FunctionId>> {
    let mut callers: IdMap<FunctionId, Vec<FunctionId>> = IdMap::default();
    for (caller, function) in module.functions() {
        for callee in function.body.insts().filter_map(|id| function.body.callee(id)) {
            if !module[callee].is_declaration() && callers[callee].last() != Some(&caller) {
                callers[callee].push(caller);
            }
        }
    }
    callers
}

/// Needs only grow and have few bits, so each function is visited a bounded number of times.
fn merge_callees(module: &Module, needs: &mut IdMap<FunctionId, Needs>) {
    let callers = callers(module);
    let mut changed = module.function_ids();
    while let Some(callee) = changed.pop() {
        for &caller in &callers[callee] {
            let merged = needs[caller].merged(needs[callee]);
            if std::mem::replace(&mut needs[caller], merged) != merged {
                changed.push(caller);
            }
        }
    }
}

/// Adds what follows from a function's flags and from being an entry point.
fn settle(needs: &mut Needs, entry: Option<&EntryPoint>, metadata: &DxilMetadata) {
    needs.stages &= match entry.map_or(ShaderKind::Library, |entry| entry.stage) {
        ShaderKind::Library if metadata.validator_at_least(8) => stages_up_to(ShaderKind::Node),
        ShaderKind::Library if metadata.validator_at_least(5) => stages_up_to(ShaderKind::Amplification),
        ShaderKind::Library => stages_up_to(ShaderKind::Callable),
        stage => stage_mask(&[stage]),
    };
    let flags = needs.flags;
    let mut minor = match flags.contains(ShaderFlags::LowPrecisionPresent | ShaderFlags::UseNativeLowPrecision) {
        true => 2,
        false => flags.intersects(ShaderFlags::ViewID | ShaderFlags::Barycentrics).into(),
    };
    if metadata.validator_at_least(8) {
        minor = MODELS.iter().find(|(_, any)| any.iter().any(|&flag| flags.contains(flag))).map_or(minor, |row| row.0);
        minor = minor.max(entry.map_or(0, |entry| settle_entry(&mut needs.flags, entry)));
    }
    needs.minor = needs.minor.max(minor);
}

/// Returns the minor shader model that the entry point needs.
fn settle_entry(flags: &mut ShaderFlags, entry: &EntryPoint) -> u32 {
    let is_mesh_stage = matches!(entry.stage, ShaderKind::Mesh | ShaderKind::Amplification);
    let has_derivatives = flags.contains(ShaderFlags::UsesDerivatives);
    flags.add_if(ShaderFlags::DerivativesInMeshAndAmpShaders, has_derivatives && is_mesh_stage);
    let has_wave_size = entry.wave_size.min != 0;
    let reasons = [
        (8, entry.is_node() || (has_wave_size && entry.wave_size.max != 0)),
        (6, has_wave_size || (has_derivatives && (is_mesh_stage || entry.stage == ShaderKind::Compute))),
        (5, is_mesh_stage),
        (3, entry.stage.is_ray_tracing()),
    ];
    reasons.iter().find(|reason| reason.1).map_or(0, |reason| reason.0)
}

fn module_flags(mut flags: ShaderFlags, metadata: &DxilMetadata) -> ShaderFlags {
    use ShaderKind as Kind;
    let stage = metadata.model.kind;
    let in_mesh_stage = matches!(stage, Kind::Mesh | Kind::Amplification);
    flags.add_if(
        ShaderFlags::DerivativesInMeshAndAmpShaders,
        in_mesh_stage && flags.contains(ShaderFlags::UsesDerivatives),
    );
    let uavs = metadata.resources.of(ResourceClass::UAV);
    let slots: u64 = uavs.iter().map(|uav| u64::from(uav.range_size)).sum();
    flags.add_if(ShaderFlags::Max64UAVs, if metadata.validator_at_least(6) { slots > 8 } else { uavs.len() > 8 });
    let is_other_stage = match metadata.validator_at_least(8) {
        true => matches!(stage, Kind::Vertex | Kind::Hull | Kind::Domain | Kind::Geometry),
        false => !matches!(stage, Kind::Compute | Kind::Pixel),
    };
    flags.add_if(ShaderFlags::UAVsAtEveryStage, slots > 0 && is_other_stage);
    flags.add_if(ShaderFlags::ROVs, uavs.iter().any(|uav| uav.rasterizer_ordered));
    let is_buffer = |kind| matches!(kind, ResourceKind::RawBuffer | ResourceKind::StructuredBuffer);
    flags.add_if(
        ShaderFlags::RawAndStructuredBuffers,
        metadata.resources.iter().any(|resource| is_buffer(resource.kind)),
    );
    flags.without(ShaderFlags::UsesDerivatives | ShaderFlags::RequiresGroup)
}
