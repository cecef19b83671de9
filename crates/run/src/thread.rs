//! What a thread holds, and the memory that it shares.

use crate::job::Buffer;
use crate::shader::Shader;
use dxlens_base::IdMap;
use dxlens_ir::{BlockId, InstId};
use smallvec::SmallVec;

/// The scalars of a value.
pub type Scalars = SmallVec<u64, 2>;

/// The bit of a pointer that says that it is into group-shared memory.
pub const SHARED: u64 = 1 << 40;

pub struct Thread {
    pub group: [u32; 3],
    pub id: [u32; 3],
    /// The flattened id within the group.
    pub index: u32,
    pub registers: IdMap<InstId, Scalars>,
    pub private: Vec<u8>,
    pub came_from: Option<BlockId>,
}

impl Thread {
    pub fn new(shader: &Shader, group: [u32; 3], id: [u32; 3], index: u32) -> Thread {
        Thread { group, id, index, registers: IdMap::default(), private: shader.private.clone(), came_from: None }
    }
}

pub struct Memory<'j> {
    pub buffers: &'j mut [Buffer],
    pub shared: Vec<u8>,
    /// How many more instructions may run, so that an endless loop ends.
    pub fuel: u64,
}

impl<'j> Memory<'j> {
    pub fn new(buffers: &'j mut [Buffer]) -> Memory<'j> {
        Memory { buffers, shared: Vec::new(), fuel: 100_000_000 }
    }
}
