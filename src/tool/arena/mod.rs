//! Refereed games between built-in strategies and external GTP engines, in the manner of
//! cutechess-cli and fastchess.
//!
//! A [`MatchRunner`] plays a tournament's games on several threads. Each starts from the
//! [`OpeningBook`], and a [`Referee`] asks two [`MatchPlayer`]s for moves, keeps their clocks, and
//! scores or adjudicates the end.

mod config;
pub(super) mod flags;
mod game_end;
mod game_state;
mod openings;
mod players;
mod progress;
mod record;
mod referee;
mod rules_check;
mod runner;
mod suspend;

pub(crate) use self::config::MatchConfig;
pub(crate) use self::game_end::GameEnd;
pub(crate) use self::game_state::GameState;
pub(crate) use self::openings::{Opening, OpeningBook, OpeningFiles, replayed};
pub(crate) use self::players::{MatchContext, MatchPlayer, PlayerDigest, PlayerError, PlayerSpec};
pub(crate) use self::record::sgf_record;
pub(crate) use self::referee::{Referee, apply_decision};
pub(crate) use self::runner::MatchRunner;
