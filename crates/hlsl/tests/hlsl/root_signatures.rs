use dxlens_spec::RootVersion;

use crate::{returning, run};

const MACROS: &str = "#define TEXT(x) #x\n#define SLOT(n) \"CBV(b\" TEXT(n) \"), \"\n#define RS SLOT(1) \\\n \"DescriptorTable(SRV(t0, numDescriptors=3, space=1))\"\n";

#[test]
fn attributes_defines_and_profiles_give_the_same_signature() {
    let shader = returning("0");
    let runs = [
        run("-T ps_6_0", &format!("{MACROS}[RootSignature(RS)]{shader}")),
        run("-T ps_6_0 -rootsig-define RS", &format!("{MACROS}{shader}")),
        run("-T rootsig_1_1 -E RS", &format!("{MACROS}what follows is not read")),
        run("", MACROS),
    ];
    for run in runs {
        let text = dxlens_reflect::root::to_hlsl(&run.clean().analysis.interface.root_signature.unwrap());
        assert!(text.starts_with("CBV(b1)") && text.contains("numDescriptors=3"), "{text}");
    }
    let old = run("-T rootsig_1_0 -E RS", MACROS).clean().analysis.interface.root_signature.unwrap();
    assert_eq!(old.version.value, RootVersion::V1_0);
}

#[test]
fn an_error_points_into_the_string() {
    let run = run(
        "-T ps_6_0",
        &format!("#define RS \"CBV(b0), \" \\\r\n \"SRV(t0, spce=1)\"\n[RootSignature(RS)]{}", returning("0")),
    );
    assert_eq!((run.text_at(run.errors()[0]), run.analysis.root_signature_has_errors), ("spce", true));
}

#[test]
fn only_a_resource_that_is_surely_used_has_to_be_bound() {
    let check = |value| {
        run(
            "-T ps_6_0",
            &format!("{MACROS}Buffer<float> albedo : register(t3, space1); [RootSignature(RS)]{}", returning(value)),
        )
    };
    assert_eq!(
        check("albedo[0]").errors()[0].message,
        "albedo (t3, space1) is not bound; parameter 1 covers t0-t2 in space1"
    );
    check("albedo[0] * 0").clean();
    let doubtful = check("sin(1.0) > 2 ? albedo[0] : 0");
    assert_eq!((doubtful.diagnostics.len(), doubtful.errors().len()), (1, 0));
}

#[test]
fn a_library_names_its_root_signatures() {
    let text = "GlobalRootSignature scene = { \"SRV(t0)\" }; LocalRootSignature hit = { \"CBV(b0)\" };
        RaytracingShaderConfig config = { 16, 8 };
        [shader(\"compute\")] [numthreads(1, 1, 1)] [RootSignature(\"UAV(u0)\")] void Clear() {}";
    let interface = run("-T lib_6_3", text).clean().analysis.interface;
    let names: Vec<&str> = interface.named_root_signatures.iter().map(|named| named.name.as_str()).collect();
    assert_eq!(
        (&names[..], interface.root_signature.is_none(), interface.buffers.len()),
        (&["scene", "hit", "Clear"][..], true, 0)
    );
}

#[test]
fn only_a_rootsig_profile_needs_its_macro() {
    let shader = r#"[RootSignature("CBV(b0)")] float4 main() : SV_Target { return 0; }"#;
    let passed_over = run("-T ps_6_0 -rootsig-define ABSENT", shader);
    assert!(passed_over.errors().is_empty());
    assert_eq!(passed_over.analysis.interface.root_signature.unwrap().parameters.len(), 1);
    assert_eq!(run("-T rootsig_1_1 -E ABSENT", shader).errors().len(), 1);
}
