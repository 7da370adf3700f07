//! One of our strategies, searching the referee's own position with no protocol in between.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::{Duration, Instant};

use plyboard_core::time::Clock;
use plyboard_core::{Model, Position};

use super::{ForfeitKind, GameState, MatchContext, MatchPlayer, PlayerError, forfeit};
use crate::games::SupportedGame;
use crate::player::{Decision, MoveContext, Player, Step, Strength, player_from_words};
use crate::rules::DeadStones;

pub(super) struct BuiltInPlayer<'a, G: SupportedGame> {
    player: Player<G>,
    context: MatchContext<'a>,
    has_started: bool,
}

impl<'a, G: SupportedGame> BuiltInPlayer<'a, G> {
    pub fn new(words: &[String], context: MatchContext<'a>) -> anyhow::Result<Self> {
        let mut player = player_from_words::<G>(words, context.config.size)?;
        player.suggest_move_time(context.config.move_time);
        player.remove_lag();
        player.max_default_threads = context.max_default_threads;
        Ok(Self { player, context, has_started: true })
    }
}

impl<G: SupportedGame> MatchPlayer<G> for BuiltInPlayer<'_, G> {
    /// Nothing is kept from game to game, so that none depends on which thread or shard played it.
    fn new_game(&mut self, seed: Option<u64>) -> Result<(), PlayerError> {
        self.player.new_game(seed);
        Ok(())
    }

    fn choose_move(
        &mut self,
        state: &GameState<G>,
        mut clock: Option<Clock>,
    ) -> Result<(Decision, Duration), PlayerError> {
        let started = Instant::now();
        let game = state.game();
        // As after a `time_left`, the time manager may trust the clock's place in its period.
        if let Some(clock) = &mut clock {
            let (time, count) = clock.reading();
            clock.correct(time, count);
        }
        let turn = match state.is_disputed() {
            true => game.cleanup_turn(game.board().to_move()),
            false => game.turn(state.to_move()),
        };
        let context = MoveContext { started, clock, interrupt: self.context.stop };
        // A strategy that has panicked is not used again: the next game builds a new one.
        let decide = AssertUnwindSafe(|| {
            turn.map(|turn| self.player.choose_move(game, &turn, &context, None))
        });
        let decision = panic::catch_unwind(decide)
            .map_err(|_| forfeit(ForfeitKind::Crash, "panicked".to_owned()))?
            .map_err(|why| forfeit(ForfeitKind::Illegal, format!("has no move: {why}")))?;
        self.context.check_stop()?;
        Ok((decision, started.elapsed()))
    }

    fn dead_stones(&mut self, state: &GameState<G>) -> Result<Option<DeadStones>, PlayerError> {
        Ok(Some(state.game().dead_stones(self.weights().as_deref())))
    }

    fn next_strength(&self, step: Step) -> Option<Strength> {
        self.player.next_strength(self.context.config.size, step)
    }

    fn take_has_started(&mut self) -> bool {
        std::mem::take(&mut self.has_started)
    }

    fn weights(&self) -> Option<Arc<dyn Model<G::Board>>> {
        self.player.strategy.model(self.context.config.size)
    }
}
