//! A module made ready to run.

use crate::Outcome;
use crate::number::{self, Kind};
use crate::thread::{SHARED, Scalars, Thread};
use dxlens_base::IdMap;
use dxlens_dxil::metadata::Resource;
use dxlens_dxil::{DxilMetadata, OpCall};
use dxlens_ir::{Body, Cfg, ConstKind, DataLayout, Dominators, GlobalId, InstId, Module, Op, TypeId, Value};
use dxlens_spec::ShaderKind;
use dxlens_spec::opcode::Op as Dx;
use smallvec::SmallVec;

/// The lanes of a wave, unless the shader asks for a number.
const WAVE_SIZE: u32 = 32;
const MAX_THREADS: u64 = 1024;
const MAX_MEMORY_BYTES: u64 = 1 << 20;

pub struct Shader<'m> {
    pub module: &'m Module,
    pub body: &'m Body,
    pub post_dominators: Dominators,
    pub threads: [u32; 3],
    pub wave_size: usize,
    pub resources: Vec<Resource>,
    /// What the memory of each thread, and of each group, starts as.
    pub private: Vec<u8>,
    pub shared: Vec<u8>,
    pub locals: IdMap<InstId, u64>,
    globals: IdMap<GlobalId, u64>,
    layout: DataLayout,
}

impl<'m> Shader<'m> {
    pub fn new(module: &'m Module) -> Outcome<Shader<'m>> {
        let metadata = DxilMetadata::read(module);
        let entry = metadata.entry().filter(|_| metadata.model.kind == ShaderKind::Compute);
        let (entry, function) =
            entry.and_then(|entry| Some((entry, &module[entry.function?]))).ok_or("this is not a compute shader")?;
        let thread_count = entry.threads.iter().fold(1u64, |count, &axis| count.saturating_mul(axis.into()));
        if function.is_declaration() || thread_count > MAX_THREADS {
            return Err(format!("the entry point must have a body and at most {MAX_THREADS} threads"));
        }
        let body = &function.body;
        let mut shader = Shader {
            module,
            body,
            post_dominators: Dominators::post(body, &Cfg::new(body)),
            threads: entry.threads,
            wave_size: if entry.wave_size.min == 0 { WAVE_SIZE } else { entry.wave_size.min.min(128) } as usize,
            resources: metadata.resources.iter().cloned().collect(),
            private: Vec::new(),
            shared: Vec::new(),
            locals: IdMap::default(),
            globals: IdMap::default(),
            layout: DataLayout::new(&module.data_layout),
        };
        for (id, global) in
            module.globals().filter(|(_, global)| global.initializer.is_some() || global.symbol.space == 3)
        {
            shader.globals[id] = shader.allocate(global.symbol.value_type, global.symbol.space == 3)?;
            if let Some(initializer) = global.initializer.filter(|_| global.symbol.space != 3) {
                shader.initialise(shader.globals[id], initializer);
            }
        }
        for inst in body.insts() {
            if let Op::Alloca { allocated, .. } = body[inst].op {
                shader.locals[inst] = shader.allocate(allocated, false)?;
            }
        }
        Ok(shader)
    }

    fn allocate(&mut self, ty: TypeId, is_shared: bool) -> Outcome<u64> {
        let memory = if is_shared { &mut self.shared } else { &mut self.private };
        let start = memory.len() as u64;
        let size = self.layout.size(self.module, ty).filter(|&size| size <= MAX_MEMORY_BYTES - start);
        memory.resize((start + size.ok_or("the variables take more than 1 MiB")?) as usize, 0);
        Ok(if is_shared { start | SHARED } else { start })
    }

    fn initialise(&mut self, address: u64, value: Value) {
        let (module, ty) = (self.module, self.module.constant_type(value));
        match module.const_kind(value) {
            Some(&ConstKind::Int(bits) | &ConstKind::Float(bits)) => {
                number::write(&mut self.private, address, Kind::of(&module[ty]), bits)
            }
            Some(ConstKind::Aggregate(elements)) => {
                for (index, &element) in (0..).zip(elements) {
                    self.initialise(address + self.layout.offset(module, ty, index).unwrap_or(0), element);
                }
            }
            _ => {}
        }
    }

    pub fn operation(&self, inst: InstId) -> Option<Dx> {
        OpCall::at(self.module, self.body, inst).map(|call| call.op)
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(self.body, value)
    }

    pub fn kind(&self, ty: TypeId) -> Kind {
        Kind::of(&self.module[ty])
    }

    pub fn value(&self, thread: &Thread, value: Value) -> Scalars {
        match (value, self.module.const_kind(value)) {
            (Value::Inst(inst), _) => thread.registers[inst].clone(),
            (_, Some(ConstKind::Aggregate(fields))) => fields.iter().map(|&field| self.scalar(thread, field)).collect(),
            (_, Some(ConstKind::Null)) => smallvec::from_elem(0, self.module.fields(self.type_of(value)).len().max(1)),
            _ => SmallVec::from([self.scalar(thread, value)]),
        }
    }

    /// An undefined value is zero.
    pub fn scalar(&self, thread: &Thread, value: Value) -> u64 {
        match (value, self.module.const_kind(value)) {
            (Value::Inst(inst), _) => thread.registers[inst].first().copied().unwrap_or(0),
            (Value::Global(global), _) => self.globals[global],
            (Value::Index(index), _) => index.into(),
            (_, Some(&ConstKind::Int(bits) | &ConstKind::Float(bits))) => bits,
            (_, Some(ConstKind::Expr { op: Op::Gep { source }, operands, .. })) => {
                self.address(thread, *source, operands)
            }
            (_, Some(ConstKind::Expr { op: Op::Cast(_), operands, .. })) => self.scalar(thread, operands[0]),
            _ => 0,
        }
    }

    /// The result of a `getelementptr`.
    pub fn address(&self, thread: &Thread, mut ty: TypeId, operands: &[Value]) -> u64 {
        let base = self.scalar(thread, operands[0]);
        let mut offset = base as u32;
        for (position, &index) in operands[1..].iter().enumerate() {
            let index = self.kind(self.type_of(index)).signed(self.scalar(thread, index)) as u64;
            let field = self.module[ty]
                .as_struct()
                .filter(|_| position > 0)
                .and_then(|_| self.layout.offset(self.module, ty, index));
            if position > 0 {
                ty = self.module[ty].element(index).unwrap_or(ty);
            }
            let step = field.unwrap_or_else(|| index.wrapping_mul(self.layout.size(self.module, ty).unwrap_or(0)));
            offset = offset.wrapping_add(step as u32);
        }
        base & SHARED | u64::from(offset)
    }
}
