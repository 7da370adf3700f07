//! Has libFuzzer drive the target that `FUZZ_TARGET` names. `make fuzz` builds and runs it.

#![no_main]

use std::env;
use std::sync::LazyLock;

use plyboard::fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    let names: Vec<_> = TARGETS.iter().map(|target| target.name).collect();
    let target = TARGETS.iter().find(|target| target.name == name);
    target.unwrap_or_else(|| panic!("FUZZ_TARGET must be one of {}", names.join(", ")))
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    (TARGET.run)(input);
});
