use crate::{reflect, rule_names, seeded};
use dxlens_advice::{generate_root_signature, root_map, root_signature_cpp};
use dxlens_base::{Diagnostics, Span};
use dxlens_reflect::{Binding, Count, Interface, Resource, RootSignature, root};
use dxlens_spec::{ResourceClass, ShaderKind, ShaderModel};
use proptest::prelude::*;

const PIPELINE: &str = "cbuffer Camera : register(b0) { float4x4 view; };
    Texture2D<float4> colour : register(t0); Texture2D<float4> bumps : register(t1);
    Texture2D<float4> decals[] : register(t0, space1); Texture2D<float4> unused : register(t9);
    SamplerState smooth : register(s0);
    float4 vertex(float4 p : POSITION) : SV_Position { return mul(view, p); }
    float4 pixel(float2 uv : UV) : SV_Target { return colour.Sample(smooth, uv) + bumps[uv] + decals[1][uv] + view[0]; }";

fn stages() -> [Interface; 2] {
    ["-T vs_6_0 -E vertex", "-T ps_6_0 -E pixel"].map(|flags| reflect(flags, PIPELINE))
}

fn parse(text: &str) -> RootSignature {
    root::parse(text, root::ParseOptions::default(), &|_| Span::NONE, &mut Diagnostics::default())
}

#[test]
fn a_proposal_shares_what_stages_share() {
    let signature = generate_root_signature(&stages().each_ref(), &mut Diagnostics::default());
    let expected = "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), CBV(b0), \
        DescriptorTable(SRV(t0, numDescriptors=2), visibility=SHADER_VISIBILITY_PIXEL), \
        DescriptorTable(Sampler(s0), visibility=SHADER_VISIBILITY_PIXEL), \
        DescriptorTable(SRV(t0, numDescriptors=unbounded, space=1), visibility=SHADER_VISIBILITY_PIXEL)";
    assert_eq!(root::to_hlsl(&signature), expected);
}

#[test]
fn a_resource_with_no_register_is_left_out_with_a_warning() {
    let shader = Interface { resources: vec![Resource::default()], ..Interface::default() };
    let mut diagnostics = Diagnostics::default();
    assert_eq!(generate_root_signature(&[&shader], &mut diagnostics).parameters, []);
    assert_eq!(rule_names(&diagnostics), ["RootSignature.UnknownRegister"]);
}

#[test]
fn the_map_says_what_each_slot_feeds() {
    let signature =
        parse("CBV(b0), DescriptorTable(UAV(u0, numDescriptors=4), SRV(t0, numDescriptors=2)), StaticSampler(s0)");
    let map = root_map(&signature, &[&stages()[1]]);
    let names = |feeds: &[dxlens_advice::Feed]| feeds.iter().map(|feed| &*feed.name).collect::<Vec<_>>().join(" ");
    let textures = &map.parameters[1].slots[1];
    assert_eq!((map.cost, textures.slot.table_offset), (3, Some(4)));
    assert_eq!(
        [&textures.feeds, &map.samplers[0].feeds, &map.unbound].map(|feeds| names(feeds)),
        ["colour bumps", "smooth", "decals"]
    );
}

#[test]
fn cpp_uses_d3d12s_names() {
    let text = root_signature_cpp(&parse(
        "RootConstants(num32BitConstants=4, b1), DescriptorTable(Sampler(s0, numDescriptors=unbounded)), \
        StaticSampler(s0, space=1, addressU=TEXTURE_ADDRESS_MIRROR_ONCE, mipLODBias=2)",
    ));
    for line in [
        "parameters[0].ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS;",
        "{ D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER, UINT_MAX, 0, 0, D3D12_DESCRIPTOR_RANGE_FLAG_NONE, D3D12_",
        "samplers[0].AddressU = D3D12_TEXTURE_ADDRESS_MODE_MIRROR_ONCE;",
        "samplers[0].MipLODBias = 2.0f;",
        "desc.Desc_1_1.NumParameters = 2;",
    ] {
        assert!(text.contains(line), "{line}\n{text}");
    }
}

fn any_shader() -> impl Strategy<Value = Interface> {
    let count = prop_oneof![6 => (1..4u32).prop_map(Count::Bounded), 1 => Just(Count::Unbounded), 1 => Just(Count::Bounded(1 << 31))];
    let resource = (0..4u32, 0..12u32, 0..8u32, count, "[ab]?").prop_map(|(class, space, register, count, name)| {
        Resource { name, binding: Binding::new(ResourceClass(class), space, register, count), ..Resource::default() }
    });
    (0..6u32, prop::collection::vec(resource, 0..40)).prop_map(|(stage, resources)| Interface {
        model: Some(ShaderModel::new(ShaderKind(stage), 6, 0)),
        resources,
        ..Interface::default()
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_proposal_is_valid_for_each_of_its_shaders(shaders in prop::collection::vec(any_shader(), 1..5)) {
        let mut diagnostics = Diagnostics::default();
        let signature = generate_root_signature(&shaders.iter().collect::<Vec<_>>(), &mut diagnostics);
        for shader in &shaders {
            root::check_shader(&signature, shader.stage().unwrap(), &shader.resources, &mut diagnostics);
        }
        prop_assert!(diagnostics.is_empty(), "{}", diagnostics[0].message);
        prop_assert!(signature.cost() <= root::MAX_COST);
    }
}
