//! Checks that need other programs or outside data. `make interop` runs them, and passes each the
//! place of what it needs in an environment variable.

#[allow(dead_code, reason = "the other test program uses the rest")]
#[path = "../programs/arena.rs"]
mod arena;
mod controllers;
mod genetic;
mod gnugo;
#[allow(dead_code, reason = "the other test program uses the rest")]
#[path = "../programs/analysis/info.rs"]
mod info;
mod katago;
mod katago_json;
mod matches;
#[allow(dead_code, reason = "the network crate's tests use the rest")]
#[path = "../../engines/common/nn/tests/networks/mod.rs"]
mod networks;
mod public_data;
mod public_data_go;
mod public_data_life;
mod public_data_network;
mod records;
#[allow(dead_code, reason = "the other test program uses the rest")]
#[path = "../programs/support.rs"]
mod support;
#[allow(dead_code, reason = "the other test program uses the rest")]
#[path = "../programs/analysis/wire.rs"]
mod wire;

fn setting(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("set {name}, or run this through `make interop`"))
}
