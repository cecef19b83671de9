//! From parameters, with their structs and arrays, to single values with semantics.

use dxlens_spec::{SemanticKind, split_semantic};

use crate::builtin::Shape;
use crate::declare::{FunctionId, Length, Numeric, Program, Ty, TypeId};
use crate::symbol::word;
use crate::syntax::{Declarator, Modifiers, Name, TypeExprId};
use crate::token::Extent;

/// The most fields and array elements in one parameter: far more than a signature can hold.
const MAX_PARTS: u32 = 4096;

const INTERPOLATION: [crate::symbol::Symbol; 5] =
    [word::NOINTERPOLATION, word::LINEAR, word::NOPERSPECTIVE, word::CENTROID, word::SAMPLE];

/// A function's result or one of its parameters.
pub struct Port<'a> {
    pub name: &'a str,
    pub at: Extent,
    pub ty: TypeId,
    /// A result has `out`.
    pub modifiers: Modifiers,
    pub semantic: Option<Name>,
}

impl<'a> Port<'a> {
    /// The result first, unless it is `void`.
    pub fn all(program: &mut Program<'a>, id: FunctionId) -> Vec<Port<'a>> {
        let function = program.functions[id];
        let mut port = |written: TypeExprId, declarator: &Declarator| {
            // Errors in these types were reported where the function was declared.
            let ty = program.quietly(|program| {
                let base = program.resolve_type(function.scope, written);
                program.declared_type(function.scope, base, declarator)
            });
            let (name, at) = (program.text(declarator.name.symbol), declarator.name.at());
            Port { name, at, ty, modifiers: program.modifiers(written), semantic: declarator.semantic() }
        };
        let mut result = Port { name: "return", ..port(function.syntax.result, &function.syntax.declarator) };
        result.modifiers.insert(word::OUT);
        let parameters = function.syntax.parameters.iter().map(|parameter| port(parameter.ty, &parameter.declarator));
        let mut ports: Vec<Port<'a>> = std::iter::once(result).chain(parameters).collect();
        ports.retain(|port| program.types[port.ty] != Ty::Void);
        ports
    }
}

/// A value that is no struct.
pub struct Leaf {
    /// `input.light.color`.
    pub path: String,
    pub at: Extent,
    /// The type inside its arrays.
    pub ty: TypeId,
    pub semantic: Option<Name>,
    /// Those of the innermost declaration that has any for interpolation.
    pub interpolation: Modifiers,
    /// The semantic index of each row.
    pub indices: Vec<u32>,
}

/// A parameter has more parts than are looked at.
pub struct TooLarge;

/// The rows and columns of a signature that a number takes.
pub fn extent(program: &Program<'_>, numeric: Numeric) -> (u32, u32) {
    match numeric.shape {
        Shape::Matrix(rows, columns) if program.is_row_major(numeric) => (rows, columns),
        Shape::Matrix(rows, columns) => (columns, rows),
        shape => (1, shape.components()),
    }
}

struct Walk<'a, 'p> {
    program: &'p Program<'a>,
    leaves: Vec<Leaf>,
    /// The leaf that comes next; each element of an array goes over the same leaves.
    cursor: usize,
    /// The semantic that covers the current value, and its next index.
    group: Option<(Name, u32)>,
    path: String,
    parts: u32,
}

/// The leaves of `ty`, which is the port's type or that of one of its vertices.
pub fn leaves(program: &Program<'_>, port: &Port<'_>, ty: TypeId) -> Result<Vec<Leaf>, TooLarge> {
    let mut walk = Walk { program, leaves: Vec::new(), cursor: 0, group: None, path: port.name.to_owned(), parts: 0 };
    walk.declaration(ty, port.semantic, port.modifiers, port.at)?;
    Ok(walk.leaves)
}

pub fn gives_tess_factors(program: &mut Program<'_>, id: FunctionId) -> bool {
    let ports = Port::all(program, id);
    let outputs =
        ports.iter().filter(|port| port.modifiers.is_output()).filter_map(|port| leaves(program, port, port.ty).ok());
    let kind = |name: Name| SemanticKind::of(split_semantic(program.text(name.symbol)).0);
    outputs.flatten().any(|leaf| leaf.semantic.map(kind) == Some(SemanticKind::TessFactor))
}

impl Walk<'_, '_> {
    /// A semantic on a struct overrides those of its fields.
    fn declaration(
        &mut self,
        ty: TypeId,
        semantic: Option<Name>,
        interpolation: Modifiers,
        at: Extent,
    ) -> Result<(), TooLarge> {
        let Some(semantic) = semantic.filter(|_| self.group.is_none()) else {
            return self.value(ty, interpolation, at);
        };
        let first = split_semantic(self.program.text(semantic.symbol)).1;
        let continued =
            self.leaves.get(self.cursor).and_then(|leaf| leaf.indices.last()).map(|last| last.saturating_add(1));
        self.group = Some((semantic, continued.unwrap_or(first)));
        self.value(ty, interpolation, at)?;
        self.group = None;
        Ok(())
    }

    fn value(&mut self, ty: TypeId, interpolation: Modifiers, at: Extent) -> Result<(), TooLarge> {
        self.parts += 1;
        if self.parts > MAX_PARTS {
            return Err(TooLarge);
        }
        match self.program.types[ty] {
            Ty::Array(element, Length::Known(count)) => {
                let first = self.cursor;
                for _ in 0..count {
                    self.cursor = first;
                    self.value(element, interpolation, at)?;
                }
            }
            Ty::Record(record) => {
                let mut free_bits = 0;
                for field in &self.program.records[record].fields {
                    // Bit-fields that share their storage are one value.
                    if field.bit_width.is_some_and(|width| width <= free_bits) {
                        free_bits = field.bit_width.filter(|&width| width > 0).map_or(0, |width| free_bits - width);
                        continue;
                    }
                    let unit = self
                        .program
                        .types
                        .as_numeric(field.ty)
                        .map_or(0, |numeric| numeric.primitive.scalar().size() as u32 * 8);
                    free_bits = field.bit_width.map_or(0, |width| unit.saturating_sub(width));
                    let length = self.path.len();
                    self.path.extend([".", field.name].into_iter().filter(|_| !field.name.is_empty()));
                    let own = INTERPOLATION.iter().any(|&keyword| field.modifiers.has(keyword));
                    let semantic = field.source.and_then(|(_, declarator)| declarator.semantic());
                    self.declaration(field.ty, semantic, if own { field.modifiers } else { interpolation }, field.at)?;
                    self.path.truncate(length);
                }
            }
            Ty::Array(..) => self.leaf(crate::declare::Types::UNKNOWN, interpolation, at),
            _ => self.leaf(ty, interpolation, at),
        }
        Ok(())
    }

    fn leaf(&mut self, ty: TypeId, interpolation: Modifiers, at: Extent) {
        if self.cursor == self.leaves.len() {
            let semantic = self.group.map(|group| group.0);
            self.leaves.push(Leaf { path: self.path.clone(), at, ty, semantic, interpolation, indices: Vec::new() });
        }
        let rows = self.program.types.as_numeric(ty).map_or(1, |numeric| extent(self.program, numeric).0);
        if let Some((_, next)) = &mut self.group {
            self.leaves[self.cursor].indices.extend((0..rows).map(|row| next.saturating_add(row)));
            *next = next.saturating_add(rows);
        }
        self.cursor += 1;
    }
}
