//! An interpreter for compute DXIL, which tests use to judge code by its results.
//!
//! It must not know how the code was made, and shares no arithmetic with the lowering that it judges.

mod buffers;
mod instructions;
mod job;
mod math;
mod number;
mod operations;
mod shader;
mod thread;
mod wave;
mod wave_operations;

pub use job::{Buffer, Class, Format, Job};

use dxlens_ir::Module;
use shader::Shader;
use thread::{Memory, Thread};
use wave::Wave;

/// Why a shader could not be run to its end.
pub type Failure = String;
type Outcome<T> = Result<T, Failure>;

/// Runs the module's entry point on the job's buffers.
pub fn execute(module: &Module, job: &mut Job) -> Outcome<()> {
    let shader = Shader::new(module)?;
    let mut memory = Memory::new(&mut job.buffers);
    for group in grid(job.groups) {
        memory.shared.clone_from(&shader.shared);
        let mut threads = (0..).zip(grid(shader.threads)).map(|(index, id)| Thread::new(&shader, group, id, index));
        let next_wave =
            || Some(threads.by_ref().take(shader.wave_size).collect::<Vec<_>>()).filter(|wave| !wave.is_empty());
        let mut waves: Vec<_> = std::iter::from_fn(next_wave).map(|threads| Wave::new(&shader, threads)).collect();
        // Each wave runs up to its next barrier, so none passes one before all have reached it.
        while waves.iter().any(Wave::is_running) {
            for wave in &mut waves {
                wave.run(&mut memory)?;
            }
        }
    }
    Ok(())
}

fn grid([width, height, depth]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
}
