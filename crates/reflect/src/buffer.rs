//! Buffers whose contents have a layout.

use crate::Type;
use dxlens_base::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BufferKind {
    /// `cbuffer`, `ConstantBuffer<T>` or `$Globals`.
    #[default]
    Constant,
    /// `tbuffer` or `TextureBuffer<T>`, laid out like a cbuffer.
    Texture,
    /// One element of any kind of structured buffer.
    Structured,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Buffer {
    /// The same as its [`Resource`](crate::Resource)'s.
    pub name: String,
    /// Where the name is declared.
    pub span: Span,
    pub kind: BufferKind,
    /// Whether `members` is one member that stands for the whole content: the `T` of `ConstantBuffer<T> x`,
    /// named `x`, or of `StructuredBuffer<T>`, named `$Element`. See [`Buffer::fields`].
    pub is_template: bool,
    /// Whether 16-bit types are enabled. Without them, DXC gives narrow types rows of their own.
    pub native_16bit: bool,
    pub members: Vec<Member>,
    /// A cbuffer's bytes up to the end of its last member, or a structured buffer's stride.
    pub size: Option<u64>,
}

impl Buffer {
    /// `ConstantBuffer<T>`, `TextureBuffer<T>` or `StructuredBuffer<T>`, not yet laid out.
    pub fn of_type(name: impl Into<String>, span: Span, kind: BufferKind, ty: Type) -> Buffer {
        let name = name.into();
        let member = Member::new(if kind == BufferKind::Structured { "$Element" } else { &name }, span, ty);
        Buffer { name, span, kind, is_template: true, members: vec![member], ..Buffer::default() }
    }

    /// The size that D3D12 reports: a cbuffer's is rounded up to 16.
    pub fn padded_size(&self) -> Option<u64> {
        self.size?.checked_next_multiple_of(if self.kind == BufferKind::Structured { 1 } else { 16 })
    }

    /// The members as a user thinks of them: those of `T` if the content is one struct `T`.
    pub fn fields(&self) -> &[Member] {
        match &self.members[..] {
            [Member { ty: Type::Struct(content), .. }] if self.is_template => &content.members,
            members => members,
        }
    }
}

/// A variable of a cbuffer, or a field or base class of a struct.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Member {
    /// A base class is named after its type.
    pub name: String,
    /// Where the name is declared.
    pub span: Span,
    /// The whole statement, with its semicolon, shared by `float a, b;`. None if it comes out of a macro.
    pub declaration: Span,
    pub ty: Type,
    /// Bytes from the start of the enclosing struct or buffer; for a bit-field, to its storage unit.
    pub offset: Option<u64>,
    /// Bytes up to the end of its last scalar; for a bit-field, those of its storage unit.
    pub size: Option<u64>,
    pub is_base: bool,
    /// Whether its scalar is declared as an enum or a minimum-precision type. As the field of a struct in a
    /// cbuffer, DXC aligns those to 4 bytes whatever their size.
    pub aligns_as_int: bool,
    pub bits: Option<BitField>,
    /// `packoffset(...)`, or `register(c...)` on a loose global.
    pub pack_offset: Option<PackOffset>,
    /// Where an initial value is written.
    pub initializer: Option<Span>,
    pub used: Option<bool>,
}

impl Member {
    pub fn new(name: impl Into<String>, span: Span, ty: Type) -> Member {
        Member { name: name.into(), span, ty, ..Member::default() }
    }

    /// The offset of the first byte after it.
    pub fn end(&self) -> Option<u64> {
        self.offset?.checked_add(self.size?)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BitField {
    pub width: u32,
    /// The lowest bit within the storage unit. Layout fills it in.
    pub first: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PackOffset {
    /// `c2.y` is 36.
    pub bytes: u64,
    pub span: Span,
}
