//! Floats as text.

/// Spells a float as C's `%g` does. With `exact`, it has as many more digits as it takes to read back the same bits.
pub(crate) fn spell_float(bits: u32, exact: bool) -> String {
    let value = f32::from_bits(bits);
    let sign = if value.is_sign_negative() { "-" } else { "" };
    if value.is_nan() {
        let payload = bits & 0x7F_FFFF;
        return if exact && payload != 0x40_0000 { format!("{sign}nan({payload:#x})") } else { format!("{sign}nan") };
    }
    if value.is_infinite() {
        return format!("{sign}inf");
    }
    let mut digits = 6;
    let mut scientific = format!("{:.5e}", f64::from(value));
    while exact && scientific.parse() != Ok(value) && digits < 9 {
        scientific = format!("{:.digits$e}", f64::from(value));
        digits += 1;
    }
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    let exponent: i32 = exponent.parse().unwrap_or(0);
    let trim = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    if (-4..digits as i32).contains(&exponent) {
        trim(&format!("{:.*}", (digits as i32 - 1 - exponent) as usize, f64::from(value)))
    } else {
        format!("{}e{exponent:+03}", trim(mantissa))
    }
}

/// Reads what [`spell_float`] writes, and YAML's own `.inf` and `.nan`.
pub(crate) fn parse_float(text: &str) -> Option<u32> {
    let (sign, rest) = text.strip_prefix('-').map_or((0, text), |rest| (1 << 31, rest));
    if let Some(payload) = rest.strip_prefix("nan(0x").and_then(|rest| rest.strip_suffix(')')) {
        return u32::from_str_radix(payload, 16)
            .ok()
            .filter(|bits| (1..1 << 23).contains(bits))
            .map(|bits| sign | 0x7F80_0000 | bits);
    }
    let value: f32 =
        rest.parse().ok().or_else(|| rest.strip_prefix('.')?.parse().ok().filter(|v: &f32| !v.is_finite()))?;
    Some(sign | if value.is_nan() { 0x7FC0_0000 } else { value.to_bits() })
}
