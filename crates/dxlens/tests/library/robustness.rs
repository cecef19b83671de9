use dxlens::base::{BitRange, Diagnostics, Span, limits};
use dxlens::report::{Reflection, Validation};
use dxlens::{Analysis, Input, Pick, Verdict, advice};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::*;

/// Asks for every result, and checks what must hold of any input.
fn exercise(input: Input) {
    let analysis = Analysis::new(input, &linked());
    let validation = Validation::of(&analysis);
    let has_error = validation.diagnostics.iter().any(|found| found.severity == "error");
    assert!(analysis.verdict() != Verdict::Invalid || has_error);
    assert!(analysis.verdict() != Verdict::Valid || !has_error);
    if let Some(signed) = analysis.signed_container() {
        assert_eq!(errors(&open(&signed)), [], "what is signed validates");
    }
    Reflection::of(&analysis);
    analysis.record_tree();
    analysis.dxv_text();
    analysis.clang_ir(&mut Diagnostics::default());
    analysis.hover(200);
    let buffers = &analysis.interface().buffers;
    buffers.iter().for_each(|buffer| drop(analysis.padded_types(buffer)));
    advice::mirror(buffers, advice::Language::Cpp, &mut Diagnostics::default());
    for pick in
        [Pick::Source(Span::new(200, 210)), Pick::Bits(BitRange::bytes(90, 1)), Pick::Yaml(300), Pick::Listing(900)]
    {
        let selection = analysis.select(pick);
        analysis.in_yaml(&selection);
        analysis.in_listing(&selection);
    }
}

fn samples() -> &'static [Vec<u8>] {
    static SAMPLES: std::sync::OnceLock<Vec<Vec<u8>>> = std::sync::OnceLock::new();
    SAMPLES.get_or_init(|| {
        let texts = [SCENE, ROOTED, PADDED, LISTING].map(Vec::from);
        let containers = [ROOTED, LISTING].map(|text| read(text).container().unwrap().to_vec());
        let yaml = [SCENE, ROOTED].map(|text| read(text).yaml().unwrap().text.text.clone().into_bytes());
        [&texts[..], &containers, &yaml].concat()
    })
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn truncated_input_is_survived(sample: Index, end: Index) {
        let sample = sample.get(samples());
        exercise(Input::decode("input", sample[..end.index(sample.len())].to_vec()));
    }

    #[test]
    fn mutated_input_is_survived(sample: Index, swaps in prop::collection::vec(any::<(Index, Index)>(), 1..4)) {
        let mut bytes = sample.get(samples()).clone();
        for (to, from) in swaps {
            *to.get_mut(&mut bytes) = *from.get(&bytes);
        }
        exercise(Input::decode("input", bytes));
    }
}

#[test]
fn files_as_people_save_them_give_the_same_container() {
    for text in [SCENE, ROOTED, LISTING, &read(ROOTED).yaml().unwrap().text.text] {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let little: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let latin1 = text.chars().map(|letter| letter as u8).collect();
        for bytes in [windows.into_bytes(), little, big, latin1] {
            let saved = Analysis::new(Input::decode("SHADER.DXIL", bytes), &linked());
            assert_eq!((errors(&saved), saved.container()), (vec![], read(text).container()));
        }
    }
}

#[test]
fn input_past_the_limit_is_refused() {
    let size = limits::MAX_INPUT_BYTES + 1;
    assert_eq!(errors(&read(&" ".repeat(size))), [("Input.Limit", "")]);
    assert_eq!(errors(&open(&vec![0; size])), [("Input.Limit", "")]);
}

#[test]
fn a_padded_type_that_doubles_is_refused() {
    let analysis = read(&format!("cbuffer A {{ float deep{}; }};", "[2]".repeat(20)));
    let mut diagnostics = Diagnostics::default();
    analysis.clang_ir(&mut diagnostics);
    assert_eq!(diagnostics[0].rule.name, "Input.Limit");
}

#[test]
fn an_invisible_character_and_an_empty_file_are_named() {
    let pasted = read(&LISTING.replace("fmul fast", "fmul\u{a0}fast"));
    assert!(pasted.diagnostics()[0].notes[0].message.starts_with("U+00A0"));
    assert_eq!(errors(&read("; no code")), [("Input.Empty", "")]);
    assert_eq!(errors(&open(&[])), [("Input.Empty", "")]);
}

#[test]
fn many_findings_on_one_long_instruction_stay_short() {
    let attachments: String = (0..3000).map(|index| format!(", !kind{index} !0")).collect();
    let line = LISTING.lines().find(|line| line.contains("fmul fast")).unwrap();
    let listing = read(&LISTING.replace(line, &format!("{line}{attachments}")));
    let container = open(listing.container().unwrap());
    let notes: Vec<_> = container.diagnostics().iter().flat_map(|found| &found.notes).collect();
    assert_eq!(notes.len(), limits::MAX_DIAGNOSTICS);
    assert!(notes.iter().all(|note| note.message.len() <= limits::MAX_MESSAGE_BYTES));
}
