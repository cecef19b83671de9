//! The buffers that have layouts, in the form that the layout engine takes.

use dxlens_base::Span;
use dxlens_reflect::{
    BitField, Buffer, BufferKind, IgnoredRegister, Interface, Matrix, Member, PackOffset, Type, layout,
};
use dxlens_spec::ResourceKind;

use super::{
    BlockId, BlockMember, Field, GLOBALS, INVALID_TYPE, Length, MISPLACED, Numeric, Program, RecordId, Storage, Ty,
    TypeId, VariableId,
};
use crate::builtin::{Object, Shape};
use crate::syntax::{Annotation, Register};
use crate::token::Extent;

/// What a buffer is declared by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Block(BlockId),
    Variable(VariableId),
}

/// The name of a member that stands for text that is missing or cannot be read.
const GAP: &str = "?";

impl<'a> Program<'a> {
    /// The interface's buffers, laid out, in the order of the source with `$Globals` first; and what declares each.
    pub fn buffers(&mut self) -> (Interface, Vec<Source>) {
        let mut interface = Interface {
            model: self.options.model(),
            validator_version: self.options.validator_version,
            native_16bit: self.options.native_16bit,
            ..Interface::default()
        };
        let mut sources = Vec::new();
        for source in self.sources() {
            let buffer = match source {
                Source::Block(id) => self.block_buffer(id, &mut interface.ignored_registers),
                Source::Variable(id) if self.variables[id].storage != Storage::Resource => None,
                Source::Variable(id) => {
                    let variable = &self.variables[id];
                    self.element_buffer(
                        self.text(variable.declarator.name.symbol),
                        self.span_of(variable.declarator.name),
                        variable.ty,
                    )
                }
            };
            sources.extend(buffer.as_ref().map(|_| source));
            interface.buffers.extend(buffer);
        }
        layout::lay_out(&mut interface.buffers, self.diagnostics);
        (interface, sources)
    }

    /// Every block, and every variable that is or holds a resource, in the order of the source.
    pub fn sources(&self) -> Vec<Source> {
        let mut blocks = self.blocks.iter().peekable();
        let mut sources = Vec::new();
        for (id, variable) in self.variables.iter() {
            let position = variable.declarator.name.token;
            while let Some((id, _)) =
                blocks.next_if(|(_, block)| block.declarator.is_none_or(|it| it.name.token < position))
            {
                sources.push(Source::Block(id));
            }
            let is_resource = self.resource_count(variable.ty) > 0
                && matches!(variable.storage, Storage::Resource | Storage::Uniform(_));
            sources.extend(is_resource.then_some(Source::Variable(id)));
        }
        sources.extend(blocks.map(|(id, _)| Source::Block(id)));
        sources
    }

    /// The buffer of a `ConstantBuffer<T>`, `TextureBuffer<T>` or structured buffer, not yet laid out.
    pub fn element_buffer(&mut self, name: &str, span: Span, ty: TypeId) -> Option<Buffer> {
        let object = self.types.object(ty)?;
        let kind = match object.object {
            Object::Resource(_, ResourceKind::CBuffer) => BufferKind::Constant,
            Object::Resource(_, ResourceKind::TBuffer) => BufferKind::Texture,
            Object::Resource(_, ResourceKind::StructuredBuffer) => BufferKind::Structured,
            _ => return None,
        };
        let buffer = Buffer::of_type(name, span, kind, self.reflected(object.element?));
        Some(Buffer { native_16bit: self.options.native_16bit, ..buffer })
    }

    pub fn block_name(&self, id: BlockId) -> (&'a str, Span) {
        let block = &self.blocks[id];
        let first_variable = block.members.iter().find_map(|member| match *member {
            BlockMember::Variable(id) => Some(self.variables[id].declarator),
            BlockMember::Gap(_) => None,
        });
        let span = block.declarator.or(first_variable).map_or(Span::NONE, |declarator| self.span_of(declarator.name));
        (block.declarator.map_or("$Globals", |declarator| self.text(declarator.name.symbol)), span)
    }

    /// A member's name has the namespaces within its cbuffer, and not those around it.
    pub fn variable_name(&self, id: VariableId) -> String {
        let variable = &self.variables[id];
        let outermost = if let Storage::Uniform(block) = variable.storage { self.blocks[block].scope } else { None };
        self.name_within(variable.scope, variable.declarator.name.symbol, outermost)
    }

    /// Whether a block is to be shown: `$Globals` exists only if it has a variable.
    pub fn has_buffer(&self, id: BlockId) -> bool {
        id != GLOBALS || self.blocks[id].members.iter().any(|member| matches!(member, BlockMember::Variable(_)))
    }

    fn block_buffer(&mut self, id: BlockId, ignored: &mut Vec<IgnoredRegister>) -> Option<Buffer> {
        self.has_buffer(id).then_some(())?;
        let members = self.blocks[id].members.clone().into_iter().map(|member| match member {
            BlockMember::Variable(variable) => self.variable_member(variable, id, ignored),
            BlockMember::Gap(at) => Member::new(GAP, self.tokens.span(at), Type::Unknown(GAP.into())),
        });
        let members = members.collect();
        let (name, span) = self.block_name(id);
        let kind = if self.blocks[id].is_texture { BufferKind::Texture } else { BufferKind::Constant };
        Some(Buffer {
            name: name.to_owned(),
            span,
            kind,
            members,
            native_16bit: self.options.native_16bit,
            ..Buffer::default()
        })
    }

    fn variable_member(&mut self, id: VariableId, block: BlockId, ignored: &mut Vec<IgnoredRegister>) -> Member {
        let variable = &self.variables[id];
        let (declarator, ty, declaration) =
            (variable.declarator, variable.ty, self.tokens.editable_span(variable.decl.at));
        let name = self.variable_name(id);
        let initializer = declarator.initializer.map(|value| self.tokens.span(self.tree.exprs[value].at));
        let mut member =
            Member { declaration, initializer, ..Member::new(name, self.span_of(declarator.name), self.reflected(ty)) };
        if self
            .types
            .as_numeric(self.types.innermost(ty))
            .is_some_and(|numeric| matches!(numeric.shape, Shape::Vector(5..)))
        {
            self.error(&INVALID_TYPE, declarator.name.at(), "a cbuffer cannot hold a vector longer than 4".to_owned());
        }
        for annotation in &declarator.annotations {
            match *annotation {
                Annotation::PackOffset { bytes, at } => member.pack_offset = self.pack_offset(ty, block, bytes, at),
                Annotation::Register(register) if self.applies(&register) => {
                    self.place_by_register(&mut member, ty, block, register, ignored)
                }
                _ => {}
            }
        }
        member
    }

    /// Whether a register that names a stage or profile is meant for this one.
    pub fn applies(&self, register: &Register) -> bool {
        let (Some(profile), Some(model)) = (register.profile, self.options.model()) else { return true };
        let profile = self.text(profile);
        model.kind.prefix() == Some(profile) || model.to_string() == profile
    }

    fn pack_offset(&mut self, ty: TypeId, block: BlockId, bytes: u64, at: Extent) -> Option<PackOffset> {
        let column = (bytes % 16 / 4) as u32;
        let fits = match self.types[ty] {
            Ty::Numeric(numeric) => {
                !matches!(numeric.shape, Shape::Matrix(..))
                    && column + numeric.shape.components() * (numeric.primitive.scalar().size() as u32).div_ceil(4) <= 4
            }
            Ty::Array(..) | Ty::Record(_) => false,
            _ => true,
        };
        if block == GLOBALS {
            self.error(
                &MISPLACED,
                at,
                "`packoffset` is for the members of a cbuffer; a global takes `register(c0)`".to_owned(),
            );
            return None;
        }
        if column > 0 && !fits {
            let message =
                format!("a `{}` cannot start at this component: it would cross into the next row", self.type_name(ty));
            self.error(&MISPLACED, at, message);
        }
        Some(PackOffset { bytes, span: self.tokens.span(at) })
    }

    /// On a loose global, DXC takes the number of any register as the row.
    fn place_by_register(
        &mut self,
        member: &mut Member,
        ty: TypeId,
        block: BlockId,
        register: Register,
        ignored: &mut Vec<IgnoredRegister>,
    ) {
        let span = self.tokens.span(register.at);
        let (letter, number) = register.slot.unwrap_or(('c', 0));
        let is_numeric = self.types.as_numeric(self.types.innermost(ty)).is_some();
        if is_numeric && !"bci".contains(letter) {
            self.error(
                &MISPLACED,
                register.at,
                format!("`{}` is not a resource, so it takes a register of type c, not {letter}", member.name),
            );
        } else if block == GLOBALS && register.space.is_some() && !self.types.is_unknown(ty) {
            self.error(
                &MISPLACED,
                register.at,
                format!("`{}` is a member of $Globals, and cannot have a space", member.name),
            );
        } else if self.resource_count(ty) == 0 && !self.types.is_unknown(ty) && (letter != 'c' || block != GLOBALS) {
            ignored.push(IgnoredRegister { name: member.name.clone(), register: format!("{letter}{number}"), span });
        }
        if block == GLOBALS && !self.types.is_unknown(ty) {
            member.pack_offset = Some(PackOffset { bytes: u64::from(number) * 16, span });
        }
    }

    pub fn reflected(&mut self, id: TypeId) -> Type {
        match self.types[id] {
            Ty::Unknown(name) => {
                Type::Unknown(Some(self.text(name)).filter(|name| !name.is_empty()).unwrap_or(GAP).into())
            }
            Ty::Void => Type::Unknown("void".into()),
            Ty::Enum(primitive, _) => Type::Scalar(primitive.scalar()),
            Ty::Numeric(numeric) => match (numeric.shape, numeric.primitive.scalar()) {
                (Shape::Scalar, scalar) => Type::Scalar(scalar),
                (Shape::Vector(count), scalar) => Type::Vector(scalar, count),
                (Shape::Matrix(rows, columns), scalar) => {
                    let row_major = self.is_row_major(numeric);
                    let overrides_order = row_major != self.options.row_major.unwrap_or(false);
                    Type::Matrix(Matrix { scalar, rows, columns, row_major, overrides_order, ..Matrix::default() })
                }
            },
            Ty::Array(element, Length::Known(count)) => Type::array(self.reflected(element), Some(count.into())),
            Ty::Array(element, _) => Type::array(self.reflected(element), None),
            Ty::Record(record) => self.reflected_record(record),
            Ty::Object(object) => {
                // A struct is named and not reflected, as it may hold this very object.
                let element = object.element.map(|element| match self.record_of(self.types.innermost(element)) {
                    Some(record) => self.records[record].name.clone(),
                    None => self.type_name(element),
                });
                let arguments = element.map_or(String::new(), |element| format!("<{element}>"));
                Type::Object([self.text(object.name), &arguments].concat().into())
            }
        }
    }

    fn reflected_record(&mut self, id: RecordId) -> Type {
        let record = &self.records[id];
        if !record.is_complete {
            return Type::Unknown(record.name.as_str().into());
        }
        record.reflected.clone().unwrap_or_else(|| {
            let members = (0..self.records[id].fields.len())
                .map(|index| self.field_member(self.records[id].fields[index]))
                .collect();
            let record = &mut self.records[id];
            record.reflected.insert(Type::structure(&record.name, self.tokens.span(record.at), members)).clone()
        })
    }

    fn field_member(&mut self, field: Field<'_>) -> Member {
        let ty = self.reflected(field.ty);
        let is_named_by_type = field.is_base || matches!(ty, Type::Unknown(_)) && field.name.is_empty();
        Member {
            declaration: field.source.map_or(Span::NONE, |(decl, _)| self.tokens.editable_span(decl.at)),
            is_base: field.is_base,
            aligns_as_int: matches!(
                self.types[field.ty],
                Ty::Enum(..) | Ty::Numeric(Numeric { is_promoted: true, .. })
            ),
            bits: field.bit_width.map(|width| BitField { width, first: 0 }),
            ..Member::new(
                if is_named_by_type { ty.to_string() } else { field.name.to_owned() },
                self.tokens.span(field.at),
                ty,
            )
        }
    }
}
