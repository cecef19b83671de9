//! General passes over scalar code. None of them knows a resource's kind or a shader's stage.

mod blocks;
mod copies;
mod dead_code;
mod flatten;
mod fold;
mod handle_arrays;
mod inline;
mod promote;
mod share;
mod untangle;
mod widen;

pub use blocks::tidy_blocks;
pub use copies::expand_copies;
pub use dead_code::remove_dead_code;
pub use flatten::{choose_storage, flatten};
pub use fold::fold;
pub use handle_arrays::select_handles;
pub use inline::{Bodies, inline};
pub use promote::{IsPrivate, promote};
pub use share::share;
pub use untangle::untangle;
pub use widen::widen;
