//! Each `.dxo` in `fixtures` is what DXC makes of the `.hlsl` beside it, and each `.ll` is DXC's listing of that.

mod assembling;
mod flags;
mod listings;
mod metadata;
mod operations;
mod reflection;
mod robustness;

use dxlens_base::{Diagnostics, Sink};
use dxlens_container::Container;
use dxlens_dxil::{Shader, listing, open};

#[derive(Clone, Copy)]
struct Fixture {
    container: &'static [u8],
    listing: &'static str,
}

macro_rules! fixture {
    ($name:literal) => {
        Fixture {
            container: include_bytes!(concat!("../fixtures/", $name, ".dxo")),
            listing: include_str!(concat!("../fixtures/", $name, ".ll")),
        }
    };
}

const PIXEL: Fixture = fixture!("pixel");
const HULL: Fixture = fixture!("hull");
const LIBRARY: Fixture = fixture!("library");
const DEBUG: Fixture = fixture!("debug");
const ALL: [Fixture; 4] = [PIXEL, HULL, LIBRARY, DEBUG];

impl Fixture {
    /// The listing with `from`, which it must hold, replaced.
    fn edited(self, from: &str, to: &str) -> String {
        assert!(self.listing.contains(from), "{from}");
        self.listing.replace(from, to)
    }
}

fn parse(text: &str) -> Shader {
    let mut diagnostics = Diagnostics::default();
    let module = dxlens_ir::parse(text, &mut diagnostics);
    assert_eq!(diagnostics.first(), None);
    Shader::from_listing(module)
}

fn list(bytes: &[u8]) -> String {
    let (container, mut out) = (Container::read(bytes), Sink::new(false));
    listing::of_container(&container, &open(&container, &mut Diagnostics::default()), &mut out);
    out.finish().text
}
