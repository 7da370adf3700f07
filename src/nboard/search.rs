//! The commands that search: `go`, `hint` and `analyze`.

use std::sync::atomic::Ordering;
use std::time::Instant;

use anyhow::bail;
use plyboard_core::{Action, AnalysisOptions, Color, Position, Turn};
use plyboard_protocol::Connection;

use super::TimedMove;
use super::depth::{Depth, plies};
use super::game::AlternatingGame;
use super::reporter::Reporter;
use crate::player::analysis::{Analysis, AnalysisRequest};
use crate::player::{Decision, Engine, MoveContext, MoveKind, Playable};
use crate::rules::records::Recordable;
use crate::util::numbers::BoundedInt;
use crate::util::text::Fixed;

/// What a search has to hand. Each search gives the engine its position afresh.
pub(super) struct Searcher<'a, 'output, G: Playable> {
    pub engine: &'a mut Engine<G>,
    pub connection: &'a Connection<'output>,
    /// `None` leaves the limits to the engine's flags.
    pub depth: Option<Depth>,
}

impl<G: Playable + Recordable> Searcher<'_, '_, G> {
    /// Names a move, within the depth and the clock.
    pub fn go(&mut self, game: &AlternatingGame<G>) -> anyhow::Result<()> {
        let started = Instant::now();
        let (action, lead) = match game.must_pass() {
            true => (Action::Pass, None),
            false => self.choose_move(game)?,
        };
        let mv = TimedMove { action, lead, time: started.elapsed() };
        self.connection.send(format_args!("=== {mv}"));
        Ok(())
    }

    /// Values the `count` best moves, whatever the clock and the level.
    pub fn hint(&mut self, game: &AlternatingGame<G>, count: usize) -> anyhow::Result<()> {
        // A side that must pass has one move, which is worth what its opponent's best one is.
        let count = if game.must_pass() { 1 } else { count };
        let mut reporter = Reporter::new(self.connection, game.mover(), count);
        self.connection.send("status Analysing");
        let last = self.analyse(game, count, &mut |analysis| reporter.report(&analysis))?;
        reporter.report(&last);
        self.connection.send("status");
        Ok(())
    }

    /// Values every position of the game from the last to the first, so that each gains from what
    /// was found after it. The values are Black's, as NBoard's graph needs them.
    pub fn analyze(&mut self, mut game: AlternatingGame<G>) -> anyhow::Result<()> {
        let mut black_lead = game.game().score().map(|it| it.margin(Color::Black) as f32);
        let mut played = None;
        loop {
            // A pass changes no disc, so the position before it inherits the next one's value. It
            // is searched only if it is the last, and has no value to inherit.
            if black_lead.is_none() || !game.must_pass() {
                self.connection
                    .send(format_args!("status Analysing move {}", game.turn_count() + 1));
                let analysis = self.analyse(&game, 1, &mut |_| {})?;
                let Analysis { mover, ref best, .. } = analysis;
                let mut equal = analysis
                    .lines()
                    .filter(|it| it.symmetry_of.unwrap_or(it.action) == best.action);
                let was_best = equal.any(|it| played == Some(it.action));
                let sign = [1.0, -1.0][mover];
                // The move that was played has been looked into further than this search can see.
                let lead = match black_lead.map(|lead| sign * lead) {
                    Some(of_played) if was_best => of_played,
                    of_played => of_played.map_or(best.lead, |it| it.max(best.lead)),
                };
                black_lead = Some(sign * lead);
            }
            let Some(lead) = black_lead.filter(|_| !self.is_interrupted()) else { break };
            self.connection.send(format_args!("analysis {} {}", game.turn_count(), Fixed(lead, 2)));
            let Some(action) = game.undo() else { break };
            played = Some(action);
        }
        self.connection.send("status");
        Ok(())
    }

    /// Returns the move, and its value unless it is forced.
    fn choose_move(&mut self, game: &AlternatingGame<G>) -> anyhow::Result<(Action, Option<f32>)> {
        self.set_position(game);
        let (engine, color) = (&mut *self.engine, game.mover());
        engine.clocks.set(game.clock().map(|clock| clock.control()));
        let request = engine.request_move(color, MoveKind::Suggest, self.connection.interrupt())?;
        let mut reporter = Reporter::new(self.connection, color, 1);
        let mut last = None;
        let on_update = &mut |analysis| reporter.report(last.insert(analysis));
        let has_choice = engine.game.legal_vertices(color).len() > 1;
        let analysis = AnalysisRequest::new(AnalysisOptions::with_multi_pv(1), on_update);
        self.connection.send("status Thinking");
        let Decision::Play(action) = engine.genmove(&request, has_choice.then_some(analysis))?
        else {
            bail!("the protocol has no way to resign");
        };
        // Pondering needs the position after this move, and NBoard may send the move back only with
        // the opponent's reply. So it is played on the engine's copy of the game now.
        engine.game.play(color, action)?;
        engine.side = Some(color);
        let line = last.iter().flat_map(Analysis::lines).find(|line| line.action == action);
        Ok((action, line.map(|line| line.lead)))
    }

    /// Searches at full strength for the side that places the next disc.
    fn analyse(
        &mut self,
        game: &AlternatingGame<G>,
        multi_pv: usize,
        on_update: &mut dyn FnMut(Analysis),
    ) -> anyhow::Result<Analysis> {
        self.set_position(game);
        let Engine { game, player, .. } = &mut *self.engine;
        let Turn::Choose(root) = game.turn(game.board().to_move())? else {
            bail!("the game is over");
        };
        let context = MoveContext::untimed(self.connection.interrupt());
        let limits = player.limits(&root.position, &context, Some(G::DEFAULT_MOVE_TIME));
        let options = AnalysisOptions::with_multi_pv(multi_pv.min(root.moves.len()));
        Ok(player.analyse(game, &root, limits, AnalysisRequest::new(options, on_update)))
    }

    fn set_position(&mut self, game: &AlternatingGame<G>) {
        let board = game.game().board();
        self.engine.game = game.game().clone();
        self.engine.side = None;
        if let Some(depth) = self.depth {
            let plies = BoundedInt(plies(depth, board).into());
            self.engine.player.settings_mut().search.depth = Some(plies);
        }
    }

    fn is_interrupted(&self) -> bool {
        self.connection.interrupt().load(Ordering::Relaxed)
    }
}
