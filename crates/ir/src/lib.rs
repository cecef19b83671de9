//! LLVM IR in DXC's and modern LLVM's dialects: model, parser, printer and verifier.
