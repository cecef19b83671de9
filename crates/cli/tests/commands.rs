//! The program as a shell runs it.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::TempDir;

const SCENE: &str = include_str!("../../dxlens/tests/fixtures/scene.hlsl");
const LISTING: &str = include_str!("../../dxlens/tests/fixtures/listing.ll");

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = TempDir::new().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Folder(folder)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dxlens"));
        command.args(line.split(' ')).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command
    }

    /// Checks the exit status, and returns all that was printed.
    #[track_caller]
    fn run(&self, line: &str, status: i32) -> String {
        let done = self.command(line).output().unwrap();
        let said = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
        assert_eq!(done.status.code(), Some(status), "{line}: {said}");
        assert!(!said.contains('\x1b'), "colour is for terminals");
        said
    }

    #[track_caller]
    fn expect(&self, line: &str, status: i32, text: &str) {
        let said = self.run(line, status);
        assert!(said.contains(text), "{line}: no `{text}` in\n{said}");
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn a_listing_goes_round_through_container_and_yaml() {
    let folder = Folder::with(&[("a.ll", LISTING)]);
    for line in ["build a.ll -o a.cso", "yaml a.cso -o a.yaml", "build a.yaml -Fo b.cso", "diff a.cso b.cso"] {
        assert_eq!(folder.run(line, 0), "");
    }
    assert_eq!(folder.read("a.cso"), folder.read("b.cso"));
    folder.expect("disasm b.cso", 0, "; LoadInput(");
    folder.expect("validate --dxv b.cso", 0, "Validation succeeded.");
}

#[test]
fn a_failed_build_leaves_the_output_untouched() {
    let folder =
        Folder::with(&[("bad.ll", &LISTING.replace("i8 0, float %2", "i8 3, float %2")), ("out.cso", "precious")]);
    folder.expect("build bad.ll -o out.cso", 1, "bad.ll:7:3");
    assert_eq!(folder.read("out.cso"), b"precious");
    folder.run("build bad.ll -Vd -o out.cso", 0);
    assert_eq!(folder.read("out.cso")[..20], *b"DXBC\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0");
}

#[test]
fn comparing_containers_names_damage_in_their_bitcode() {
    let folder = Folder::with(&[("a.ll", LISTING)]);
    folder.run("build a.ll -o a.cso", 0);
    let mut bytes = folder.read("a.cso");
    let end = bytes.len();
    bytes[end - 200..].fill(0xFF);
    fs::write(folder.0.path().join("b.cso"), bytes).unwrap();
    folder.expect("diff a.cso b.cso", 1, "Bitcode.Malformed");
    folder.expect("link a.cso b.cso", 1, "Bitcode.Malformed");
}

#[test]
fn a_damaged_root_signature_is_not_taken_for_none() {
    let folder = Folder::with(&[("root.hlsl", "CBV(b0)")]);
    folder.run("build root.hlsl -o a.cso", 0);
    let mut bytes = folder.read("a.cso");
    let parameter_count = bytes.windows(4).position(|name| name == b"RTS0").unwrap() + 12;
    bytes[parameter_count] = 9;
    fs::write(folder.0.path().join("a.cso"), bytes).unwrap();
    for line in ["reflect a.cso", "root-signature a.cso"] {
        folder.expect(line, 1, "cannot read RTS0.Parameters");
        assert!(!folder.run(line, 1).contains("no root signature"));
    }
}

#[test]
fn a_truncated_container_shows_what_is_there_and_names_the_damage() {
    let folder = Folder::with(&[("a.ll", LISTING)]);
    folder.run("build a.ll -o a.cso", 0);
    fs::write(folder.0.path().join("cut.cso"), &folder.read("a.cso")[..200]).unwrap();
    folder.expect("yaml cut.cso", 1, "SHADE");
    folder.expect("yaml cut.cso", 1, "at offset");
}

#[test]
fn validate_takes_many_files_and_goes_on_after_a_missing_one() {
    let folder = Folder::with(&[("a.hlsl", SCENE), ("b.hlsl", "cbuffer A { flot x; };")]);
    folder.expect("validate a.hlsl", 0, "a.hlsl: syntax and declarations checked");
    assert_eq!(folder.run("validate --json a.hlsl b.hlsl", 1).lines().count(), 2);
    folder.expect("validate gone.hlsl b.hlsl", 2, "b.hlsl:1:13");
}

#[test]
fn flags_mix_with_options_and_includes_match_in_any_case() {
    let main = "#include \"common\\\\SIZES.h\"\ncbuffer A { float4 rows[ROWS * SCALE]; };";
    let folder = Folder::with(&[("src/a.hlsl", main), ("lib/Common/Sizes.h", "#define ROWS 3")]);
    folder.expect("reflect -I lib --json src/a.hlsl -DSCALE=2", 0, "\"size\":96");
    folder.expect("reflect src/a.hlsl -Qnonsense", 2, "-Qnonsense");
}

#[test]
fn advice_commands_answer() {
    let pixel = "float4 main(float3 n : NORMAL) : SV_Target { return n.x; }";
    let folder = Folder::with(&[
        ("a.hlsl", SCENE),
        ("b.hlsl", &SCENE.replace("float2 viewport", "float4 viewport")),
        ("p.hlsl", pixel),
    ]);
    folder.expect("reflect a.hlsl", 0, "16-byte row");
    folder.expect("reflect --compare a.hlsl", 0, "first to differ");
    folder.expect("ir a.hlsl", 0, "!hlsl.cbs");
    folder.expect("mirror a.hlsl --lang csharp", 0, "FieldOffset(16)");
    folder.expect("link a.hlsl p.hlsl", 1, "p.hlsl:1:");
    folder.expect("diff a.hlsl b.hlsl", 1, "viewport");
    folder.expect("root-signature a.hlsl --lang cpp", 0, "D3D12_ROOT_PARAMETER");
    folder.expect("root-signature a.hlsl --map", 0, "3 of 64 DWORDs");
    folder.expect("root-signature --generate a.hlsl p.hlsl", 0, "b0");
    folder.expect("build a.hlsl -o a.cso", 2, "--declarations");
    folder.expect("explain sm.opcode", 0, "Fix: ");
    folder.expect("explain Opcode", 2, "Sm.Opcode");
    folder.expect("completions bash", 0, "root-signature");
    folder.expect("--help", 0, "Examples:");
}

#[test]
fn standard_input_and_a_closed_pipe_are_no_fault() {
    let folder = Folder::with(&[]);
    let mut child =
        folder.command("yaml -").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(LISTING.as_bytes()).unwrap();
    let done = child.wait_with_output().unwrap();
    assert_eq!((done.status.code(), &done.stderr[..]), (Some(0), &b""[..]));
}
