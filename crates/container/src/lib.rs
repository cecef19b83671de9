//! Reads, writes and annotates DXContainers and their YAML.
//!
//! It knows nothing of LLVM: bitcode is a run of bytes. Each part has one reader, which fills the part's model and,
//! when asked, the [`FieldTree`]. YAML and differences come from that tree.

#[macro_use]
mod record;

mod container;
mod damage;
mod diff;
mod digest;
mod interface;
mod parts;
pub mod pasted;
mod tree;
mod writer;
pub mod yaml;

pub use container::{Container, FourCc, Header, Part, is_container};
pub use damage::Damage;
pub use diff::{Difference, Side, diff, diff_parts};
pub use digest::{DigestState, digest, md5, sign, unsign};
pub use interface::{interface, interface_and_damage};
pub use parts::program::{Program, ProgramHeader};
pub use parts::small::{CompilerVersion, DebugName, FeatureInfo, ShaderHash};
pub use parts::source_info::{Source, SourceInfo};
pub use parts::{psv, rdat, root_signature, signature};
pub use tree::{Annotation, FieldTree, Kind, Node, NodeId, Run};
pub use writer::Writer;

/// Every rule that this crate reports.
pub fn rules() -> impl Iterator<Item = &'static dxlens_base::Rule> {
    [damage::RULES, digest::RULES, pasted::RULES, yaml::RULES].into_iter().flatten().copied()
}
