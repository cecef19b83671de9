//! A DXIL toolchain: inspect, assemble, validate and reflect Direct3D 12 shaders.
//!
//! This crate joins the others into jobs. It does no I/O: inputs come as text or bytes, included files through a
//! callback, and results are plain data. Bad input never panics; it gives diagnostics beside whatever could be read.
//!
//! An [`Analysis`] takes any kind of input and computes each result when it is first asked for:
//!
//! ```
//! use dxlens::{Analysis, Input, Settings};
//!
//! let source = "cbuffer Light : register(b0) { float2 size; float3 colour; };";
//! let analysis = Analysis::new(Input::text("light.hlsl", source), &Settings::default());
//! let light = &analysis.interface().buffers[0];
//! assert_eq!(light.members[1].offset, Some(16));
//! assert_eq!(light.padded_size(), Some(32));
//! ```
//!
//! The functions of [`jobs`] do one thing to one kind of input, and link only the code for that.

mod analysis;
mod catalogue;
pub mod compare;
mod declarations;
mod input;
pub mod jobs;
mod kind;
#[cfg(feature = "report")]
pub mod report;

pub use analysis::{Analysis, Pick, Selection, Verdict};
pub use catalogue::{rule, rules};
pub use input::{Content, Input, LlvmRelease, Settings, files};
pub use kind::Kind;

pub use dxlens_advice as advice;
pub use dxlens_base as base;
pub use dxlens_container as container;
pub use dxlens_hlsl as hlsl;
pub use dxlens_reflect as reflect;
pub use dxlens_spec as spec;
