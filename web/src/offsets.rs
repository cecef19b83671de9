//! The core counts UTF-8 bytes and the editor UTF-16 units. This is the one place that converts.

/// Converts the offsets of one text.
#[derive(Default)]
pub struct Offsets {
    /// The UTF-8 and the UTF-16 offset after each character that is not ASCII.
    steps: Vec<(usize, usize)>,
}

impl Offsets {
    pub fn of(text: &str) -> Offsets {
        let mut steps = Vec::new();
        if !text.is_ascii() {
            let mut units = 0;
            for (at, character) in text.char_indices() {
                units += character.len_utf16();
                if !character.is_ascii() {
                    steps.push((at + character.len_utf8(), units));
                }
            }
        }
        Offsets { steps }
    }

    pub fn to_utf16(&self, bytes: usize) -> usize {
        let passed = &self.steps[..self.steps.partition_point(|step| step.0 <= bytes)];
        passed.last().map_or(bytes, |step| step.1 + (bytes - step.0))
    }

    pub fn to_utf8(&self, units: usize) -> usize {
        let passed = &self.steps[..self.steps.partition_point(|step| step.1 <= units)];
        passed.last().map_or(units, |step| step.0 + (units - step.1))
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test]
    fn every_character_boundary_converts_both_ways() {
        let text = "aé 𝄞\n漢x";
        let offsets = Offsets::of(text);
        for (bytes, _) in text.char_indices().chain([(text.len(), ' ')]) {
            let units = text[..bytes].encode_utf16().count();
            assert_eq!((offsets.to_utf16(bytes), offsets.to_utf8(units)), (units, bytes));
        }
    }
}
