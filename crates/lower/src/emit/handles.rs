use super::code::Writer;
use crate::scalar::*;
use dxlens_ir::{self as ir, TypeId};
impl Writer<'_, '_> {
    pub(super) fn call(&mut self, op: DxOp, overload: TypeId, args: &[ir::Value]) -> Option<ir::Value> { None }
    pub(super) fn handle(&mut self, resource: ResourceId, index: Value, non_uniform: ir::Value) -> Option<ir::Value> { None }
}
