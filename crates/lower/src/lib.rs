//! Lowers Clang's LLVM IR to DXIL.
