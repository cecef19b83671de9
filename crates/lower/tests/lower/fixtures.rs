//! Each file in `tests/fixtures` is a test. Its comments say what to expect:
//!
//! - `; in: u0 = 1 2.5` binds a buffer with these 32-bit words, and `; in: u0 x4 = ...` a typed one of four channels.
//! - `; out: u0 = 3 4.5` is what it holds after one group has run.
//! - `; has: text` and `; lacks: text` are about the printed DXIL.
//! - `; error: Rule` or `; warning: Rule` ends the line that the diagnostic must point to.

use crate::lower;
use dxlens_run::{Buffer, Class, Job};
use std::path::Path;

/// The name and text of each fixture.
pub fn all() -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let read = |entry: std::fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), std::fs::read_to_string(entry.path()).unwrap())
    };
    let mut fixtures: Vec<_> = folder.read_dir().unwrap().map(|entry| read(entry.unwrap())).collect();
    fixtures.sort();
    fixtures
}

fn directives<'t>(text: &'t str, key: &'t str) -> impl Iterator<Item = &'t str> {
    text.lines().filter_map(move |line| Some(line.strip_prefix("; ")?.strip_prefix(key)?.strip_prefix(": ")?.trim()))
}

fn buffer(directive: &str) -> Buffer {
    let (binding, words) = directive.split_once(" = ").unwrap();
    let (binding, channels) = binding.split_once(" x").unwrap_or((binding, "1"));
    let (class, register) = binding.split_at(1);
    let word = |word: &str| match word.parse::<i64>() {
        Ok(integer) => (integer as u32).to_le_bytes(),
        Err(_) => word.parse::<f32>().unwrap().to_le_bytes(),
    };
    Buffer {
        class: [Class::Srv, Class::Uav, Class::Cbv]["tub".find(class).unwrap()],
        register: register.parse().unwrap(),
        channels: channels.parse().unwrap(),
        bytes: words.split_whitespace().flat_map(word).collect(),
        ..Buffer::default()
    }
}

fn words(buffer: &Buffer) -> Vec<i32> {
    buffer.bytes.chunks(4).map(|word| i32::from_le_bytes(word.try_into().unwrap())).collect()
}

fn check(name: &str, text: &str) {
    let (module, diagnostics) = lower(text);
    let line_of = |offset: u32| text[..offset as usize].matches('\n').count();
    let describe = |it: &dxlens_base::Diagnostic| {
        (line_of(it.place.span().start), format!("{}: {}", it.severity.name(), it.rule.name))
    };
    let mut found: Vec<_> = diagnostics.iter().map(describe).collect();
    found.sort();
    let comments =
        text.lines().enumerate().filter_map(|(number, line)| Some((number, line.rsplit_once("; ")?.1.to_owned())));
    let expected: Vec<_> =
        comments.filter(|(_, comment)| comment.starts_with("error: ") || comment.starts_with("warning: ")).collect();
    assert_eq!(found, expected, "{name}: {:?}", diagnostics.iter().map(|it| &it.message).collect::<Vec<_>>());
    let Some(module) = module else { return };
    let listing = dxlens_ir::print(&module);
    directives(text, "has").for_each(|wanted| assert!(listing.contains(wanted), "{name} lacks `{wanted}`:\n{listing}"));
    directives(text, "lacks")
        .for_each(|unwanted| assert!(!listing.contains(unwanted), "{name} has `{unwanted}`:\n{listing}"));
    let mut job = Job { groups: [1, 1, 1], buffers: directives(text, "in").map(buffer).collect() };
    if !job.buffers.is_empty() {
        dxlens_run::execute(&module, &mut job).unwrap_or_else(|failure| panic!("{name}: {failure}"));
    }
    for wanted in directives(text, "out").map(buffer) {
        let result = job.buffers.iter().find(|it| (it.class, it.register) == (wanted.class, wanted.register)).unwrap();
        assert_eq!(words(result), words(&wanted), "{name}, register {}:\n{listing}", wanted.register);
    }
}

#[test]
fn every_fixture_gives_what_its_comments_say() {
    for (name, text) in all() {
        check(&name, &text);
        check(&name, &text.replace('\n', "\r\n"));
    }
}

#[test]
fn every_rule_has_a_fixture() {
    let fixtures = all();
    for rule in dxlens_lower::rules() {
        assert!(fixtures.iter().any(|(_, text)| text.contains(&format!(": {}", rule.name))), "{}", rule.name);
    }
}

#[test]
fn instructions_keep_the_span_of_their_source() {
    let text = crate::shader(
        "define i32 @triple(i32 %x) {\n  %product = mul i32 %x, 3\n  ret i32 %product\n}",
        "%in = load i32, ptr %buffer\n%out = call i32 @triple(i32 %in)\nstore i32 %out, ptr %buffer",
    );
    let module = crate::lowered(&text);
    let body = &module[module.find_function("main").unwrap()].body;
    let starts: Vec<_> = body.insts().map(|inst| text[body[inst].span.range()].split(' ').next().unwrap()).collect();
    assert_eq!(starts, ["%handle", "%handle", "%in", "%in", "%product", "store", "ret"]);
}
