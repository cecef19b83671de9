use dxlens_dxil::ops::{self, Handles, ResourceIndex};
use dxlens_dxil::{OpCall, ResourceProperties};
use dxlens_ir::{Module, TypeId, Value};
use dxlens_spec::opcode::Op;

use crate::*;

#[test]
fn dxcs_declarations_have_the_expected_names_and_types() {
    for fixture in ALL {
        let module = &parse(fixture.listing).module;
        for (_, function) in module.functions() {
            for call in function.body.insts().filter_map(|id| OpCall::at(module, &function.body, id)) {
                let (op, ty) = (call.op, module[call.function].symbol.value_type);
                let overloads = ops::overloads_of(module, op, ty).unwrap();
                assert_eq!(ops::function_name(module, op, &overloads), module.function_name(call.function));
                assert!(ops::is_overload_legal(module, op, &overloads), "{op:?}");
                assert!(ops::has_function_type(module, op, &overloads, false, ty), "{op:?}");
            }
        }
    }
}

#[test]
fn declaring_adds_the_function_and_its_types_once() {
    let mut module = Module::default();
    let first = ops::declare(&mut module, Op::CBufferLoadLegacy, &[TypeId::HALF], true);
    assert_eq!(ops::declare(&mut module, Op::CBufferLoadLegacy, &[TypeId::HALF], true), first);
    let vector = module.vector_type(TypeId::FLOAT, 5);
    ops::declare(&mut module, Op::IsNaN, &[vector], true);
    let text = dxlens_ir::print(&module);
    assert!(text.contains("declare %dx.types.CBufRet.f16.8 @dx.op.cbufferLoadLegacy.f16(i32, %dx.types.Handle, i32)"));
    assert!(text.contains("declare <5 x i1> @dx.op.isSpecialFloat.v5f32(i32, <5 x float>)"));
    assert!(!ops::is_overload_legal(&module, Op::Sin, &[TypeId::DOUBLE]));
}

#[test]
fn handles_lead_to_records_that_give_their_annotations() {
    let Shader { module, metadata, .. } = &parse(PIXEL.listing);
    let (body, index) = (&module[module.find_function("main").unwrap()].body, ResourceIndex::new(&metadata.resources));
    let mut handles = Handles::new(module, body, &index);
    let calls = body.insts().filter_map(|id| OpCall::at(module, body, id));
    let annotated: Vec<_> =
        calls.filter(|call| call.op == Op::AnnotateHandle).map(|call| Value::Inst(call.inst)).collect();
    assert!(annotated.len() >= 4);
    for handle in annotated {
        let (stated, resource) = (handles.properties(handle).unwrap(), handles.resource(handle).unwrap());
        assert_eq!(ResourceProperties::of(module, resource).with_alignment(1), stated.with_alignment(1));
    }
}
