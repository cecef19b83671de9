//! What to run a shader on.

use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
pub struct Job {
    /// The size of the dispatch.
    pub groups: [u32; 3],
    pub buffers: Vec<Buffer>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Buffer {
    pub class: Class,
    pub space: u32,
    pub register: u32,
    /// With `channels`, the element of a typed buffer.
    pub format: Format,
    pub channels: u32,
    #[serde(rename = "hex", with = "hex")]
    pub bytes: Vec<u8>,
    pub counter: u32,
}

/// Numbered as in DXIL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    Srv,
    #[default]
    Uav,
    Cbv,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Format {
    #[serde(alias = "Hex8")]
    UInt8,
    Int16,
    #[serde(alias = "Hex16")]
    UInt16,
    Float16,
    Int32,
    #[default]
    #[serde(alias = "Hex32", alias = "Bool")]
    UInt32,
    Float32,
    /// A shader sees each 64-bit channel as two of 32 bits.
    #[serde(alias = "Hex64", alias = "Int64", alias = "Float64")]
    UInt64,
}
