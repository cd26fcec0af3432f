//! What has been measured, as it is kept in `lab/results`: the only source of the manual's tables.

mod costs;
mod errors;
mod store;
mod timings;

pub use self::costs::{Costs, FLAGS, OF_OCKL, TARGETS};
pub use self::errors::{Errors, Peer};
pub use self::store::{Digests, Store};
pub use self::timings::Timings;
