//! The printer.

mod spelling;

pub(crate) use spelling::scalar_text;
pub use spelling::type_name;
