//! The kernel for any processor: one direction at a time.

use std::ops::{Shl, Shr};

use super::{INSIDE, Job, Kernel, STEPS};

#[derive(Clone, Copy)]
pub(super) struct Portable;

/// Combines `found(run, cell beyond each disc of the run)` over the eight directions from `seed`.
#[inline(always)]
fn over_runs(seed: u64, other: u64, found: impl Fn(u64, u64) -> u64) -> u64 {
    let along = |shift: fn(u64, u32) -> u64, step: u32, inside: u64| {
        let pairs = inside & shift(inside, step);
        let mut run = inside & shift(seed, step);
        run |= inside & shift(run, step);
        run |= pairs & shift(run, 2 * step);
        run |= pairs & shift(run, 2 * step);
        found(run, shift(run, step))
    };
    STEPS.into_iter().zip(INSIDE).fold(0, |all, (step, inside)| {
        all | along(u64::shl, step, other & inside) | along(u64::shr, step, other & inside)
    })
}

impl Kernel for Portable {
    #[inline(always)]
    fn moves(self, own: u64, other: u64) -> u64 {
        over_runs(own, other, |_, beyond| beyond) & !(own | other)
    }

    #[inline(always)]
    fn flips(self, own: u64, other: u64, cell: u64) -> u64 {
        over_runs(cell, other, |run, beyond| if beyond & own == 0 { 0 } else { run })
    }

    fn run<J: Job>(self, job: J) -> J::Output {
        job.run(self)
    }
}
