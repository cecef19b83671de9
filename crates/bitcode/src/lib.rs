//! LLVM 3.7 bitcode reader and writer.
