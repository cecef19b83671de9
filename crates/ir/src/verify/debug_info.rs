//! What the fields of debug nodes may hold.

use DebugKind::*;

use super::*;
use crate::debug_info::FieldType;
use crate::{DebugKind, Module};

const TYPES: &[DebugKind] = &[BasicType, DerivedType, CompositeType, SubroutineType];
const LOCAL_SCOPES: &[DebugKind] = &[Subprogram, LexicalBlock, LexicalBlockFile];
#[rustfmt::skip]
const SCOPES: &[DebugKind] = &[
    BasicType, DerivedType, CompositeType, SubroutineType, File, CompileUnit, Subprogram, LexicalBlock,
    LexicalBlockFile, Namespace, DebugKind::Module,
];
const TEMPLATE_PARAMETERS: &[DebugKind] = &[TemplateTypeParameter, TemplateValueParameter];

const BOTH_REFERENCE_FLAGS: u64 = 0x6000;
const ARTIFICIAL_FLAG: u64 = 0x40;
const BIT_PIECE: u64 = 0x9D;

/// What a field that names metadata may name.
#[derive(Clone, Copy)]
enum Expected {
    Anything,
    Always(&'static [DebugKind]),
    Maybe(&'static [DebugKind]),
    /// Null, a node, or the identifier of a composite type.
    Named(&'static [DebugKind]),
    ListOf(&'static [DebugKind]),
    ListOfTypes,
    List,
    Function,
    Variable,
}

fn expected(kind: DebugKind, field: &str) -> Expected {
    use Expected::*;
    match (kind, field) {
        (Location | LexicalBlock | LexicalBlockFile | LocalVariable, "scope") => Always(LOCAL_SCOPES),
        (DerivedType | CompositeType | Subprogram, "scope") => Named(SCOPES),
        (Namespace | GlobalVariable | ImportedEntity, "scope") => Maybe(SCOPES),
        (_, "inlinedAt") => Maybe(&[Location]),
        (CompileUnit, "file") => Always(&[File]),
        (DerivedType | CompositeType | GlobalVariable | LocalVariable | ObjCProperty, "file") => Maybe(&[File]),
        (Subprogram, "type") => Maybe(&[SubroutineType]),
        (_, "type" | "baseType" | "vtableHolder" | "containingType") => Named(TYPES),
        (Subprogram, "declaration") => Maybe(&[Subprogram]),
        (_, "declaration") => Maybe(&[DerivedType]),
        (_, "elements") => List,
        (_, "types") => ListOfTypes,
        (_, "templateParams") => ListOf(TEMPLATE_PARAMETERS),
        (_, "enums") => ListOf(&[CompositeType]),
        (_, "retainedTypes") => ListOf(TYPES),
        (_, "subprograms") => ListOf(&[Subprogram]),
        (_, "globals") => ListOf(&[GlobalVariable]),
        (_, "imports") => ListOf(&[ImportedEntity]),
        (_, "variables") => ListOf(&[LocalVariable]),
        (_, "function") => Function,
        (_, "variable") => Variable,
        _ => Anything,
    }
}

fn allows_tag(kind: DebugKind, tag: &str) -> bool {
    let allowed = match kind {
        BasicType => "base_type unspecified_type",
        DerivedType => {
            "member typedef const_type inheritance pointer_type reference_type restrict_type volatile_type friend \
             ptr_to_member_type rvalue_reference_type"
        }
        CompositeType => "array_type structure_type class_type union_type enumeration_type subroutine_type",
        TemplateValueParameter => "template_value_parameter GNU_template_template_param GNU_template_parameter_pack",
        LocalVariable => "auto_variable arg_variable",
        ImportedEntity => "imported_module imported_declaration",
        _ => return true,
    };
    allowed.split(' ').any(|name| name == tag)
}

#[derive(Default)]
pub struct DebugState {
    /// The composite types that a compile unit retains, by their identifiers.
    identified: IdMap<StrId, Option<NodeId>>,
    /// The subprogram around each scope that has been followed.
    subprograms: IdMap<NodeId, Option<Option<NodeId>>>,
    /// The variable and the piece of each call that describes a piece.
    pieces: Vec<(NodeId, u64, u64, Span)>,
}

fn is_one_of(module: &Module, operand: Metadata, kinds: &[DebugKind]) -> bool {
    operand.as_node().is_some_and(|id| matches!(module[id].kind, NodeKind::Debug(kind) if kinds.contains(&kind)))
}

impl Verifier<'_> {
    pub(super) fn debug_nodes(&mut self) {
        let module = self.module;
        for &unit in module.named_nodes("llvm.dbg.cu") {
            self.require(
                is_one_of(module, unit.into(), &[CompileUnit]),
                module[unit].span,
                "!llvm.dbg.cu must list compile units",
            );
            let retained = module.md_operands(module.field(unit, "retainedTypes")).unwrap_or_default();
            for id in retained.iter().filter_map(|operand| operand.as_node()) {
                if let Metadata::String(identifier) = module.field(id, "identifier") {
                    self.debug.identified[identifier] = Some(id);
                }
            }
        }
        for id in std::mem::take(&mut self.nodes) {
            if let NodeKind::Debug(kind) = module[id].kind {
                self.debug_node(id, kind);
            }
        }
        for (variable, offset, size, span) in std::mem::take(&mut self.debug.pieces) {
            let whole = self.size_of_variable(variable);
            let is_part = whole == 0 || (size != whole && offset.saturating_add(size) <= whole);
            self.require(is_part, span, "a piece must lie within its variable and be smaller than it");
        }
    }

    fn debug_node(&mut self, id: NodeId, kind: DebugKind) {
        let module = self.module;
        for (index, (field, &operand)) in kind.fields().iter().zip(module.operands(id)).enumerate() {
            let is_valid = match (field.ty, operand) {
                (FieldType::Tag, Metadata::Int(tag)) => allows_tag(kind, dwarf_name(field.ty, tag).unwrap_or_default()),
                (FieldType::Flags, Metadata::Int(flags)) => flags & BOTH_REFERENCE_FLAGS != BOTH_REFERENCE_FLAGS,
                (FieldType::Signed, Metadata::Int(count)) => count as i64 >= -1,
                (FieldType::Ref | FieldType::Node, _) => self.is_as_expected(operand, expected(kind, field.name)),
                _ => true,
            };
            if !is_valid {
                self.report(
                    module.operand_span(id, index),
                    format!("the '{}' of this {} is not valid", field.name, kind.keyword()),
                );
            }
        }
        let has_text = |id: NodeId, field| module.md_str(module.field(id, field)).is_some_and(|text| !text.is_empty());
        let is_zero = |field| module.field(id, field) == Metadata::Int(0);
        let (holds, complaint) = match kind {
            CompileUnit => (
                module.field(id, "file").as_node().is_none_or(|file| has_text(file, "filename")),
                "the unit's file has no name",
            ),
            GlobalVariable | DebugKind::Module => (has_text(id, "name"), "this debug node needs a name"),
            LexicalBlock => (!is_zero("line") || is_zero("column"), "a block with a column needs a line"),
            Expression => (expression_operations(module.operands(id)).is_some(), "the expression is malformed"),
            _ => return,
        };
        self.require(holds, module[id].span, complaint);
    }

    fn is_as_expected(&self, operand: Metadata, expected: Expected) -> bool {
        let module = self.module;
        let list = operand.as_node().filter(|&id| module[id].kind == NodeKind::Tuple).map(|id| module.operands(id));
        let all = |expected| list.is_some_and(|list| list.iter().all(|&item| self.is_as_expected(item, expected)));
        match (expected, operand) {
            (Expected::Always(kinds), _) => is_one_of(module, operand, kinds),
            (Expected::Anything, _) | (_, Metadata::Null) => true,
            (Expected::Named(_), Metadata::String(name)) => self.debug.identified[name].is_some(),
            (Expected::Maybe(kinds) | Expected::Named(kinds), _) => is_one_of(module, operand, kinds),
            (Expected::ListOf(kinds), _) => all(Expected::Always(kinds)),
            (Expected::ListOfTypes, _) => all(Expected::Named(TYPES)),
            (Expected::List, _) => list.is_some(),
            (Expected::Function, Metadata::Value(value)) => {
                module[module.constant_type(value)].pointee().is_some_and(|ty| module[ty].as_function().is_some())
            }
            (Expected::Variable, Metadata::Value(value)) => value.as_function().is_none(),
            _ => false,
        }
    }

    /// A call of `llvm.dbg.declare` or `llvm.dbg.value`.
    pub(super) fn debug_call(&mut self, body: &Body, id: InstId) {
        let (module, span, mut operands) = (self.module, body[id].span, body.metadata_operands(id));
        let [value, variable, expression] = [(); 3].map(|()| operands.next().unwrap_or_default());
        let is_value = value.as_value().is_some() || module.md_operands(value).is_some_and(<[_]>::is_empty);
        let fits =
            is_value && is_one_of(module, variable, &[LocalVariable]) && is_one_of(module, expression, &[Expression]);
        let (true, Some(variable), Some(location)) = (fits, variable.as_node(), body[id].location) else {
            return self.require(false, span, "a debug call needs a value, a DILocalVariable, a DIExpression and !dbg");
        };
        if let (Some(own), Some(located)) = (self.subprogram(variable), self.subprogram(location)) {
            let agrees = own == located || module.operands(own) == module.operands(located);
            self.require(agrees, span, "the variable and the !dbg location are in different subprograms");
        }
        let is_artificial =
            module.md_int(module.field(variable, "flags")).is_some_and(|flags| flags & ARTIFICIAL_FLAG != 0);
        if let (false, Some(&[.., Metadata::Int(BIT_PIECE), Metadata::Int(offset), Metadata::Int(size)])) =
            (is_artificial, module.md_operands(expression))
        {
            self.debug.pieces.push((variable, offset, size, span));
        }
    }

    /// The subprogram around a variable or location; `None` if its scopes lead elsewhere, or round in a circle.
    fn subprogram(&mut self, inner: NodeId) -> Option<NodeId> {
        let (mut path, mut scope) = (Vec::new(), self.module.field(inner, "scope"));
        let found = loop {
            let Some(id) = scope.as_node().filter(|_| is_one_of(self.module, scope, LOCAL_SCOPES)) else { break None };
            if is_one_of(self.module, scope, &[Subprogram]) {
                break Some(id);
            }
            if let Some(known) = self.debug.subprograms[id] {
                break known;
            }
            self.debug.subprograms[id] = Some(None);
            path.push(id);
            scope = self.module.field(id, "scope");
        };
        path.into_iter().for_each(|id| self.debug.subprograms[id] = Some(found));
        found
    }

    /// In bits; zero if it is not known.
    fn size_of_variable(&self, variable: NodeId) -> u64 {
        let mut ty = self.module.field(variable, "type");
        for _ in 0..dxlens_base::limits::MAX_NESTING {
            let named = if let Metadata::String(name) = ty { self.debug.identified[name] } else { ty.as_node() };
            let Some(id) = named else { break };
            match self.module.md_int(self.module.field(id, "size")) {
                Some(size @ 1..) => return size,
                _ if is_one_of(self.module, id.into(), &[DerivedType]) => ty = self.module.field(id, "baseType"),
                _ => break,
            }
        }
        0
    }
}
