//! Times the library's jobs in process: `jobs time JOB FILE...` prints each file's best of five, in microseconds.
//!
//! `cargo xtask bench` finds it by `jobs path`, runs it and draws the table.

use std::hint::black_box;
use std::time::Instant;

use dxlens::base::Diagnostics;
use dxlens::report::Reflection;
use dxlens::{Analysis, Input, Settings, advice, compare};

/// Does a job, and says whether it succeeded.
type Job = fn(&Analysis) -> bool;

/// Each job with the flags that it takes.
const JOBS: [(&str, &str, Job); 9] = [
    ("assemble", "-Vd", |analysis| black_box(analysis.container()).is_some()),
    ("validate", "", |analysis| black_box(analysis.signed_container()).is_some()),
    ("disasm", "", |analysis| black_box(analysis.listing()).is_some()),
    ("rootsig", "-T rootsig_1_1 -E RS", |analysis| black_box(analysis.signed_container()).is_some()),
    ("build", "", |analysis| black_box(analysis.signed_container()).is_some()),
    ("yaml", "", |analysis| black_box(analysis.yaml()).is_some()),
    ("reflect", "", |analysis| !black_box(Reflection::of(analysis)).cbuffers.is_empty()),
    ("mirror", "", |analysis| {
        !advice::mirror(&analysis.interface().buffers, advice::Language::Cpp, &mut Diagnostics::default()).is_empty()
    }),
    ("diff", "", |analysis| {
        let mut bytes = analysis.container().unwrap_or_default().to_vec();
        dxlens::container::unsign(&mut bytes);
        !compare::diff(analysis, &Analysis::new(Input::container("changed", bytes), analysis.settings())).is_empty()
    }),
];

fn main() -> std::io::Result<()> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if words == ["path"] {
        println!("{}", std::env::current_exe()?.display());
        return Ok(());
    }
    let Some(&(_, flags, job)) = JOBS.iter().find(|job| words.get(1).is_some_and(|name| name == job.0)) else {
        eprintln!("run `cargo xtask bench`");
        return Ok(());
    };
    let settings = Settings::with_flags(flags);
    for path in &words[2..] {
        let bytes = std::fs::read(path)?;
        let size = bytes.len();
        let input = Input::decode(path, bytes);
        let (mut best, mut succeeded) = (f64::MAX, true);
        for _ in 0..5 {
            let start = Instant::now();
            succeeded &= job(&Analysis::new(input.clone(), &settings));
            best = best.min(start.elapsed().as_secs_f64() * 1e6);
        }
        println!("{path}\t{size}\t{best:.1}\t{}", if succeeded { "ok" } else { "failed" });
    }
    Ok(())
}
