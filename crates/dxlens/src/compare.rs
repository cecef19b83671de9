//! What differs between two inputs.

use dxlens_advice::Change;
use dxlens_container::Difference;

use crate::Analysis;

/// The differences between two inputs.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// Of layouts, bindings, signatures and root signatures, matched by name.
    pub changes: Vec<Change>,
    /// Of the containers, part by part and field by field; empty unless both inputs have one.
    pub fields: Vec<Difference>,
    /// Whether only one of the inputs has a container.
    pub lacks_container: bool,
}

impl Comparison {
    /// Whether nothing differs.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.fields.is_empty() && !self.lacks_container
    }
}

/// Compares two inputs of any kinds.
///
/// ```
/// use dxlens::{Analysis, Input, Settings};
///
/// let read = |source| Analysis::new(Input::text("a.hlsl", source), &Settings::default());
/// let before = read("cbuffer Frame { float time; float2 size; };");
/// let after = read("cbuffer Frame { float time; float2 jitter; float2 size; };");
/// let comparison = dxlens::compare::diff(&before, &after);
/// assert!(comparison.changes.iter().any(|change| change.path.contains("size")));
/// ```
pub fn diff(before: &Analysis, after: &Analysis) -> Comparison {
    // This comes first, so that its working memory is free again before the trees are made.
    let changes = dxlens_advice::diff(before.interface(), after.interface());
    let trees = before.field_tree().zip(after.field_tree());
    Comparison {
        changes,
        fields: trees.map(|(before, after)| dxlens_container::diff(before, after)).unwrap_or_default(),
        lacks_container: before.container().is_some() != after.container().is_some(),
    }
}
