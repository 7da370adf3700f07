//! An engine as a GTP controller drives it, and its errors in the protocol's words.

use plyboard_core::{Board, IllegalMove, Size};
use plyboard_protocol::Failure;

use super::Dialect;
use crate::player::{Engine, ResizeError, UnsupportedSize, engine_name};
use crate::util::VERSION;

/// The state that command handlers work on.
pub struct Session<G: Dialect> {
    pub(crate) engine: Engine<G>,
    /// The last grid that was given with both sides. A controller that knows only squares sends
    /// `boardsize` with the longer side, which then brings this grid back.
    pub(super) rectangle: Size,
    /// The replies to `name` and `version`.
    pub(crate) name: String,
    pub(crate) version: String,
    /// Whether analysis lists every visited move and restricts moves below the root, as KataGo's does.
    pub(crate) follows_katago: bool,
}

impl<G: Dialect> Session<G> {
    pub(crate) fn new(engine: Engine<G>) -> Self {
        Self {
            rectangle: engine.game.board().grid(),
            engine,
            name: engine_name::<G::Board>(),
            version: VERSION.to_owned(),
            follows_katago: false,
        }
    }
}

impl From<ResizeError> for Failure {
    fn from(error: ResizeError) -> Self {
        match error {
            ResizeError::Strategy(UnsupportedSize::Given { .. }) => {
                Self::SizeUnfitForWeights(error.to_string())
            }
            _ => Self::UnacceptableSize(error.to_string()),
        }
    }
}

/// The protocol's words for a refused move.
pub(crate) fn refusal(reason: IllegalMove) -> Failure {
    match reason {
        IllegalMove::TooLong => Failure::Other { kind: "game too long", cause: reason.to_string() },
        _ => Failure::IllegalMove(reason.to_string()),
    }
}
