//! Tests of the crate through its public interface, on containers that they write themselves.

mod diff;
mod fixtures;
mod parts;
mod pasted;
mod properties;
mod tree;
mod yaml;
