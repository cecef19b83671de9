//! What every check of one module shares.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use dxlens_base::IdMap;
use dxlens_dxil::{DxilMetadata, Shader, ShaderFlags};
use dxlens_ir::{DataLayout, FunctionId, Module, TypeId};
use dxlens_spec::{ShaderKind, ShaderModel, Version};

use crate::analysis::{Users, Uses};
use crate::code::types::Types;
use crate::entry::Entry;
use crate::findings::Findings;

/// Which side of assembling a module is on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// It may still hold what assembling moves to other parts: debug information, a root signature, subobjects.
    Listing,
    /// It is a container's `DXIL` part.
    Assembled,
}

pub(crate) struct Context<'a> {
    pub module: &'a Module,
    pub metadata: &'a DxilMetadata,
    pub findings: &'a Findings<'a>,
    pub form: Form,
    pub model: ShaderModel,
    pub dxil_version: Version,
    pub is_library: bool,
    pub native_16bit: bool,
    /// Whether the module states that it uses minimum precision.
    pub minimum_precision: bool,
    pub strips_debug_info: bool,
    pub types: Types,
    pub uses: Uses,
    pub entries: Vec<Entry<'a>>,
    /// For a patch constant function, the hull shaders that name it.
    pub hull_shaders: IdMap<FunctionId, Vec<FunctionId>>,
    pub reached_from_entry: IdMap<FunctionId, bool>,
    layout: OnceCell<DataLayout>,
    entry_index: IdMap<FunctionId, Option<usize>>,
    last_users: RefCell<Option<(FunctionId, Rc<Users>)>>,
}

impl<'a> Context<'a> {
    pub fn new(shader: &'a Shader, form: Form, findings: &'a Findings<'a>) -> Context<'a> {
        let (module, metadata) = (&shader.module, &shader.metadata);
        let by_function = metadata.entries_by_function();
        let (mut entries, mut entry_index) = (Vec::new(), IdMap::default());
        let mut hull_shaders = IdMap::<FunctionId, Vec<FunctionId>>::default();
        for (function, point) in module.functions().filter_map(|(id, _)| Some((id, by_function[id]?))) {
            let entry = Entry::new(function, point);
            entry.patch_constant_function().into_iter().for_each(|patch| hull_shaders[patch].push(function));
            entry_index[function] = Some(entries.len());
            entries.push(entry);
        }
        let native_16bit = metadata.native_16bit();
        Context {
            module,
            metadata,
            findings,
            form,
            model: metadata.model,
            dxil_version: metadata.dxil_version,
            is_library: metadata.model.kind == ShaderKind::Library,
            native_16bit,
            minimum_precision: !native_16bit && metadata.flags.contains(ShaderFlags::LowPrecisionPresent),
            strips_debug_info: form == Form::Listing && shader.has_debug_info(),
            layout: OnceCell::new(),
            types: Types::new(module, native_16bit),
            uses: Uses::new(module),
            entries,
            hull_shaders,
            reached_from_entry: IdMap::default(),
            entry_index,
            last_users: RefCell::default(),
        }
    }

    pub fn findings(&self) -> &Findings<'a> {
        self.findings
    }

    /// Whether the stated DXIL version is 1.`minor` or later. As in DXC, 0.0 is later than all.
    pub fn dxil_at_least(&self, minor: u32) -> bool {
        self.dxil_version.validator_at_least(1, minor)
    }

    #[inline]
    pub fn entry_of(&self, function: FunctionId) -> Option<&Entry<'a>> {
        self.entry_index[function].map(|index| &self.entries[index])
    }

    /// Built when a check asks, and kept while it asks about the same function.
    pub fn users(&self, function: FunctionId) -> Rc<Users> {
        let mut last = self.last_users.borrow_mut();
        last.take_if(|last| last.0 != function);
        last.get_or_insert_with(|| (function, Rc::new(Users::new(&self.module[function].body)))).1.clone()
    }

    pub fn layout(&self) -> &DataLayout {
        self.layout.get_or_init(|| DataLayout::new(&self.module.data_layout))
    }

    /// The bytes that a variable of this type takes; 0 if it has no size.
    pub fn size_of(&self, ty: TypeId) -> u64 {
        self.layout().size(self.module, ty).unwrap_or(0)
    }

    pub fn type_name(&self, ty: TypeId) -> String {
        dxlens_ir::type_name(self.module, ty)
    }

    /// A function's name as its author wrote it.
    pub fn function_name(&self, function: FunctionId) -> &'a str {
        unmangled(self.module.function_name(function))
    }
}

/// `shade` for `\01?shade@@YAXXZ`.
pub(crate) fn unmangled(name: &str) -> &str {
    name.strip_prefix("\x01?").and_then(|rest| rest.split('@').next()).unwrap_or(name)
}
