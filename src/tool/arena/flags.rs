//! The flags that subcommands share: the board, and how long players may take.

use anyhow::{Context, ensure};
use clap::Args;
use plyboard_core::{Board, Color, Size};
use plyboard_go::{Komi, Rules, fixed_handicap};

use super::{MatchConfig, Opening};
use crate::games::SupportedGame;
use crate::rules::boards::start_position;
use crate::rules::records::{KomiSource, Overrides};
use crate::rules::{Conditions, Setup};
use crate::util::numbers::{BoundedInt, Seconds};

#[derive(Args)]
pub(crate) struct BoardFlags {
    /// The board, in boxes for dots [default: the game's usual one]
    #[arg(long, value_name = "N|WxH")]
    pub size: Option<Size>,

    /// Go only [default: 7.5]
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true)]
    komi: Option<Komi>,

    /// Go only: chinese, chinese-kgs, japanese, korean, aga, new-zealand or tromp-taylor [default:
    /// chinese]
    #[arg(long, value_name = "NAME")]
    rules: Option<Rules>,
}

impl BoardFlags {
    /// The komi and the rules. `None` for a game that has no such choices.
    pub fn conditions<G: SupportedGame>(
        &self,
        default_komi: Komi,
    ) -> anyhow::Result<Option<Conditions>> {
        check_has::<G>("komi", self.komi)?;
        check_has::<G>("rules", self.rules)?;
        let komi = self.komi.unwrap_or(default_komi);
        let rules = self.rules.unwrap_or_default();
        Ok(G::IS_GO.then_some(Conditions { komi, rules }))
    }

    /// The game that gives what a record leaves out, and the flags that overrule the record.
    pub fn for_records<G: SupportedGame>(&self) -> anyhow::Result<(G, Overrides)> {
        check_has::<G>("komi", self.komi)?;
        check_has::<G>("rules", self.rules)?;
        let default = G::starting_at(start_position(self.size.unwrap_or(G::Board::DEFAULT_SIZE))?);
        let komi = self.komi.map_or(KomiSource::RecordOrDefault, KomiSource::User);
        Ok((default, Overrides { komi, rules: self.rules }))
    }
}

fn check_has<G: SupportedGame>(flag: &str, value: Option<impl Sized>) -> anyhow::Result<()> {
    ensure!(G::IS_GO || value.is_none(), "{} has no --{flag}", G::Board::TITLE);
    Ok(())
}

#[derive(Args)]
pub(crate) struct GameFlags {
    #[command(flatten)]
    pub board: BoardFlags,

    /// Go only: stones for Black, on the usual points; the default komi is then 0.5
    #[arg(long, value_name = "N")]
    handicap: Option<BoundedInt<2, 9>>,

    #[command(flatten)]
    time: TimeFlags,
}

#[derive(Args)]
pub(crate) struct TimeFlags {
    /// The time that a player is asked to take for a move, unless it has its own --move-time
    #[arg(long, value_name = "SECONDS")]
    pub move_time: Option<Seconds>,

    /// How long a program may take over a reply that no clock covers, beyond --move-time
    #[arg(long, value_name = "SECONDS", default_value_t = MatchConfig::DEFAULT_STALL)]
    stall: Seconds,
}

impl TimeFlags {
    /// Settings with no time control, komi or rules, on the board of `start`.
    pub fn config(&self, start: &impl Board) -> anyhow::Result<MatchConfig> {
        ensure!(!self.stall.0.is_zero(), "--stall must be more than 0");
        let move_time = self.move_time.map(|Seconds(time)| time);
        let stall = self.stall.0;
        Ok(MatchConfig { move_time, stall_timeout: stall, ..MatchConfig::untimed(start) })
    }
}

impl GameFlags {
    /// Settings with no time control. `other_size` gives the size if no flag does.
    pub fn config<G: SupportedGame>(
        &self,
        other_size: impl FnOnce() -> Option<Size>,
    ) -> anyhow::Result<MatchConfig> {
        let default_komi = if self.handicap.is_some() { Komi::HALF } else { Komi::default() };
        let conditions = self.board.conditions::<G>(default_komi)?;
        check_has::<G>("handicap", self.handicap)?;
        let size = self.board.size.or_else(other_size).unwrap_or(G::Board::DEFAULT_SIZE);
        Ok(MatchConfig { conditions, ..self.time.config(&start_position::<G::Board>(size)?)? })
    }

    pub fn handicap(&self) -> Option<usize> {
        self.handicap.map(BoundedInt::count)
    }

    /// The opening of a game without a book: the empty board, or the fixed handicap.
    pub fn opening(&self, size: Size) -> anyhow::Result<Opening> {
        let Some(count) = self.handicap() else { return Ok(Opening::default()) };
        let mut stones = fixed_handicap(size, count)
            .with_context(|| format!("{size} has no usual points for a handicap of {count}"))?;
        stones.sort_unstable();
        let stones = stones.into_iter().map(|vertex| (Color::Black, vertex)).collect();
        Ok(Opening { setup: Some(Setup { stones, to_move: Color::White }), moves: Vec::new() })
    }
}
