use crate::{Run, joined, returning, run};

/// `name:registers,space:assignment` for each resource.
fn table(run: &Run) -> String {
    let rows = run.analysis.interface.resources.iter();
    joined(rows.map(|row| {
        format!("{}:{}:{}", row.name, row.binding.to_string().replace(", space", "/"), row.assignment.name())
    }))
}

#[test]
fn open_registers_go_to_what_is_used_around_the_stated_ones() {
    let text = "Buffer<float> idle, one, pair[2], fixed : register(t2), unneeded : register(t0), apart : register(space3), rest[];
        tbuffer T { float t; } cbuffer C { float c; } float loose;".to_owned();
    let run = run("-T ps_6_0", &(text + &returning("one[0] + pair[1][0] + fixed[0] + apart[0] + c + loose"))).clean();
    assert_eq!(
        table(&run),
        "$Globals:b0/0:implicit idle:t?:unassigned one:t0/0:implicit pair:t3-t4/0:implicit fixed:t2/0:explicit \
         unneeded:t0/0:explicit apart:t0/3:implicit rest:t?:unassigned T:t?:unassigned C:b1/0:implicit"
    );
}

#[test]
fn resources_in_structs_count_on_from_the_variable_s_registers() {
    let text =
        "struct Layer { Buffer<float> maps[2]; SamplerState filter; }; Layer layer : register(t4) : register(s1);";
    let run = run("-T ps_6_0", &(text.to_owned() + &returning("layer.maps[1][0]"))).clean();
    assert_eq!(run.needed(), "layer.maps.1");
    assert!(table(&run).ends_with("layer.maps.0:t4/0:explicit layer.maps.1:t5/0:explicit layer.filter:s1/0:explicit"));
}

#[test]
fn a_library_leaves_registers_open_unless_it_has_a_space_for_them() {
    let text = "RWBuffer<float> a, b; void hidden() { a[0] = 1; } export void shown() { b[0] = 1; }";
    assert_eq!(table(&run("-T lib_6_3", text).clean()), "a:u?:unassigned b:u?:unassigned");
    assert_eq!(table(&run("-T lib_6_3 -auto-binding-space 7", text).clean()), "a:u?:unassigned b:u0/7:implicit");
    assert_eq!(run("-T lib_6_3 -default-linkage external", text).clean().needed(), "a b");
}

#[test]
fn a_register_that_hangs_on_dropped_code_is_uncertain() {
    let text = "Buffer<float> early, dropped, late; float4 main() : SV_Target { float x = dropped[0]; return early[0] + late[0]; }";
    assert_eq!(table(&run("-T ps_6_0", text).clean()), "early:t0/0:implicit dropped:t?:unassigned late:t1/0:uncertain");
}

#[test]
fn only_resources_that_are_used_can_overlap() {
    let text = "Buffer<float> many[] : register(t1), one : register(t9);".to_owned();
    run("-T ps_6_0", &(text.clone() + &returning("one[0]"))).clean();
    let run = run("-T ps_6_0", &(text + &returning("one[0] + many[0][0]")));
    assert_eq!(run.errors()[0].message, "one (t9, space0) overlaps many (t1 and up, space0)");
}

#[test]
fn registers_are_compared_between_entry_points() {
    let text = "Buffer<float> a, b; float4 vs() : SV_Position { return b[0]; } float4 ps() : SV_Target { return a[0] + b[0]; }";
    let run = run("-E ps", text).clean();
    let found = run.resource("b").registers_by_entry.iter().map(|found| format!("{}={}", found.entry, found.register));
    assert_eq!(joined(found), "ps=1 vs=0");
}

#[test]
fn types_and_uses_describe_a_resource() {
    let text = "globallycoherent RWTexture2D<unorm float2> image; RWStructuredBuffer<float3> counted, plain;
        [numthreads(1, 1, 1)] void main() {
            Buffer<float> source = ResourceDescriptorHeap[0];
            plain[counted.IncrementCounter()] = source[0];
        }";
    let run = run("-T cs_6_6", text).clean();
    let (image, interface) = (run.resource("image"), &run.analysis.interface);
    assert_eq!(
        (image.element_type.unwrap().label(), image.element_count, image.globally_coherent),
        (Some("unorm_f32"), Some(2), true)
    );
    assert_eq!(
        (run.resource("counted").has_counter, run.resource("plain").has_counter, run.resource("plain").size),
        (true, false, Some(12))
    );
    assert_eq!((interface.uses_resource_heap, interface.uses_sampler_heap), (true, false));
}
