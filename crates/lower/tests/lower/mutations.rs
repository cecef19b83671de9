//! Whatever parses is lowered to well-formed DXIL or refused, and never panics.

use crate::{fixtures, lower_module};
use dxlens_base::Diagnostics;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

const NUMBERS: [&str; 9] = ["0", "1", "2", "3", "-1", "7", "64", "2147483647", "4294967295"];
const TYPES: [&str; 9] = ["i1", "i8", "i16", "i32", "i64", "half", "float", "double", "ptr"];

/// Swaps a word for another of its kind, or drops or repeats a line, so that most mutants still parse.
fn mutate(text: &str, random: &mut dyn FnMut(usize) -> usize) -> String {
    let mut lines: Vec<_> = text.lines().filter(|line| !line.starts_with(';') && !line.is_empty()).collect();
    let (from, to) = (random(lines.len()), random(lines.len()));
    match random(8) {
        0 => drop(lines.remove(from)),
        1 => lines.swap(from, to),
        _ => {}
    }
    let text = lines.join("\n");
    let is_word = |c: char| c.is_ascii_alphanumeric() || "%@._-".contains(c);
    let mut words: Vec<_> = text.split_inclusive(|c| !is_word(c)).map(str::to_owned).collect();
    let bare: Vec<_> = words.iter().map(|word| word.trim_end_matches(|c| !is_word(c)).to_owned()).collect();
    let kind = |word: &str| match word {
        _ if word.parse::<i64>().is_ok() => 1,
        _ if TYPES.contains(&word) => 2,
        _ if word.starts_with('%') => 3,
        _ if word.starts_with('@') => 4,
        _ => 0,
    };
    let wanted = 1 + random(4);
    let places: Vec<_> = (0..bare.len()).filter(|&at| kind(&bare[at]) == wanted).collect();
    if let Some(&place) = places.get(random(places.len().max(1))) {
        let new = match wanted {
            1 => NUMBERS[random(NUMBERS.len())],
            2 => TYPES[random(TYPES.len())],
            _ if random(4) == 0 => "poison",
            _ => &bare[places[random(places.len())]],
        };
        // A type is changed throughout, or the module would seldom be valid.
        for &at in places.iter().filter(|&&at| at == place || (wanted == 2 && bare[at] == bare[place])) {
            words[at].replace_range(..bare[at].len(), new);
        }
    }
    words.concat()
}

#[test]
fn mutants_of_the_fixtures_are_lowered_or_refused() {
    let rounds = std::env::var("DXLENS_MUTANTS").map_or(60, |rounds| rounds.parse().unwrap());
    let mut generator = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut random = |bound: usize| generator.next_u32() as usize % bound;
    let mut lowered = 0;
    for (_, original) in fixtures::all() {
        let mut text = original.clone();
        for round in 0..rounds {
            let mutant = mutate(if round % 8 == 0 { &original } else { &text }, &mut random);
            let mut diagnostics = Diagnostics::default();
            let module = dxlens_ir::parse(&mutant, &mut diagnostics);
            if !diagnostics.has_errors() && lower_module(&module, &mutant).0.is_some() {
                (text, lowered) = (mutant, lowered + 1);
            }
        }
    }
    assert!(lowered > rounds, "only {lowered} mutants got through");
}
