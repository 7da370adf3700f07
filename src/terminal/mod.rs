//! A game in the terminal.

mod board;
mod command;
mod screen;
mod sitting;

pub(crate) use self::board::{Ink, Look};
pub(crate) use self::screen::Screen;
pub(crate) use self::sitting::{HUMAN, Seat, Sitting};
