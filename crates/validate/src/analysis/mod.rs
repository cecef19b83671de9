//! What the checks need to know about the code, gathered once. Nothing here reports a finding.

mod call_graph;
mod intervals;
mod roots;
mod users;
mod uses;

pub(crate) use call_graph::{Visit, Walker};
pub(crate) use intervals::{Interval, overlaps};
pub(crate) use roots::Roots;
pub(crate) use users::Users;
pub(crate) use uses::{OperationCall, Uses};
