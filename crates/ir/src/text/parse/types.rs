//! Types and their definitions.

use super::*;

const MAX_ADDRESS_SPACE: u64 = (1 << 24) - 1;

impl Parser<'_> {
    /// Any type but void.
    #[inline]
    pub(super) fn ty(&mut self) -> Parsed<TypeId> {
        let ty = self.type_or_void()?;
        if ty == TypeId::VOID {
            return self.fail(&TYPE_MISMATCH, self.cursor.previous_token(), "only a function's result can be void");
        }
        Ok(ty)
    }

    #[inline]
    pub(super) fn type_or_void(&mut self) -> Parsed<TypeId> {
        let start = self.cursor.position();
        let ty = match self.cursor.rest() {
            [b'i', b'3', b'2', b' ', ..] => self.take_type(3, TypeId::I32),
            [b'f', b'l', b'o', b'a', b't', b' ', ..] => self.take_type(5, TypeId::FLOAT),
            _ => self.base_type()?,
        };
        if matches!(self.cursor.peek(), b'*' | b'(' | b'a') { self.type_suffixes(ty, start) } else { Ok(ty) }
    }

    #[inline]
    fn take_type(&mut self, len: usize, ty: TypeId) -> TypeId {
        self.cursor.advance(len);
        ty
    }

    fn base_type(&mut self) -> Parsed<TypeId> {
        match self.cursor.peek() {
            b'%' => self.named_type(),
            b'{' | b'[' | b'<' => self.composite_type(),
            _ => self.keyword_type(),
        }
    }

    fn named_type(&mut self) -> Parsed<TypeId> {
        let start = self.cursor.position();
        let name = self.name(1)?;
        match self.known.get(&Key::Type(name)) {
            Some(&index) => Ok(TypeId::from_index(index)),
            None => Err(self.complain(&UNDEFINED, self.cursor.span_from(start), "is not a defined type")),
        }
    }

    fn keyword_type(&mut self) -> Parsed<TypeId> {
        let word = self.cursor.word();
        let ty = match word {
            "void" => TypeId::VOID,
            "i1" => TypeId::I1,
            "i8" => TypeId::I8,
            "i32" => TypeId::I32,
            "half" => TypeId::HALF,
            "float" => TypeId::FLOAT,
            "double" => TypeId::DOUBLE,
            "label" => TypeId::LABEL,
            "metadata" => TypeId::METADATA,
            "ptr" | "token" | "target" | "bfloat" => return self.modern_type(),
            _ => match (self.cursor.digits(1).filter(|_| word.starts_with('i')), ForeignType::from_keyword(word)) {
                (Some((bits, _)), _) if (1..=Type::MAX_INT_BITS.into()).contains(&bits) => {
                    self.module.int_type(bits as u32)
                }
                (_, Some(foreign)) => self.module.intern_type(Type::Foreign(foreign)),
                _ => return self.expected("a type"),
            },
        };
        Ok(self.take_type(word.len(), ty))
    }

    fn modern_type(&mut self) -> Parsed<TypeId> {
        let start = self.cursor.position();
        let word = self.cursor.take_word();
        self.modern(word)?;
        let ty = match word {
            "token" => Type::Token,
            "bfloat" => Type::Foreign(ForeignType::BFloat),
            "ptr" => Type::Ptr { space: self.address_space()?, pointee: None },
            _ => Type::Target(self.target_type()?),
        };
        self.checked_type(ty, start)
    }

    fn target_type(&mut self) -> Parsed<TargetType> {
        self.expect(b'(')?;
        self.descend(Nesting::Types)?;
        let mut ty = TargetType { name: self.interned_string()?, types: Vec::new(), ints: Vec::new() };
        while self.cursor.eat(b',') {
            if self.cursor.peek().is_ascii_digit() || !ty.ints.is_empty() {
                ty.ints.push(self.u32()?);
            } else {
                ty.types.push(self.type_or_void()?);
            }
        }
        self.ascend(Nesting::Types);
        self.expect(b')')?;
        Ok(ty)
    }

    /// `addrspace(n)`, or else 0.
    pub(super) fn address_space(&mut self) -> Parsed<u32> {
        Ok(if self.cursor.eat_word("addrspace") { self.bracketed_number(MAX_ADDRESS_SPACE)? as u32 } else { 0 })
    }

    fn at_struct_body(&self) -> bool {
        self.cursor.peek() == b'{' || (self.cursor.peek() == b'<' && self.cursor.after_token().peek() == b'{')
    }

    fn composite_type(&mut self) -> Parsed<TypeId> {
        let start = self.cursor.position();
        let ty = if self.at_struct_body() {
            Type::Struct(self.struct_body()?)
        } else if self.cursor.eat(b'[') {
            let (len, element) = (self.element_count(u64::MAX)?, self.element_type(b']')?);
            Type::Array { len, element }
        } else {
            self.cursor.advance(1);
            let (len, element) = (self.element_count(u32::MAX.into())? as u32, self.element_type(b'>')?);
            Type::Vector { len, element }
        };
        self.checked_type(ty, start)
    }

    /// `4 x`, where the space is optional.
    fn element_count(&mut self, most: u64) -> Parsed<u64> {
        let joined = self.cursor.word().strip_suffix('x').and_then(|digits| digits.parse().ok());
        if let Some(count) = joined.filter(|&count| count <= most) {
            self.cursor.take_word();
            return Ok(count);
        }
        let count = self.number_up_to(0, most)?;
        self.expect_word("x")?;
        Ok(count)
    }

    fn element_type(&mut self, close: u8) -> Parsed<TypeId> {
        self.descend(Nesting::Types)?;
        let element = self.ty()?;
        self.ascend(Nesting::Types);
        self.expect(close)?;
        Ok(element)
    }

    fn struct_body(&mut self) -> Parsed<StructType> {
        let packed = self.cursor.eat(b'<');
        self.expect(b'{')?;
        self.descend(Nesting::Types)?;
        let mut fields = Vec::new();
        self.list(b'}', &mut |parser| parser.ty().map(|field| fields.push(field)))?;
        self.ascend(Nesting::Types);
        if packed {
            self.expect(b'>')?;
        }
        Ok(StructType { fields, packed, ..StructType::default() })
    }

    fn type_suffixes(&mut self, mut ty: TypeId, start: usize) -> Parsed<TypeId> {
        loop {
            let derived = if self.cursor.eat(b'(') {
                Type::Function(self.function_type(ty)?)
            } else if self.cursor.peek() == b'*' || self.cursor.at_word("addrspace") {
                let space = self.address_space()?;
                self.expect(b'*')?;
                Type::Ptr { space, pointee: (!self.is_modern()).then_some(ty) }
            } else {
                return Ok(ty);
            };
            ty = self.checked_type(derived, start)?;
        }
    }

    fn function_type(&mut self, result: TypeId) -> Parsed<FunctionType> {
        let mut ty = FunctionType { result, parameters: Vec::new(), variadic: false };
        self.descend(Nesting::Types)?;
        self.list(b')', &mut |parser| {
            if ty.variadic {
                return parser.expected("')'");
            }
            ty.variadic = parser.cursor.eat_ellipsis();
            if ty.variadic { Ok(()) } else { parser.ty().map(|parameter| ty.parameters.push(parameter)) }
        })?;
        self.ascend(Nesting::Types);
        Ok(ty)
    }

    /// Interns a type that was written from `start` on, unless it is malformed or too deep.
    pub(super) fn checked_type(&mut self, ty: Type, start: usize) -> Parsed<TypeId> {
        let span = self.cursor.span_from(start);
        if let Some(fault) = self.module.type_fault(&ty) {
            return self.fail(&TYPE_MISMATCH, span, fault);
        }
        let id = self.module.intern_type(ty);
        if let Some(refusal) = self.module.type_extent(id).refusal(span, "types") {
            self.errors.push(refusal);
            return Err(Stop);
        }
        Ok(id)
    }

    /// `%name = type`, and whether a struct follows, not just another name for some type.
    fn type_head(&mut self) -> Parsed<(Name, Span, bool)> {
        let start = self.cursor.position();
        let name = self.name(1)?;
        let span = self.cursor.span_from(start);
        self.expect(b'=')?;
        self.expect_word("type")?;
        Ok((name, span, self.at_struct_body() || self.cursor.at_word("opaque")))
    }

    pub(super) fn declare_type(&mut self) -> Parsed<()> {
        if let (name, span, true) = self.type_head()? {
            self.define(Key::Type(name), self.module.types.len(), span)?;
            self.module.declare_struct(name.text(), span);
        }
        self.cursor.skip_rest();
        Ok(())
    }

    pub(super) fn define_type(&mut self) -> Parsed<()> {
        // The first pass has reported a faulty head.
        let reported = self.errors.len();
        let (name, head, is_struct) = self.type_head().inspect_err(|_| self.errors.truncate(reported))?;
        if !is_struct {
            let ty = self.ty()?;
            return self.define(Key::Type(name), ty.index(), head);
        }
        let id = TypeId::from_index(*self.known.get(&Key::Type(name)).ok_or(Stop)?);
        if self.cursor.eat_word("opaque") {
            return Ok(());
        }
        let body = self.struct_body()?;
        let span = self.cursor.span_from(head.start as usize);
        let defined = Type::Struct(StructType { name: Some(name.text()), span, ..body });
        if let Some(fault) = self.module.type_fault(&defined) {
            return self.fail(&TYPE_MISMATCH, span, fault);
        }
        if self.module[id].as_struct().is_some_and(|declared| declared.span == head) {
            self.module.types[id] = defined;
        }
        Ok(())
    }
}
