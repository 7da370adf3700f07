//! `plyboard train`: connects the learners to files, to the terminal and to the arena's players.
//!
//! `flags` has a module for each method. Each builds a learner and a [`TrainCommand`], and a
//! [`TrainingJob`] runs the learner with checkpoints and writes its weights and its learning curve.

mod command;
mod connect4_book;
mod curve;
mod exchange;
pub(crate) mod experts;
pub(super) mod flags;
mod genetic;
mod go_dataset;
mod go_patterns;
mod job;
mod opponents;
mod othello_book;
mod othello_evaluation;
mod published;

use self::command::TrainCommand;
use self::connect4_book::Connect4BookLearner;
pub(crate) use self::curve::CurveFiles;
use self::exchange::Exchange;
pub(crate) use self::genetic::{FitnessMeasure, othello_genome_spec};
use self::go_dataset::GoDataset;
use self::go_patterns::{GoPatternConfig, GoPatternLearner};
use self::job::TrainingJob;
pub(crate) use self::opponents::OpponentFactory;
use self::othello_book::OthelloBookLearner;
use self::othello_evaluation::othello_learner;
pub(crate) use self::published::QGame;
