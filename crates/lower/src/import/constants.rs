//! Constants as scalars.

use super::*;
use dxlens_ir::ConstKind;

impl Importer<'_, '_> {
    pub(super) fn constant(&mut self, value: ir::Value) -> Option<Values> {
        let id = match value {
            ir::Value::Const(id) => id,
            ir::Value::Global(global) => return Some(Values::from([Value::Object(self.global(global)?)])),
            ir::Value::Metadata(_) => return Some(Values::new()),
            _ => return None,
        };
        let constant = &self.module[id];
        let types = self.types(constant.ty)?;
        match &constant.kind {
            &ConstKind::Int(bits) | &ConstKind::Float(bits) => {
                Some(types.iter().map(|&ty| Value::Const(ty, bits)).collect())
            }
            ConstKind::Null => Some(types.into_iter().map(Value::zero).collect()),
            ConstKind::Undef | ConstKind::Poison => Some(types.into_iter().map(Value::Undef).collect()),
            ConstKind::Aggregate(elements) => self.concatenate(elements),
            ConstKind::Expr { op, operands, .. } => self.expression(*op, operands, &types),
            _ => None,
        }
    }

    pub(super) fn concatenate(&mut self, values: &[ir::Value]) -> Option<Values> {
        let mut scalars = Values::new();
        for &value in values {
            scalars.extend(self.values(value)?);
        }
        Some(scalars)
    }
}
