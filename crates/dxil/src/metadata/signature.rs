//! The elements of signatures.

use dxlens_base::Span;
use dxlens_ir::NodeId;
use dxlens_reflect::{Location, SignatureElement};
use dxlens_spec::{ComponentType, InterpolationMode, Interpretation, SemanticKind, SigPoint, split_semantic};

/// A signature element as stated. Its ID is its position, whatever `stated_id` says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Element {
    pub stated_id: u32,
    pub name: String,
    pub component_type: ComponentType,
    pub stated_kind: SemanticKind,
    /// A system value that states none has index 0.
    pub indices: Vec<u32>,
    pub interpolation: InterpolationMode,
    pub rows: u32,
    pub columns: u32,
    /// -1 for no register.
    pub start_row: i32,
    pub start_column: i32,
    pub stream: u32,
    pub dynamic_mask: u32,
    pub usage_mask: u32,
    /// Where it is used; `None` in a signature that the stage does not have.
    pub point: Option<SigPoint>,
    pub node: Option<NodeId>,
    pub span: Span,
}

impl Element {
    /// An element of the signature at `point`.
    pub fn new(element: &SignatureElement, point: Option<SigPoint>) -> Element {
        Element {
            stated_id: element.id,
            name: element.name.clone(),
            component_type: element.component_type,
            stated_kind: element.kind,
            indices: element.indices.clone(),
            interpolation: element.interpolation,
            rows: element.rows,
            columns: element.columns,
            start_row: element.location.map_or(-1, |location| location.row as i32),
            start_column: element.location.map_or(-1, |location| location.column as i32),
            stream: element.stream,
            dynamic_mask: element.dynamic_mask,
            usage_mask: element.usage_mask.unwrap_or(0),
            point: point.map(|point| point.origin_of(element.kind)),
            node: None,
            span: element.span,
        }
    }

    /// How the stated kind is treated at the element's point in the newest shader model.
    pub fn interpretation(&self) -> Interpretation {
        self.point.map_or(Interpretation::NA, |point| point.entry(self.stated_kind).0)
    }

    /// The kind that counts: `Arbitrary` where a system value means nothing special, `Invalid` where it is not allowed.
    pub fn kind(&self) -> SemanticKind {
        match self.interpretation() {
            Interpretation::NA => SemanticKind::Invalid,
            Interpretation::Arb => SemanticKind::Arbitrary,
            _ => self.stated_kind,
        }
    }

    /// The name in parts and listings, where a system value has its usual spelling.
    pub fn display_name(&self) -> &str {
        match self.kind() {
            SemanticKind::Arbitrary | SemanticKind::Invalid => &self.name,
            kind => kind.label().unwrap_or(&self.name),
        }
    }

    /// [`Element::display_name`] without digits at its end.
    pub fn semantic(&self) -> &str {
        split_semantic(self.display_name()).0
    }

    /// The component type, with four packed bytes counting as a `uint`.
    pub fn stored_type(&self) -> ComponentType {
        match self.component_type {
            ComponentType::PackedS8x32 | ComponentType::PackedU8x32 => ComponentType::U32,
            other => other,
        }
    }

    pub fn is_allocated(&self) -> bool {
        self.start_row != -1 && self.start_column != -1
    }

    pub fn location(&self) -> Option<Location> {
        self.is_allocated().then_some(Location { row: self.start_row as u32, column: self.start_column as u32 })
    }

    /// The element at position `id`, for reflection and for the signature parts.
    pub fn reflect(&self, id: usize, usage_is_known: bool) -> SignatureElement {
        SignatureElement {
            id: id as u32,
            name: self.display_name().to_owned(),
            span: self.span,
            kind: self.kind(),
            indices: self.indices.clone(),
            component_type: self.stored_type(),
            interpolation: self.interpolation,
            rows: self.rows,
            columns: self.columns,
            location: self.location(),
            stream: self.stream,
            dynamic_mask: self.dynamic_mask,
            usage_mask: usage_is_known.then_some(self.usage_mask),
            ..SignatureElement::default()
        }
    }
}
