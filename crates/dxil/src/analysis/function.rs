//! What one function's own code and signatures need. Older validators missed some of it, and must go on missing it.

use dxlens_base::IdMap;
use dxlens_ir::{self as ir, BinaryOp, Body, CastOp, FunctionId, InstId, Module, TypeId, Value};
use dxlens_spec::opcode::Op;
use dxlens_spec::{ResourceClass, SemanticKind, ShaderKind, SignatureKind};

use super::{Needs, ShaderFlags as Flags, stage_mask};
use crate::metadata::{DxilMetadata, EntryPoint, Resource};
use crate::ops::{GROUP_SHARED_SPACE, Handles, OpCall, ResourceIndex, ResourceProperties, is_op_function};

/// What is the same for every function of a module.
pub struct Context<'a> {
    module: &'a Module,
    metadata: &'a DxilMetadata,
    index: ResourceIndex<'a>,
    /// The flags that a value of each type calls for.
    type_flags: Vec<Flags>,
    is_op: IdMap<FunctionId, bool>,
    has_multisampled_uav: bool,
}

impl<'a> Context<'a> {
    pub fn new(module: &'a Module, metadata: &'a DxilMetadata) -> Context<'a> {
        let type_flags = module.types().map(|(id, ty)| match id {
            TypeId::DOUBLE => Flags::Doubles,
            TypeId::HALF | TypeId::I16 => Flags::LowPrecisionPresent,
            TypeId::I64 => Flags::Int64Ops,
            _ if ty.address_space() == Some(GROUP_SHARED_SPACE) => Flags::RequiresGroup,
            _ => Flags::default(),
        });
        let mut is_op = IdMap::filled(module.functions().count(), false);
        module.functions().for_each(|(id, _)| is_op[id] = is_op_function(module, id));
        let uavs = metadata.resources.of(ResourceClass::UAV);
        Context {
            module,
            metadata,
            index: ResourceIndex::new(&metadata.resources),
            type_flags: type_flags.collect(),
            is_op,
            has_multisampled_uav: uavs.iter().any(|uav| uav.kind.is_multisampled()),
        }
    }
}

pub struct Scan<'a> {
    context: &'a Context<'a>,
    body: &'a Body,
    handles: Handles<'a>,
    needs: Needs,
    uses_uavs: bool,
    /// The UAVs that 64-bit atomics reach.
    pub atomic64_uavs: Vec<&'a Resource>,
}

impl<'a> Scan<'a> {
    pub fn new(context: &'a Context<'a>, body: &'a Body) -> Scan<'a> {
        let handles = Handles::new(context.module, body, &context.index);
        Scan { context, body, handles, needs: Needs::default(), uses_uavs: false, atomic64_uavs: Vec::new() }
    }

    pub fn run(&mut self, entry: Option<&EntryPoint>) -> Needs {
        for &block in &self.body.order {
            self.body[block].instructions.iter().for_each(|&id| self.instruction(id));
        }
        entry.into_iter().for_each(|entry| self.signatures(entry));
        self.apply_versions(entry);
        self.needs
    }

    fn validator_at_least(&self, minor: u32) -> bool {
        self.context.metadata.validator_at_least(minor)
    }

    fn instruction(&mut self, id: InstId) {
        let (Context { module, type_flags, is_op, .. }, body) = (self.context, self.body);
        let (instruction, operands) = (&body[id], body.operands(id));
        let mut used = type_flags[instruction.ty.index()];
        match instruction.op {
            ir::Op::Call(_) if !operands[0].as_function().is_some_and(|callee| is_op[callee]) => return,
            ir::Op::ExtractElement | ir::Op::InsertElement => {
                return self.needs.flags.add_if(Flags::RequiresGroup, used == Flags::RequiresGroup);
            }
            _ => operands.iter().for_each(|&operand| used |= type_flags[module.type_of(body, operand).index()]),
        }
        self.needs.flags |= used;
        match instruction.op {
            ir::Op::Binary(BinaryOp::FDiv)
            | ir::Op::Cast(CastOp::UiToFp | CastOp::SiToFp | CastOp::FpToUi | CastOp::FpToSi) => {
                self.needs.flags.add_if(Flags::DoubleExtensions, used.contains(Flags::Doubles));
            }
            ir::Op::CmpXchg { .. } | ir::Op::AtomicRmw { .. } => {
                self.needs.flags.add_if(Flags::AtomicInt64OnGroupShared, used.contains(Flags::Int64Ops));
            }
            ir::Op::Call(_) => {
                if let Some(call) = OpCall::at(module, body, id) {
                    self.call_flags(&call, used);
                    self.call_targets(&call);
                }
            }
            _ => {}
        }
    }

    fn call_flags(&mut self, call: &OpCall, used: Flags) {
        let module = self.context.module;
        let flags = match call.op {
            Op::CheckAccessFullyMapped => Flags::TiledResources,
            Op::Msad => Flags::Msad,
            Op::Fma if used.contains(Flags::Doubles) => Flags::DoubleExtensions,
            Op::InnerCoverage => Flags::InnerCoverage,
            Op::ViewID => Flags::ViewID,
            Op::AllocateRayQuery | Op::AllocateRayQuery2 | Op::GeometryIndex => Flags::RaytracingTier1_1,
            Op::AttributeAtVertex => Flags::Barycentrics,
            Op::TextureStoreSample => Flags::WriteableMSAATextures | Flags::AdvancedTextureOps,
            Op::SampleCmpLevel | Op::TextureGatherRaw => Flags::AdvancedTextureOps,
            Op::StartVertexLocation | Op::StartInstanceLocation => Flags::ExtendedCommandInfo,
            Op::GetGroupWaveIndex | Op::GetGroupWaveCount => Flags::RequiresGroup | Flags::WaveOps,
            Op::CreateHandleFromHeap if call.int(module, 2).is_some_and(|is_sampler| is_sampler != 0) => {
                Flags::SamplerDescriptorHeapIndexing
            }
            Op::CreateHandleFromHeap => Flags::ResourceDescriptorHeapIndexing,
            Op::CreateHandle | Op::CreateHandleForLib | Op::AnnotateHandle => self.handle(call),
            Op::TextureLoad | Op::BufferLoad => self.load(call),
            Op::AtomicBinOp | Op::AtomicCompareExchange if used.contains(Flags::Int64Ops) => self.atomic64(call),
            Op::Sample | Op::SampleBias | Op::SampleLevel | Op::SampleGrad => self.sample(call),
            Op::SampleCmp | Op::SampleCmpBias | Op::SampleCmpLevelZero | Op::SampleCmpGrad => self.sample(call),
            op if op.is_derivative() || op == Op::CalculateLOD => Flags::UsesDerivatives,
            op if op.is_wave() => Flags::WaveOps,
            op if op.is_feedback() => Flags::SamplerFeedback,
            op if op.is_barrier() && call.barrier_requires_group(module) => Flags::RequiresGroup,
            _ => return,
        };
        self.needs.flags |= flags;
    }

    /// The declared UAV that a call makes a handle for. DXC loses track of an element of a library's array.
    fn declared_uav(&mut self, call: &OpCall) -> Option<&'a Resource> {
        if call.op == Op::CreateHandleForLib {
            self.handles.loaded_from(call.argument(1)?)?.as_global()?;
        }
        self.handles.resource(Value::Inst(call.inst)).filter(|resource| resource.class == ResourceClass::UAV)
    }

    fn properties(&mut self, handle: Option<Value>) -> Option<ResourceProperties> {
        let call = self.handles.origin(handle?)?;
        match call.op {
            Op::AnnotateHandle => ResourceProperties::read(self.context.module, call.argument(2)?),
            Op::CreateHandle => self.handles.properties(handle?),
            Op::CreateHandleForLib => Some(ResourceProperties::of(self.context.module, self.declared_uav(&call)?)),
            _ => None,
        }
    }

    fn handle(&mut self, call: &OpCall) -> Flags {
        let mut flags = Flags::default();
        if let Some(uav) = self.properties(Some(Value::Inst(call.inst))).filter(|resource| resource.is_uav()) {
            self.uses_uavs = true;
            flags.add_if(Flags::WriteableMSAATextures, uav.kind().is_multisampled() && self.validator_at_least(8));
        }
        flags
    }

    fn load(&mut self, call: &OpCall) -> Flags {
        let mut flags = Flags::default();
        flags.add_if(Flags::AdvancedTextureOps, call.op == Op::TextureLoad && has_variable_offset(call, 6));
        if let Some(uav) = self.properties(call.argument(1)).filter(|resource| resource.is_uav()) {
            let is_wide = uav.kind().is_typed() && uav.component_count() > 1;
            flags.add_if(Flags::UAVLoadAdditionalFormats, is_wide || !self.validator_at_least(1));
        }
        flags
    }

    fn atomic64(&mut self, call: &OpCall) -> Flags {
        let mut flags = Flags::default();
        let is_typed = self.properties(call.argument(1)).is_some_and(|resource| resource.kind().is_typed());
        flags.add_if(Flags::AtomicInt64OnTypedResource, is_typed);
        match self.annotated_uav(call) {
            Some(uav) => self.atomic64_uavs.push(uav),
            None => flags |= Flags::AtomicInt64OnHeapResource,
        }
        flags
    }

    fn annotated_uav(&mut self, call: &OpCall) -> Option<&'a Resource> {
        let annotation = self.handles.origin(call.argument(1)?).filter(|call| call.op == Op::AnnotateHandle)?;
        let creation = self.handles.origin(annotation.argument(1)?)?;
        self.declared_uav(&creation)
            .filter(|_| matches!(creation.op, Op::CreateHandleFromBinding | Op::CreateHandleForLib))
    }

    fn sample(&mut self, call: &OpCall) -> Flags {
        let module = self.context.module;
        let mut flags = Flags::default();
        flags.add_if(Flags::AdvancedTextureOps, has_variable_offset(call, 7));
        flags.add_if(Flags::UsesDerivatives, call.op.is_gradient());
        if !matches!(call.op, Op::SampleLevel | Op::SampleCmpLevelZero) {
            let is_clamp = |&clamp: &Value| module.float(clamp).map_or(!module.is_undef(clamp), |lod| lod != 0.0);
            flags.add_if(
                Flags::TiledResources,
                call.arguments.last().is_some_and(is_clamp) && self.validator_at_least(8),
            );
            // In DXC the last such call decides, and its validator demands the same answer.
            self.needs.flags = self.needs.flags.without(Flags::SampleCmpGradientOrBias);
            flags.add_if(Flags::SampleCmpGradientOrBias, matches!(call.op, Op::SampleCmpGrad | Op::SampleCmpBias));
        }
        flags
    }

    /// Narrows the stages, and raises the shader model, to what a call allows.
    fn call_targets(&mut self, call: &OpCall) {
        use ShaderKind as Kind;
        let (module, op) = (self.context.module, call.op);
        let is_linked = self.context.metadata.is_library();
        let mut minor = if is_linked && op.is_translatable() { 0 } else { op.minimum_minor() };
        let mut stages = op.stages();
        if op.is_gradient() && op.minimum_minor() == 0 && !self.validator_at_least(8) {
            stages &= !stage_mask(&[Kind::Compute, Kind::Mesh, Kind::Amplification]);
        } else if !self.validator_at_least(5) {
            stages = if op.is_wave() { (1 << Kind::Mesh.0) - 1 } else { stages };
        } else if op.is_barrier() {
            if op == Op::BarrierByMemoryType && !call.has_legacy_barrier_mode(module) {
                minor = 8;
            }
            if call.barrier_requires_reorder(module) {
                minor = 9;
                stages &= stage_mask(&[Kind::Library, Kind::RayGeneration]);
            } else if call.barrier_requires_node(module) {
                stages &= stage_mask(&[Kind::Library, Kind::Node]);
            } else if call.barrier_requires_group(module) {
                stages &= stage_mask(&[Kind::Library, Kind::Compute, Kind::Mesh, Kind::Amplification, Kind::Node]);
            }
        } else if matches!(op, Op::AtomicBinOp | Op::AtomicCompareExchange) {
            minor = if self.body[call.inst].ty == TypeId::I64 { 6 } else { minor };
        } else if matches!(op, Op::AnnotateHandle | Op::CreateHandleFromBinding) && !self.validator_at_least(7) {
            minor = if self.validator_at_least(6) { 6 } else { minor };
        }
        self.needs.minor = self.needs.minor.max(minor);
        self.needs.stages &= stages;
    }

    fn signatures(&mut self, entry: &EntryPoint) {
        let is_tessellation = matches!(entry.stage, ShaderKind::Hull | ShaderKind::Domain);
        let reads_index = entry.stage == ShaderKind::Geometry || (is_tessellation && self.validator_at_least(4));
        let writes_index = entry.stage == ShaderKind::Vertex || is_tessellation;
        for (kind, index_counts) in [(SignatureKind::Input, reads_index), (SignatureKind::Output, writes_index)] {
            for element in entry.signature(kind) {
                self.needs.flags |= match element.kind() {
                    SemanticKind::ViewPortArrayIndex | SemanticKind::RenderTargetArrayIndex if index_counts => {
                        Flags::ViewportAndRTArrayIndex
                    }
                    SemanticKind::ShadingRate => Flags::ShadingRate,
                    SemanticKind::Barycentrics => Flags::Barycentrics,
                    SemanticKind::StencilRef => Flags::StencilRef,
                    _ => Flags::default(),
                };
            }
        }
    }

    fn apply_versions(&mut self, entry: Option<&EntryPoint>) {
        let metadata = self.context.metadata;
        let is_mesh_stage = |stage| matches!(stage, ShaderKind::Mesh | ShaderKind::Amplification);
        let is_recent = self.validator_at_least(8);
        let flags = &mut self.needs.flags;
        let in_mesh_stage = entry.is_some_and(|entry| is_mesh_stage(entry.stage));
        let counts = in_mesh_stage && (is_recent || is_mesh_stage(metadata.model.kind));
        flags.add_if(Flags::DerivativesInMeshAndAmpShaders, flags.contains(Flags::UsesDerivatives) && counts);
        flags.add_if(Flags::WriteableMSAATextures, !is_recent && self.context.has_multisampled_uav);
        let has_uavs = self.uses_uavs || (!is_recent && !metadata.resources.of(ResourceClass::UAV).is_empty());
        // DXC reads its options from the stated flags only if there are any.
        let is_asked = metadata.flags.contains(Flags::ResMayNotAlias) || metadata.flags.is_empty();
        let may_not_alias = is_asked && metadata.dxil_version.validator_at_least(1, 7);
        flags.add_if(Flags::ResMayNotAlias, has_uavs && may_not_alias);
        for option in [Flags::UseNativeLowPrecision, Flags::DisableOptimizations, Flags::AllResourcesBound] {
            flags.add_if(option, metadata.flags.contains(option));
        }
        let local = Flags::UsesDerivatives | Flags::RequiresGroup;
        for (since, flag) in [(6, Flags::Barycentrics), (8, local), (9, Flags::SamplerFeedback)] {
            if !metadata.validator_at_least(since) {
                *flags = flags.without(flag);
            }
        }
    }
}

/// Whether one of the three offsets from argument `first` on is not a constant.
fn has_variable_offset(call: &OpCall, first: usize) -> bool {
    (first..first + 3).any(|index| call.argument(index).is_none_or(|offset| !offset.is_constant()))
}
