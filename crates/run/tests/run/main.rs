//! Runs the program on a container.

use dxlens_base::{Diagnostics, Links};
use dxlens_dxil::{Extras, Shader};
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

fn container() -> Vec<u8> {
    let mut diagnostics = Diagnostics::default();
    let module = dxlens_ir::parse(include_str!("doubling.ll"), &mut diagnostics);
    assert!(!diagnostics.has_errors());
    dxlens_dxil::assemble(&Shader::new(module), &Extras::default(), &mut Links::default())
}

/// The exit status and all that is printed, for a buffer of 1.0, a denormal and -2.0.
fn run(name: &str, container: &[u8], register: u32) -> (i32, String) {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let job = path.with_extension("json");
    let buffer = format!(r#"{{"class": "uav", "register": {register}, "hex": "0000803f01000000000000c0"}}"#);
    fs::write(&path, container).unwrap();
    fs::write(&job, format!(r#"{{"groups": [2, 1, 1], "buffers": [{buffer}]}}"#)).unwrap();
    let output =
        Command::new(env!("CARGO_BIN_EXE_dxlens-run")).arg(path).stdin(File::open(job).unwrap()).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap().trim().into())
}

#[test]
fn denormals_are_flushed_and_writes_out_of_bounds_do_nothing() {
    assert_eq!(run("doubling", &container(), 3), (0, r#"["0000004000000000000080c0"]"#.into()));
}

#[test]
fn a_missing_buffer_is_named() {
    assert_eq!(run("unbound", &container(), 0), (1, "error: the job has no buffer at u3, space0".into()));
}

#[test]
fn a_truncated_container_is_refused() {
    let whole = container();
    assert_eq!(run("truncated", &whole[..whole.len() / 2], 3).0, 1);
}
