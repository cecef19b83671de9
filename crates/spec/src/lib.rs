//! The facts of DXIL: opcodes, shader models, enums and semantics.
