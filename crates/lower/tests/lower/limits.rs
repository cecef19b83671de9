//! Large inputs work, and runaway ones are refused.

use crate::{lower, lowered, run, shader};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn assert_refused(text: &str) {
    let (_, diagnostics) = lower(text);
    assert_eq!(diagnostics.iter().map(|it| it.rule.name).collect::<Vec<_>>(), ["Input.Limit"]);
}

/// `@f0` adds one to the buffer, and each further function calls the one before.
fn call_chain(depth: usize, calls: usize) -> String {
    let first =
        "define void @f0(ptr %p) {\n%x = load i32, ptr %p\n%y = add i32 %x, 1\nstore i32 %y, ptr %p\nret void\n}\n";
    let rest = lines(depth, |n| {
        format!(
            "define void @f{}(ptr %p) {{\n{}ret void\n}}",
            n + 1,
            format!("call void @f{n}(ptr %p)\n").repeat(calls)
        )
    });
    shader(&format!("{first}{rest}"), &format!("call void @f{depth}(ptr %buffer)"))
}

#[test]
fn a_deep_chain_of_calls_is_inlined() {
    assert_eq!(run(&lowered(&call_chain(3000, 1)), vec![0; 4]), [1, 0, 0, 0]);
    assert_eq!(run(&lowered(&call_chain(8, 2)), vec![0; 4]), [0, 1, 0, 0]);
}

#[test]
fn calls_that_double_at_each_level_are_refused() {
    assert_refused(&call_chain(100, 2));
}

#[test]
fn huge_values_variables_and_copies_are_refused() {
    let doubling = lines(100, |n| format!("%s{} = type {{ %s{n}, %s{n} }}", n + 1));
    assert_refused(&shader(&format!("%s0 = type {{ i32 }}\n{doubling}"), "store %s40 zeroinitializer, ptr %buffer"));
    assert_refused(&shader("", "%big = alloca [4000000000 x float]"));
    assert_refused(&shader("", "call void @llvm.memset.p0.i32(ptr %buffer, i8 0, i32 2000000000, i1 false)"));
}

#[test]
fn a_long_chain_of_variable_offsets_keeps_its_sum() {
    let steps =
        lines(2000, |n| format!("%p{} = getelementptr i32, ptr %p{n}, i32 %step\nstore i32 {n}, ptr %p{0}", n + 1));
    let text =
        shader("", &format!("%step = load i32, ptr %buffer\n%p0 = getelementptr i8, ptr %buffer, i32 0\n{steps}"));
    let mut bytes = vec![0; 4 * 2001];
    bytes[0] = 1;
    assert_eq!(run(&lowered(&text), bytes)[8000..], 1999u32.to_le_bytes());
}

#[test]
fn many_variables_across_many_branches_get_a_phi_each() {
    let count = 1000;
    let declare = lines(count, |n| format!("%v{n} = alloca i32\nstore i32 0, ptr %v{n}"));
    let branch = lines(count, |n| {
        format!("br i1 %c, label %a{n}, label %b{n}\na{n}:\nstore i32 1, ptr %v{n}\nbr label %b{n}\nb{n}:")
    });
    let sum = lines(count, |n| format!("%x{n} = load i32, ptr %v{n}\n%s{} = add i32 %s{n}, %x{n}", n + 1));
    let start = "%s0 = load i32, ptr %buffer\n%c = icmp eq i32 %s0, 0";
    let module = lowered(&shader("", &format!("{declare}{start}\n{branch}{sum}store i32 %s{count}, ptr %buffer")));
    assert_eq!(dxlens_ir::print(&module).matches(" = phi ").count(), count);
    assert_eq!(run(&module, vec![0; 4]), (count as u32).to_le_bytes());
}

#[test]
fn each_function_of_a_library_makes_only_its_own_handles() {
    let (count, ty) = (1500, r#"target("dx.RawBuffer", i32, 1, 0)"#);
    let bind =
        |n| format!("%h{n} = call {ty} @llvm.dx.resource.handlefrombinding(i32 0, i32 {n}, i32 1, i32 0, ptr null)");
    let update = format!("%slot = call i32 @llvm.dx.resource.updatecounter({ty} %h, i8 1)");
    let text = [
        "target triple = \"dxil-pc-shadermodel6.3-library\"\n".into(),
        "@llvm.global_ctors = appending global [1 x { i32, ptr }] [{ i32, ptr } { i32 0, ptr @bind }]\n".into(),
        format!(
            "define internal void @bind() {{\n{}ret void\n}}\n",
            lines(count, |n| format!("{}\nstore {ty} %h{n}, ptr @g{n}", bind(n)))
        ),
        lines(count, |n| format!("@g{n} = internal global {ty} poison")),
        lines(count, |n| format!("define void @f{n}() {{\n%h = load {ty}, ptr @g{n}\n{update}\nret void\n}}")),
    ];
    assert_eq!(dxlens_ir::print(&lowered(&text.concat())).matches("(i32 160,").count(), count);
}

#[test]
fn types_nested_to_the_limit_are_lowered() {
    let ty = format!("{}i32{}", "[1 x ".repeat(250), "]".repeat(250));
    let body = format!(
        "%v = load {ty}, ptr %buffer\n%next = getelementptr {ty}, ptr %buffer, i32 1\nstore {ty} %v, ptr %next"
    );
    let copy = move || run(&lowered(&shader("", &body)), vec![1, 2, 3, 4, 0, 0, 0, 0]);
    let copied = std::thread::Builder::new().stack_size(16 << 20).spawn(copy).unwrap().join().unwrap();
    assert_eq!(copied, [1, 2, 3, 4, 1, 2, 3, 4]);
}

#[test]
fn unaligned_values_in_elements_of_any_stride_are_put_together() {
    for stride in 5..9 {
        for (flags, ty) in
            [("", "i32"), ("!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"dx.nativelowprec\", i32 1}", "i24")]
        {
            let body = format!(
                "%odd = getelementptr i8, ptr %buffer, i32 1\n%v = load {ty}, ptr %odd\n%w = trunc {ty} %v to i17\n%r = zext i17 %w to i32\nstore i32 %r, ptr %buffer"
            );
            let text =
                shader(flags, &body).replace("\"dx.RawBuffer\", i8", &format!("\"dx.RawBuffer\", [{stride} x i8]"));
            assert_eq!(run(&lowered(&text), vec![9, 1, 2, 3, 4, 9, 9, 9])[..4], [1, 2, 1, 0], "stride {stride}");
        }
    }
}
