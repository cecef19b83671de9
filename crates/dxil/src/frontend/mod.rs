//! What a front end's IR declares beside its code: root signatures and buffer layouts.

mod buffers;
mod padded_types;
mod root_signatures;

pub use buffers::buffers;
pub use root_signatures::{RULES, RootSignatures, is_root_signature_target, root_signatures};
