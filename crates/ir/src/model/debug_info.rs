//! The fields of LLVM 3.7's debug nodes. The parser, the printer and both directions of bitcode read this one table.

use FieldType::*;

use super::keywords;

keywords! {
    /// Numbered as metadata records are. The operands of an `Expression` are its numbers, and those of a `Generic`
    /// go on after its fields.
    enum DebugKind {
        Location = 7 "DILocation",
        Generic = 12 "GenericDINode",
        Subrange = 13 "DISubrange",
        Enumerator = 14 "DIEnumerator",
        BasicType = 15 "DIBasicType",
        File = 16 "DIFile",
        DerivedType = 17 "DIDerivedType",
        CompositeType = 18 "DICompositeType",
        SubroutineType = 19 "DISubroutineType",
        CompileUnit = 20 "DICompileUnit",
        Subprogram = 21 "DISubprogram",
        LexicalBlock = 22 "DILexicalBlock",
        LexicalBlockFile = 23 "DILexicalBlockFile",
        Namespace = 24 "DINamespace",
        TemplateTypeParameter = 25 "DITemplateTypeParameter",
        TemplateValueParameter = 26 "DITemplateValueParameter",
        GlobalVariable = 27 "DIGlobalVariable",
        LocalVariable = 28 "DILocalVariable",
        Expression = 29 "DIExpression",
        ObjCProperty = 30 "DIObjCProperty",
        ImportedEntity = 31 "DIImportedEntity",
        Module = 32 "DIModule",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldType {
    /// Any metadata, or null.
    Ref,
    /// A node that is never null.
    Node,
    /// A string; null stands for the empty one.
    Text,
    Bool,
    U16,
    U32,
    U64,
    Signed,
    /// Signed, and stored in bitcode with its sign in the low bit.
    Rotated,
    Tag,
    Encoding,
    Language,
    Virtuality,
    Flags,
}

impl FieldType {
    /// Whether the operand is a [`Metadata::Int`](super::Metadata::Int).
    pub fn is_number(self) -> bool {
        !matches!(self, Ref | Node | Text)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: &'static str,
    pub ty: FieldType,
    pub required: bool,
    /// Whether it is printed even with its default value.
    pub always_printed: bool,
    pub default: u8,
}

const fn optional(name: &'static str, ty: FieldType) -> Field {
    Field { name, ty, required: false, always_printed: false, default: 0 }
}

const fn printed(name: &'static str, ty: FieldType) -> Field {
    Field { always_printed: true, ..optional(name, ty) }
}

const fn required(name: &'static str, ty: FieldType) -> Field {
    Field { required: true, ..printed(name, ty) }
}

impl Field {
    const fn or(self, default: u8) -> Field {
        Field { default, ..self }
    }
}

impl DebugKind {
    /// The fields, in the order of a node's operands and of its bitcode record.
    pub fn fields(self) -> &'static [Field] {
        self.shape().0
    }

    /// Indices of the fields, in the order of the text.
    pub fn print_order(self) -> &'static [u8] {
        self.shape().1
    }

    /// Indices of the fields that are not numbers, in the order in which LLVM follows them to number nodes.
    pub fn visit_order(self) -> &'static [u8] {
        self.shape().2
    }

    #[rustfmt::skip]
    fn shape(self) -> (&'static [Field], &'static [u8], &'static [u8]) {
        match self {
            DebugKind::Location => (
                const { &[printed("line", U32), optional("column", U16), required("scope", Node),
                    optional("inlinedAt", Ref)] },
                &[0, 1, 2, 3], &[2, 3],
            ),
            DebugKind::Generic => (
                const { &[required("tag", Tag), optional("version", U32), optional("header", Text)] },
                &[0, 2], &[2],
            ),
            DebugKind::Subrange => (
                const { &[required("count", Signed), optional("lowerBound", Rotated)] },
                &[0, 1], &[],
            ),
            DebugKind::Enumerator => (
                const { &[required("value", Rotated), required("name", Text)] },
                &[1, 0], &[1],
            ),
            DebugKind::BasicType => (
                const { &[optional("tag", Tag).or(0x24), optional("name", Text), optional("size", U64),
                    optional("align", U64), optional("encoding", Encoding)] },
                &[0, 1, 2, 3, 4], &[1],
            ),
            DebugKind::File => (
                const { &[required("filename", Text), required("directory", Text)] },
                &[0, 1], &[0, 1],
            ),
            DebugKind::DerivedType => (
                const { &[required("tag", Tag), optional("name", Text), optional("file", Ref), optional("line", U32),
                    optional("scope", Ref), required("baseType", Ref), optional("size", U64), optional("align", U64),
                    optional("offset", U64), optional("flags", Flags), optional("extraData", Ref)] },
                &[0, 1, 4, 2, 3, 5, 6, 7, 8, 9, 10], &[2, 4, 1, 5, 10],
            ),
            DebugKind::CompositeType => (
                const { &[required("tag", Tag), optional("name", Text), optional("file", Ref), optional("line", U32),
                    optional("scope", Ref), optional("baseType", Ref), optional("size", U64), optional("align", U64),
                    optional("offset", U64), optional("flags", Flags), optional("elements", Ref),
                    optional("runtimeLang", Language), optional("vtableHolder", Ref), optional("templateParams", Ref),
                    optional("identifier", Text)] },
                &[0, 1, 4, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14], &[2, 4, 1, 5, 10, 12, 13, 14],
            ),
            DebugKind::SubroutineType => (
                const { &[optional("flags", Flags), required("types", Ref)] },
                &[0, 1], &[1],
            ),
            DebugKind::CompileUnit => (
                const { &[required("language", Language), required("file", Ref), optional("producer", Text),
                    printed("isOptimized", Bool), optional("flags", Text), printed("runtimeVersion", U32),
                    optional("splitDebugFilename", Text), printed("emissionKind", U32), optional("enums", Ref),
                    optional("retainedTypes", Ref), optional("subprograms", Ref), optional("globals", Ref),
                    optional("imports", Ref), optional("dwoId", U64)] },
                &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13], &[1, 2, 4, 6, 8, 9, 10, 11, 12],
            ),
            DebugKind::Subprogram => (
                const { &[printed("scope", Ref), optional("name", Text), optional("linkageName", Text),
                    optional("file", Ref), optional("line", U32), optional("type", Ref), printed("isLocal", Bool),
                    printed("isDefinition", Bool).or(1), optional("scopeLine", U32), optional("containingType", Ref),
                    optional("virtuality", Virtuality), optional("virtualIndex", U32), optional("flags", Flags),
                    printed("isOptimized", Bool), optional("function", Ref), optional("templateParams", Ref),
                    optional("declaration", Ref), optional("variables", Ref)] },
                &[1, 2, 0, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17], &[3, 0, 1, 2, 5, 9, 14, 15, 16, 17],
            ),
            DebugKind::LexicalBlock => (
                const { &[required("scope", Ref), optional("file", Ref), optional("line", U32),
                    optional("column", U16)] },
                &[0, 1, 2, 3], &[1, 0],
            ),
            DebugKind::LexicalBlockFile => (
                const { &[required("scope", Ref), optional("file", Ref), required("discriminator", U32)] },
                &[0, 1, 2], &[1, 0],
            ),
            DebugKind::Namespace => (
                const { &[required("scope", Ref), optional("file", Ref), optional("name", Text),
                    optional("line", U32)] },
                &[2, 0, 1, 3], &[1, 0, 2],
            ),
            DebugKind::TemplateTypeParameter => (
                const { &[optional("name", Text), required("type", Ref)] },
                &[0, 1], &[0, 1],
            ),
            DebugKind::TemplateValueParameter => (
                const { &[optional("tag", Tag).or(0x30), optional("name", Text), optional("type", Ref),
                    required("value", Ref)] },
                &[0, 1, 2, 3], &[1, 2, 3],
            ),
            DebugKind::GlobalVariable => (
                const { &[printed("scope", Ref), required("name", Text), optional("linkageName", Text),
                    optional("file", Ref), optional("line", U32), optional("type", Ref), printed("isLocal", Bool),
                    printed("isDefinition", Bool).or(1), optional("variable", Ref), optional("declaration", Ref)] },
                &[1, 2, 0, 3, 4, 5, 6, 7, 8, 9], &[0, 1, 3, 5, 2, 8, 9],
            ),
            DebugKind::LocalVariable => (
                const { &[required("tag", Tag), required("scope", Ref), optional("name", Text), optional("file", Ref),
                    optional("line", U32), optional("type", Ref), optional("arg", U16), optional("flags", Flags)] },
                &[0, 2, 6, 1, 3, 4, 5, 7], &[1, 2, 3, 5],
            ),
            DebugKind::Expression => (&[], &[], &[]),
            DebugKind::ObjCProperty => (
                const { &[optional("name", Text), optional("file", Ref), optional("line", U32),
                    optional("setter", Text), optional("getter", Text), optional("attributes", U32),
                    optional("type", Ref)] },
                &[0, 1, 2, 3, 4, 5, 6], &[0, 1, 4, 3, 6],
            ),
            DebugKind::ImportedEntity => (
                const { &[required("tag", Tag), required("scope", Ref), optional("entity", Ref), optional("line", U32),
                    optional("name", Text)] },
                &[0, 4, 1, 2, 3], &[1, 2, 4],
            ),
            DebugKind::Module => (
                const { &[required("scope", Ref), required("name", Text), optional("configMacros", Text),
                    optional("includePath", Text), optional("isysroot", Text)] },
                &[0, 1, 2, 3, 4], &[0, 1, 2, 3, 4],
            ),
        }
    }
}
