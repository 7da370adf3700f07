//! Go as the player plays it: its flags, its roots, its endings and resigning.

use std::num::NonZeroUsize;
use std::time::Duration;

use plyboard_core::{Limits, Model, Options, Ownership, Position, Root, Size, StrategyEntry};
use plyboard_go::{Go, GoGame, KataGo, Rules};

use super::ranks;
use crate::player::{
    BadValue, Engine, FinishedSearch, OpponentRank, Playable, RankedOpponent, Strength,
    parse_optional, parse_value,
};
use crate::util::numbers::{Fraction, Switch};

/// The value of the `rules` setting for a rule set that has no name.
pub(super) const CUSTOM_RULES: &str = "custom";

/// The Go engine's own flags.
#[derive(clap::Args)]
#[group(skip)]
pub struct Flags {
    /// An opponent of about this rank on 19x19, in place of a level
    #[arg(long, value_name = "20k..5d", conflicts_with = "level")]
    rank: Option<OpponentRank>,

    /// chinese, chinese-kgs, japanese, korean, aga, new-zealand or tromp-taylor
    #[arg(long, value_name = "NAME", default_value = "chinese")]
    rules: Rules,

    /// Play lost games to the end
    #[arg(long)]
    no_resign: bool,

    /// Resign below this win rate, from 0 to 1 [default: 0.02 with a network, else 0.05]
    #[arg(long, value_name = "RATE")]
    resign_threshold: Option<Fraction>,
}

impl Playable for GoGame {
    type Flags = Flags;

    const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(3);
    const DEFAULT_MAX_MOVE_TIME: Option<Duration> = Some(Duration::from_secs(30));
    const MAX_DEFAULT_THREADS: NonZeroUsize = NonZeroUsize::new(8).unwrap();

    fn apply_flags(Engine { game, player, .. }: &mut Engine<Self>, flags: Flags) {
        player.settings_mut().rank = flags.rank;
        game.set_rules(flags.rules);
        player.may_resign = !flags.no_resign;
        player.resign_threshold = flags.resign_threshold.map(|it| it.0);
    }

    fn set_flag(
        Engine { game, player, .. }: &mut Engine<Self>,
        name: &str,
        value: &str,
    ) -> Option<Result<(), BadValue>> {
        Some(match name {
            "rank" => parse_optional(value).map(|rank| player.settings_mut().rank = rank),
            "rules" if value == CUSTOM_RULES && game.rules().name().is_none() => Ok(()),
            "rules" => parse_value(value).map(|rules| game.set_rules(rules)),
            "no-resign" => parse_value(value).map(|Switch(never)| player.may_resign = !never),
            "resign-threshold" => parse_optional(value)
                .map(|rate: Option<Fraction>| player.resign_threshold = rate.map(|it| it.0)),
            _ => return None,
        })
    }

    fn ranked_opponent(
        strength: Strength,
        strategy: &StrategyEntry<Go>,
        options: &Options,
    ) -> Option<RankedOpponent<Go>> {
        ranks::opponent(strength, strategy, options)
    }

    fn root_for(
        &self,
        root: &Root<Go>,
        strategy: &StrategyEntry<Go>,
        options: &Options,
    ) -> Option<Box<Root<Go>>> {
        GoGame::root_for(self, root, strategy, options)
    }

    fn fallback_evaluator(_: Size) -> StrategyEntry<Go> {
        Go::FALLBACK_EVALUATOR
    }

    fn estimate_ownership(position: &Go, limits: &Limits) -> Option<Ownership> {
        Some(position.estimate_ownership(limits))
    }

    fn is_ending(&self, root: &Root<Go>, weights: Option<&dyn Model<Go>>, limits: &Limits) -> bool {
        GoGame::is_ending(self, root, weights.and_then(KataGo::from_model), limits)
    }

    /// A search can misread a seki or a bent four, so the count has to agree with it.
    fn should_resign(&self, search: FinishedSearch<Go>, threshold: Option<f32>) -> bool {
        let FinishedSearch { root, report, kind, weights } = search;
        self.should_resign(root, report, kind, threshold)
            && self
                .is_losing_on_score(root.position.to_move(), weights.and_then(KataGo::from_model))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use plyboard_core::Game;
    use plyboard_core::time::{Clock, Overtime, TimeControl};

    use super::*;
    use crate::player::{MoveContext, engine_from_args};

    #[test]
    fn a_move_on_a_clock_of_weeks_is_capped_unless_a_flag_says_otherwise() {
        let control =
            TimeControl { main: Duration::from_secs(3_000_000), overtime: Overtime::None };
        let never = AtomicBool::new(false);
        let context =
            MoveContext { clock: Some(Clock::new(control)), ..MoveContext::untimed(&never) };
        let max_seconds = |flags: &[&str]| {
            let engine = engine_from_args::<GoGame>(flags).unwrap();
            let limits = engine.player.limits(engine.game.board(), &context, None);
            limits.time.unwrap().hard.as_secs()
        };
        assert_eq!(max_seconds(&[]), 30);
        assert_eq!(max_seconds(&["--max-move-time", "600"]), 600);
        assert_eq!(max_seconds(&["--move-time", "100"]), 100);
        assert_eq!(max_seconds(&["--move-time", "100", "--max-move-time", "50"]), 50);
        assert!(max_seconds(&["--nodes", "1000000"]) > 3600);
    }
}
