//! Truncated and corrupted bitcode.

use dxlens_base::{Diagnostics, Links, Place};
use dxlens_bitcode::{annotate, locate, write};
use dxlens_ir::{print, verify};
use proptest::prelude::*;

use crate::annotation::assert_covers;
use crate::{FIXTURES, assemble, read, seeded};

/// Whatever the bytes, the module can be checked, printed and written, and every bit is annotated.
fn exercise(bytes: &[u8]) -> Diagnostics {
    let (module, diagnostics) = read(bytes);
    verify(&module, &mut Diagnostics::default());
    print(&module);
    write(&module, &mut Links::default());
    assert_covers(&annotate(bytes), bytes);
    diagnostics
}

#[test]
fn every_truncation_is_an_error() {
    let bytes = assemble(FIXTURES[0]);
    for len in (0..bytes.len()).rev().step_by(7) {
        assert!(exercise(&bytes[..len]).has_errors(), "{len} bytes");
    }
}

#[test]
fn a_fault_names_its_record_and_keeps_what_came_before() {
    let mut bytes = assemble(FIXTURES[0]);
    let fence = annotate(&bytes).into_iter().find(|note| note.name == "FENCE").unwrap().bits;
    // The ordering is the last operand but one, and six bits wide. This makes it 14.
    let bit = fence.end as usize - 9;
    bytes[bit / 8] |= 1 << (bit % 8);
    let (module, diagnostics) = read(&bytes);
    let expected = format!(
        "at byte {} of the bitcode, record FENCE of block FUNCTION: the ordering is not valid",
        fence.start / 8
    );
    assert_eq!(diagnostics[0].message, expected);
    assert_eq!(
        locate(diagnostics, "DXIL", 100)[0].place,
        Place::Field { path: "DXIL".into(), bits: fence.shifted(100) }
    );
    assert!(print(&module).contains("i32 1 acq_rel\n  unreachable"));
}

#[test]
fn an_argument_of_the_wrong_type_is_left_to_the_verifier() {
    let mut module =
        crate::parse("define void @f(i32 %a, float %b) {\n  call void @f(i32 %a, float %b)\n  ret void\n}");
    let function = module.find_function("f").unwrap();
    module[function].body.operands_mut(dxlens_ir::InstId::from_index(0)).swap(1, 2);
    let (module, mut diagnostics) = read(&write(&module, &mut Links::default()));
    assert!(diagnostics.is_empty());
    verify(&module, &mut diagnostics);
    assert_eq!(diagnostics[0].message, "'call' needs i32 as argument 1, but has float");
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn flipped_bits_are_survived(fixture in 0..2usize, flips in prop::collection::vec(any::<usize>(), 1..4)) {
        let mut bytes = assemble(FIXTURES[fixture]);
        for bit in flips {
            let at = bit / 8 % bytes.len();
            bytes[at] ^= 1 << (bit % 8);
        }
        exercise(&bytes);
    }
}
