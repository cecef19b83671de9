use dxlens_hlsl::Options;

fn parse(line: &str) -> Result<(Options, Vec<String>), String> {
    Options::parse(&Options::split(line)).map_err(|error| error.to_string())
}

#[test]
fn joined_separate_and_slash_forms_agree() {
    let separate = parse("-T ps_6_6 -E Shade -D A=1 -I inc -HV 2018 -Zpr -pack-optimized a.hlsl").unwrap();
    assert_eq!(parse("dxc.exe /Tps_6_6 /E Shade /DA=1 /Iinc -HV 2018 /Zpr -pack_optimized a.hlsl").unwrap(), separate);
    assert_eq!(separate.0.profile.unwrap().to_string(), "ps_6_6");
    assert_eq!((separate.0.defines, separate.1), (vec!["A=1".to_owned()], vec!["a.hlsl".to_owned()]));
}

#[test]
fn paths_are_inputs_even_where_they_start_like_flags() {
    let paths = ["/Data/a.hlsl", "/opt/a.hlsl", "/Temp/a.hlsl", "/Images/blur.hlsl", "-", "my shader.hlsl"];
    assert_eq!(Options::parse(&paths).unwrap(), (Options::default(), paths.map(str::to_owned).to_vec()));
    assert_eq!(Options::split("-I \"my folder\" \\\n -Od"), ["-I", "my folder", "-Od"]);
}

#[test]
fn flags_for_code_generation_change_nothing() {
    assert_eq!(
        parse("-O3 -Zi -Qembed_debug -Wno-conversion -Fd out.pdb -all_resources_bound -denorm ftz").unwrap(),
        Default::default()
    );
}

#[test]
fn a_bad_flag_is_named() {
    for (line, words) in [
        ("-frobnicate", "-frobnicate is not a flag"),
        ("-T ps_7_0", "not `ps_7_0`"),
        ("-E", "-E needs a value"),
        ("-HV 2019", "2016, 2017"),
        ("-spirv", "other than DXIL"),
        ("-T vs_6_0 -enable-16bit-types", "6.2"),
    ] {
        assert!(parse(line).unwrap_err().contains(words), "{line}");
    }
}
