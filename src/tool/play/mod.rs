//! `plyboard play`: a game in the terminal.

mod command;
pub(super) mod flags;
mod input;
mod participant;
mod records;
mod screen;
mod session;

use self::input::Input;
use self::participant::{HUMAN, Participants, Side};
use self::screen::Screen;
use self::session::PlaySession;
