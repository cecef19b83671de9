use std::ops::Range;

use dxlens::base::Span;
use dxlens::{Analysis, Pick};

use crate::*;

fn cursor(text: &str, before: &str) -> Pick {
    let at = text.find(before).unwrap() + 1;
    Pick::Source(Span::new(at, at))
}

fn texts(text: &str, ranges: Vec<Range<u32>>) -> Vec<&str> {
    ranges.into_iter().map(|range| text[range.start as usize..range.end as usize].trim()).collect()
}

fn field_at(analysis: &Analysis, pick: Pick) -> String {
    let tree = analysis.record_tree().unwrap();
    tree.path(tree.covering(analysis.select(pick).bits[0]).unwrap())
}

#[test]
fn an_operand_its_bytes_and_its_yaml_line_select_each_other() {
    let analysis = read(ROOTED);
    let selection = analysis.select(cursor(ROOTED, "i32 12"));
    assert_eq!(analysis.container().unwrap()[selection.bits[0].byte_range()], [12, 0, 0, 0]);
    let yaml = &analysis.yaml().unwrap().text.text;
    assert_eq!(texts(yaml, analysis.in_yaml(&selection)), ["Num32BitValues:  12"]);
    for pick in [Pick::Bits(selection.bits[0]), Pick::Yaml(yaml.find("Num32BitValues").unwrap() as u32)] {
        assert_eq!(analysis.sources().text(analysis.select(pick).span), "i32 12");
    }
}

#[test]
fn hlsl_selects_members_and_root_signature_fields() {
    let analysis = read(SCENE);
    assert_eq!(analysis.sources().text(analysis.select(cursor(SCENE, "float3 eye")).span), "eye");
    assert!(field_at(&analysis, cursor(SCENE, " 2))")).ends_with("NumDescriptors"));
}

#[test]
fn a_listing_line_and_its_record_select_each_other() {
    let bytes = read(LISTING).signed_container().unwrap();
    for analysis in [read(LISTING), open(&bytes)] {
        let listing = &analysis.listing().unwrap().text;
        let pick = Pick::Listing(listing.find("fmul").unwrap() as u32);
        assert!(field_at(&analysis, pick).contains("BINOP"), "{}", field_at(&analysis, pick));
        let back = analysis.select(Pick::Bits(analysis.select(pick).bits[0]));
        assert_eq!(texts(listing, analysis.in_listing(&back)), ["%2 = fmul fast float %1, 5.000000e-01"]);
    }
}
