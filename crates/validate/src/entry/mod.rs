//! Entry points: their properties and signatures, and what the code that they reach needs.

pub(crate) mod compatibility;
pub(crate) mod elements;
pub(crate) mod outputs;
pub(crate) mod packing;
pub(crate) mod stages;
pub(crate) mod tessellation;
pub(crate) mod threads;

use std::cell::Cell;
use std::ops::Deref;

use dxlens_base::Span;
use dxlens_dxil::metadata::{self, EntryPoint, PropertyTag};
use dxlens_ir::{FunctionId, NodeId};
use dxlens_spec::opcode::Op;
use dxlens_spec::{SemanticKind, ShaderKind, SignatureKind};

use crate::context::Context;
use crate::findings::At;

/// An entry point, and what the checks of its code have seen so far.
pub(crate) struct Entry<'a> {
    pub function: FunctionId,
    point: &'a EntryPoint,
    signatures: [Vec<Element<'a>>; 3],
    /// Which of the two coverage masks is read, and where.
    pub coverage: Cell<Option<(Op, At)>>,
    pub view_id_read: Cell<Option<At>>,
}

/// An element of a signature, and which of its columns the code touches.
pub(crate) struct Element<'a> {
    stated: &'a metadata::Element,
    pub name: &'a str,
    pub kind: SemanticKind,
    pub accessed_columns: Cell<u32>,
    /// These include columns that the element does not have.
    pub named_columns: Cell<u32>,
}

impl<'a> Entry<'a> {
    pub fn new(function: FunctionId, point: &'a EntryPoint) -> Entry<'a> {
        let element = |stated: &'a metadata::Element| Element {
            stated,
            name: stated.display_name(),
            kind: stated.kind(),
            accessed_columns: Cell::default(),
            named_columns: Cell::default(),
        };
        let signatures = point.signatures.each_ref().map(|elements| elements.iter().map(element).collect());
        Entry { function, point, signatures, coverage: Cell::default(), view_id_read: Cell::default() }
    }

    pub fn signature(&self, kind: SignatureKind) -> &[Element<'a>] {
        &self.signatures[kind as usize]
    }

    pub fn elements(&self) -> impl Iterator<Item = &Element<'a>> {
        self.signatures.iter().flatten()
    }

    /// The components of all elements of a signature.
    pub fn scalars(&self, kind: SignatureKind) -> u64 {
        let size = |element: &Element| u64::from(element.rows) * u64::from(element.columns);
        self.signature(kind).iter().map(size).fold(0, u64::saturating_add)
    }

    pub fn patch_constant_function(&self) -> Option<FunctionId> {
        self.tessellation.patch_constant_function.filter(|_| self.stage == ShaderKind::Hull)
    }

    /// How many vertices the stage sees at once; `None` if it has no input primitive.
    pub fn input_vertices(&self) -> Option<u32> {
        match self.stage {
            ShaderKind::Geometry => Some(self.geometry.input_primitive.vertex_count().unwrap_or(0)),
            ShaderKind::Hull | ShaderKind::Domain => Some(self.tessellation.input_control_points),
            _ => None,
        }
    }

    pub fn at(&self, span: Span) -> At {
        At::Property(self.function, span.or(self.span))
    }

    /// The node that holds a property's value.
    pub fn property_node(&self, cx: &Context, tag: PropertyTag) -> Option<NodeId> {
        let mut pairs = cx.module.operands(self.properties?).as_chunks::<2>().0.iter();
        pairs.rfind(|pair| cx.module.md_int(pair[0]) == Some(tag.0.into()))?[1].as_node()
    }

    /// The place of one number within a property, or else of the property or the entry point.
    pub fn field(&self, cx: &Context, tag: PropertyTag, index: usize) -> At {
        self.at(self.property_node(cx, tag).map_or(self.span_of(tag), |node| cx.module.operand_span(node, index)))
    }
}

impl Deref for Entry<'_> {
    type Target = EntryPoint;

    fn deref(&self) -> &EntryPoint {
        self.point
    }
}

/// The operands of an element's node.
#[derive(Clone, Copy)]
pub(crate) enum Field {
    Name = 1,
    ComponentType,
    Kind,
    Indices,
    Interpolation,
    Rows,
    Columns,
    Row,
    Column,
    Extras,
}

impl Element<'_> {
    pub fn field(&self, cx: &Context, field: Field) -> Span {
        self.node.map_or(self.span, |node| cx.module.operand_span(node, field as usize))
    }
}

impl Deref for Element<'_> {
    type Target = metadata::Element;

    fn deref(&self) -> &metadata::Element {
        self.stated
    }
}
