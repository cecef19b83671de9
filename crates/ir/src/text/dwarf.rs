//! Names of the DWARF numbers in debug nodes.

use crate::debug_info::FieldType;

#[rustfmt::skip]
static TAGS: &[(u16, &str)] = &[
    (0x1, "array_type"), (0x2, "class_type"), (0x3, "entry_point"), (0x4, "enumeration_type"),
    (0x5, "formal_parameter"), (0x8, "imported_declaration"), (0xA, "label"), (0xB, "lexical_block"), (0xD, "member"),
    (0xF, "pointer_type"), (0x10, "reference_type"), (0x11, "compile_unit"), (0x12, "string_type"),
    (0x13, "structure_type"), (0x15, "subroutine_type"), (0x16, "typedef"), (0x17, "union_type"),
    (0x18, "unspecified_parameters"), (0x19, "variant"), (0x1A, "common_block"), (0x1B, "common_inclusion"),
    (0x1C, "inheritance"), (0x1D, "inlined_subroutine"), (0x1E, "module"), (0x1F, "ptr_to_member_type"),
    (0x20, "set_type"), (0x21, "subrange_type"), (0x22, "with_stmt"), (0x23, "access_declaration"), (0x24, "base_type"),
    (0x25, "catch_block"), (0x26, "const_type"), (0x27, "constant"), (0x28, "enumerator"), (0x29, "file_type"),
    (0x2A, "friend"), (0x2B, "namelist"), (0x2C, "namelist_item"), (0x2D, "packed_type"), (0x2E, "subprogram"),
    (0x2F, "template_type_parameter"), (0x30, "template_value_parameter"), (0x31, "thrown_type"), (0x32, "try_block"),
    (0x33, "variant_part"), (0x34, "variable"), (0x35, "volatile_type"), (0x36, "dwarf_procedure"),
    (0x37, "restrict_type"), (0x38, "interface_type"), (0x39, "namespace"), (0x3A, "imported_module"),
    (0x3B, "unspecified_type"), (0x3C, "partial_unit"), (0x3D, "imported_unit"), (0x3F, "condition"),
    (0x40, "shared_type"), (0x41, "type_unit"), (0x42, "rvalue_reference_type"), (0x43, "template_alias"),
    (0x44, "coarray_type"), (0x45, "generic_subrange"), (0x46, "dynamic_type"), (0x100, "auto_variable"),
    (0x101, "arg_variable"), (0x4106, "GNU_template_template_param"), (0x4107, "GNU_template_parameter_pack"),
    (0x4108, "GNU_formal_parameter_pack"), (0x4200, "APPLE_property"),
];

#[rustfmt::skip]
static LANGUAGES: &[(u16, &str)] = &[
    (0x1, "C89"), (0x2, "C"), (0x3, "Ada83"), (0x4, "C_plus_plus"), (0x5, "Cobol74"), (0x6, "Cobol85"),
    (0x7, "Fortran77"), (0x8, "Fortran90"), (0x9, "Pascal83"), (0xA, "Modula2"), (0xB, "Java"), (0xC, "C99"),
    (0xD, "Ada95"), (0xE, "Fortran95"), (0xF, "PLI"), (0x10, "ObjC"), (0x11, "ObjC_plus_plus"), (0x12, "UPC"),
    (0x13, "D"), (0x14, "Python"), (0x15, "OpenCL"), (0x16, "Go"), (0x17, "Modula3"), (0x18, "Haskell"),
    (0x19, "C_plus_plus_03"), (0x1A, "C_plus_plus_11"), (0x1B, "OCaml"), (0x1C, "Rust"), (0x1D, "C11"), (0x1E, "Swift"),
    (0x1F, "Julia"), (0x20, "Dylan"), (0x21, "C_plus_plus_14"), (0x22, "Fortran03"), (0x23, "Fortran08"),
];

#[rustfmt::skip]
static ENCODINGS: &[(u16, &str)] = &[
    (0x1, "address"), (0x2, "boolean"), (0x3, "complex_float"), (0x4, "float"), (0x5, "signed"), (0x6, "signed_char"),
    (0x7, "unsigned"), (0x8, "unsigned_char"), (0x9, "imaginary_float"), (0xA, "packed_decimal"),
    (0xB, "numeric_string"), (0xC, "edited"), (0xD, "signed_fixed"), (0xE, "unsigned_fixed"), (0xF, "decimal_float"),
    (0x10, "UTF"),
];

#[rustfmt::skip]
static FLAGS: &[(u16, &str)] = &[
    (0x1, "Private"), (0x2, "Protected"), (0x3, "Public"), (0x4, "FwdDecl"), (0x8, "AppleBlock"),
    (0x10, "BlockByrefStruct"), (0x20, "Virtual"), (0x40, "Artificial"), (0x80, "Explicit"), (0x100, "Prototyped"),
    (0x200, "ObjcClassComplete"), (0x400, "ObjectPointer"), (0x800, "Vector"), (0x1000, "StaticMember"),
    (0x2000, "LValueReference"), (0x4000, "RValueReference"),
];

/// The operations of a `DIExpression`, each with its number of arguments. A piece comes last.
pub static OPERATIONS: [(u64, &str, usize); 3] =
    [(0x06, "DW_OP_deref", 0), (0x22, "DW_OP_plus", 1), (0x9D, "DW_OP_bit_piece", 2)];

/// The prefix and the names of a field's numbers.
pub fn names(ty: FieldType) -> (&'static str, &'static [(u16, &'static str)]) {
    match ty {
        FieldType::Tag => ("DW_TAG_", TAGS),
        FieldType::Language => ("DW_LANG_", LANGUAGES),
        FieldType::Encoding => ("DW_ATE_", ENCODINGS),
        FieldType::Virtuality => ("DW_VIRTUALITY_", &[(0, "none"), (1, "virtual"), (2, "pure_virtual")]),
        FieldType::Flags => ("DIFlag", FLAGS),
        FieldType::Bool => ("", &[(0, "false"), (1, "true")]),
        _ => ("", &[]),
    }
}

/// The name of a number in a debug node's field, less its prefix: `member` for the tag 13.
pub fn dwarf_name(ty: FieldType, number: u64) -> Option<&'static str> {
    names(ty).1.iter().find(|entry| u64::from(entry.0) == number).map(|entry| entry.1)
}

pub fn number(ty: FieldType, word: &str) -> Option<u64> {
    let (prefix, names) = names(ty);
    let name = word.strip_prefix(prefix)?;
    names.iter().find(|entry| entry.1 == name).map(|entry| entry.0.into())
}

/// For each operand of a `DIExpression`, its name if it is an operation. `None` if the expression is malformed.
pub fn expression_operations(mut operands: &[crate::Metadata]) -> Option<Vec<Option<&'static str>>> {
    let mut names = Vec::new();
    while let [first, rest @ ..] = operands {
        let &(_, name, arguments) = OPERATIONS.iter().find(|entry| crate::Metadata::Int(entry.0) == *first)?;
        operands = rest.get(arguments..).filter(|after| arguments < 2 || after.is_empty())?;
        names.push(Some(name));
        names.resize(names.len() + arguments, None);
    }
    Some(names)
}
