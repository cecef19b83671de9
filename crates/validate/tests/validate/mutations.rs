//! No module that parses or reads makes the validator panic, and a verdict always comes with its reason.

use dxlens_base::Diagnostics;
use dxlens_container::{Container, FourCc};
use dxlens_dxil::Shader;
use dxlens_validate::{Report, validate_module};

use crate::{assemble, cases, check_bytes};

/// A xorshift generator, so that every run makes the same mutants.
struct Random(u64);

impl Random {
    fn below(&mut self, count: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 8) as usize % count
    }
}

fn assert_explained(report: &Report) {
    assert_eq!(report.is_valid(), !report.diagnostics.has_errors(), "{}", report.dxv_text());
}

/// Changes one number, or one reference to a value or a node.
fn mutate(text: &mut String, random: &mut Random) {
    const NUMBERS: [&str; 12] = ["0", "1", "2", "3", "4", "8", "31", "32", "127", "-1", "2147483647", "undef"];
    let start = text.find("define").unwrap();
    let starts_of =
        |mark| text.match_indices(mark).map(|(at, _)| at + str::len(mark)).filter(|&at| at > start).collect::<Vec<_>>();
    let word = |at: usize| at..at + text[at..].find([',', ')', '}', ' ', '\n']).unwrap();
    let mark = ["i32 ", "i32 ", "i8 ", " !", " %"][random.below(5)];
    let starts = starts_of(mark);
    if starts.is_empty() {
        return;
    }
    let replacement = match random.below(4) {
        _ if !mark.starts_with('i') => text[word(starts[random.below(starts.len())])].to_owned(),
        0 => random.below(320).to_string(),
        _ => NUMBERS[random.below(NUMBERS.len())].to_owned(),
    };
    text.replace_range(word(starts[random.below(starts.len())]), &replacement);
}

#[test]
fn mutated_listings_get_a_verdict() {
    let (mut random, mut parsed, mut refused) = (Random(0x9E37_79B9_7F4A_7C15), 0, 0);
    for case in cases::all() {
        for _ in 0..6 {
            let mut text = case.module.clone();
            (0..=random.below(3)).for_each(|_| mutate(&mut text, &mut random));
            let mut diagnostics = Diagnostics::default();
            let module = dxlens_ir::parse(&text, &mut diagnostics);
            if !diagnostics.has_errors() {
                let report = validate_module(&Shader::from_listing(module));
                assert_explained(&report);
                (parsed, refused) = (parsed + 1, refused + usize::from(!report.is_valid()));
            }
        }
    }
    assert!(parsed > 500 && refused > 400, "{parsed} mutants parsed, and {refused} were refused");
}

#[test]
fn damaged_containers_get_a_verdict() {
    let mut random = Random(0x2545_F491_4F6C_DD1D);
    for name in cases::base_names() {
        let sound = assemble(&cases::edited(&name, &[]));
        let container = Container::read(&sound);
        let checked: Vec<_> = container
            .parts
            .iter()
            .filter(|part| part.name != FourCc::STAT)
            .map(|part| part.bits().byte_range())
            .collect();
        let code = checked.iter().max_by_key(|range| range.len()).unwrap();
        for round in 0..160 {
            let range = if round % 2 == 0 { code } else { &checked[random.below(checked.len())] };
            let mut bytes = sound.clone();
            bytes[range.start + random.below(range.len())] ^= 1 << random.below(8);
            assert_explained(&check_bytes(&bytes));
        }
        for _ in 0..10 {
            assert!(!check_bytes(&sound[..random.below(sound.len())]).is_valid());
        }
    }
}
