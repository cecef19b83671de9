//! Lints, stage linkage, host structs and layout suggestions for shaders.
