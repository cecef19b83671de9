//! Tokens to a syntax tree.

dxlens_base::rules! {
    SYNTAX = "Hlsl.Syntax",
    "The source does not follow HLSL's grammar.",
    "The declaration or statement cannot be read, so what it would decide is unknown.",
    "Look just before the marked place, where a semicolon or bracket is often missing.";
}
