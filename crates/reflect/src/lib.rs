//! A shader's interface: layouts, bindings, signatures and root signatures.
