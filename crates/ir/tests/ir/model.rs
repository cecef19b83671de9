//! Building and editing modules.

use dxlens_base::Span;
use dxlens_ir::*;

use crate::{DEBUG, parse_clean};

#[test]
fn a_built_function_prints_and_can_be_edited() {
    let mut module = Module::default();
    let (ty, attributes) =
        (module.function_type(TypeId::FLOAT, &[TypeId::FLOAT]), module.function_attributes(&["readnone", "nounwind"]));
    let function = module.declare_function("twice", ty, attributes);
    let mut body = std::mem::take(&mut module[function].body);
    let entry = body.add_block(StrId::EMPTY, Span::NONE);
    let mut builder = Builder::new(&mut module, &mut body, entry);
    let inner = builder.call(function, &[Value::Arg(0)]);
    let sum = builder.binary(BinaryOp::FAdd, Flags::FAST, inner, inner);
    builder.ret(Some(sum));
    let half = module.const_f32(0.5);
    body.map_values(&mut |value| if value == inner { half } else { value });
    body.retain(&mut |id| Value::Inst(id) != inner);
    module[function].body = body;
    let expected = "\n; Function Attrs: nounwind readnone\ndefine float @twice(float) #0 {\n  \
                    %2 = fadd fast float 5.000000e-01, 5.000000e-01\n  ret float %2\n}\n\nattributes #0 = { nounwind readnone }\n";
    assert_eq!(print(&module), expected);
}

#[test]
fn names_stay_unique_and_removal_frees_them() {
    let mut module = parse_clean("@a = global i8 0\n@b = global i8 0\n!list = !{!0}\n!0 = !{i8* @a, i8* @b}");
    let [a, b] = ["a", "b"].map(|name| module.find_symbol(name).unwrap());
    let name = module.intern("a");
    module.rename(b, name);
    assert_eq!(module.find_symbol("a.1"), Some(b));
    module.remove(a);
    assert_eq!(module.find_symbol("a"), None);
    assert!(print(&module).ends_with("!0 = !{null, i8* @a.1}\n"));
}

#[test]
fn stripping_leaves_the_code_or_the_declarations() {
    let mut module = parse_clean(DEBUG);
    assert!(print(&module.without_bodies()).contains("declare void @main()\n"));
    module.strip_debug_info();
    assert!(
        print(&module)
            .contains("{\n  %1 = alloca i32\n  %2 = load i32, i32* @count\n  ret void\n}\n\n!llvm.module.flags")
    );
}
