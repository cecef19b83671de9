//! The table of types.

use super::*;
use crate::codes::ty;

#[derive(Default)]
struct TypeBlock {
    /// The name of the next struct.
    name: StrId,
    /// The indices of structs that were used before their record, by their number.
    awaited: FxHashMap<u64, usize>,
    /// Whether a type has named itself or a later one.
    may_have_cycle: bool,
}

impl Reader<'_> {
    pub(super) fn types(&mut self) -> Read<()> {
        if !self.tables.types.is_empty() {
            return Err(fault("the module has a second table of types"));
        }
        let mut block = TypeBlock::default();
        let outcome = self.records(&mut |reader, code, record| reader.type_record(&mut block, code, record));
        let may_be_deep = block.may_have_cycle || self.tables.types.len() > limits::MAX_NESTING as usize;
        let refusal = may_be_deep.then(|| self.module.cut_deep_structs().into_iter().next()).flatten();
        outcome?;
        if !block.awaited.is_empty() {
            return Err(fault("a type is used but never defined"));
        }
        refusal.map_or(Ok(()), |refusal| Err(Box::new(Fault::Placed(refusal))))
    }

    fn type_record(&mut self, block: &mut TypeBlock, code: u32, mut record: Record) -> Read<()> {
        let ty = match code {
            ty::NUMENTRY => return Ok(()),
            ty::STRUCT_NAME => {
                block.name = self.intern(record);
                return Ok(());
            }
            ty::STRUCT_NAMED | ty::OPAQUE => return self.named_struct(block, code == ty::OPAQUE, record),
            ty::VOID => Type::Void,
            ty::HALF => Type::Half,
            ty::FLOAT => Type::Float,
            ty::DOUBLE => Type::Double,
            ty::LABEL => Type::Label,
            ty::METADATA => Type::Metadata,
            ty::INTEGER => Type::Int(bounded(record.next()?, 1, Type::MAX_INT_BITS, "the width of an integer")?),
            ty::POINTER => {
                let pointee = Some(self.maybe_awaited(block, record.next()?));
                Type::Ptr { pointee, space: bounded(record.optional(), 0, u32::MAX, "an address space")? }
            }
            ty::ARRAY => Type::Array { len: record.next()?, element: self.maybe_awaited(block, record.next()?) },
            ty::VECTOR => {
                let len = bounded(record.next()?, 1, u32::MAX, "the length of a vector")?;
                Type::Vector { len, element: self.maybe_awaited(block, record.next()?) }
            }
            ty::STRUCT_ANON => Type::Struct(self.struct_body(block, record)?),
            ty::FUNCTION => {
                let (variadic, result) = (record.next()? != 0, self.maybe_awaited(block, record.next()?));
                Type::Function(FunctionType { variadic, result, parameters: self.type_list(block, record) })
            }
            _ => Type::Foreign(known(ForeignType::from_code(code.into()).filter(|_| code < ty::FUNCTION), "its code")?),
        };
        self.check_type(&ty)?;
        let id = self.module.intern_type(ty);
        self.tables.types.push(id);
        self.module
            .type_extent(id)
            .refusal(self.span(), "types")
            .map_or(Ok(()), |refusal| Err(Box::new(Fault::Placed(refusal))))
    }

    fn check_type(&self, ty: &Type) -> Read<()> {
        self.module.type_fault(ty).map_or(Ok(()), |message| Err(fault(message)))
    }

    fn named_struct(&mut self, block: &mut TypeBlock, opaque: bool, record: Record) -> Read<()> {
        let number = self.tables.types.len() as u64;
        let awaited = block.awaited.remove(&number).map(TypeId::from_index);
        let id = awaited.unwrap_or_else(|| self.module.declare_struct(StrId::EMPTY, Span::NONE));
        self.module.rename_struct(id, std::mem::take(&mut block.name), self.span());
        self.tables.types.push(id);
        if !opaque {
            let ty = Type::Struct(self.struct_body(block, record)?);
            self.check_type(&ty)?;
            if let Type::Struct(body) = ty {
                block.may_have_cycle |= body.fields.contains(&id);
                self.module.define_struct(id, body.fields, body.packed);
            }
        }
        Ok(())
    }

    fn struct_body(&mut self, block: &mut TypeBlock, mut record: Record) -> Read<StructType> {
        Ok(StructType { packed: record.next()? != 0, fields: self.type_list(block, record), ..StructType::default() })
    }

    fn type_list(&mut self, block: &mut TypeBlock, record: Record) -> Vec<TypeId> {
        record.0.iter().map(|&number| self.maybe_awaited(block, number)).collect()
    }

    /// Only a named struct can be used before its record.
    fn maybe_awaited(&mut self, block: &mut TypeBlock, number: u64) -> TypeId {
        if number < self.tables.types.len() as u64 {
            return self.tables.types[number as usize];
        }
        block.may_have_cycle = true;
        let declare = || self.module.declare_struct(StrId::EMPTY, Span::NONE).index();
        TypeId::from_index(*block.awaited.entry(number).or_insert_with(declare))
    }
}

fn bounded(value: u64, least: u32, most: u32, what: &str) -> Read<u32> {
    known(u32::try_from(value).ok().filter(|value| (least..=most).contains(value)), what)
}
