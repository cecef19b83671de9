//! HLSL preprocessor, parser and declarations.
