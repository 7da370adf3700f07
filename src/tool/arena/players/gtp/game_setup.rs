//! Gives an external engine the board, the rules, the setup stones and the time control, in
//! whichever GTP commands it has.

use std::time::Duration;

use plyboard_core::time::{Clock, Overtime, TimeControl};
use plyboard_core::{Color, Size};

use super::connection::Need::{Optional, Required};
use super::connection::{GtpConnection, PLYBOARD_SET};
use crate::games::SupportedGame;
use crate::rules::{Conditions, Setup};
use crate::tool::arena::players::controller::{rounding_warning, whole_seconds};
use crate::tool::arena::players::{ForfeitKind, PlayerError, forfeit};
use crate::util::numbers::Seconds;
use crate::util::text::joined;

/// An engine that has this command takes every kind of time control, and fractions of a second.
const KATA_TIME: &str = "kata-time_settings";
const KGS_TIME: &str = "kgs-time_settings";
const KATA_RULES: &str = "kata-set-rules";
const KGS_RULES: &str = "kgs-rules";

impl GtpConnection<'_> {
    pub(super) fn set_board<G: SupportedGame>(&mut self, grid: Size) -> Result<(), PlayerError> {
        let Size { width, height } = grid;
        let square = format!("boardsize {}", grid.longer_side());
        let is_square = width == height;
        // Outside Go, one side may stand for a rectangle, so even a square is best given with both.
        if self.has_command("rectangular_boardsize") && !(G::IS_GO && is_square) {
            self.send(Required, format!("rectangular_boardsize {width} {height}"))?;
        } else if is_square {
            self.send(Required, square)?;
        } else if G::IS_GO {
            // Go programs tend to ignore a second number.
            let detail = format!("has no rectangular_boardsize, which {grid} needs");
            return Err(forfeit(ForfeitKind::Illegal, detail));
        } else if self.try_request(&format!("boardsize {width} {height}"))?.is_none() {
            self.send(Required, square)?;
        }
        self.send(Required, "clear_board".to_owned())
    }

    pub(super) fn set_conditions(&mut self, conditions: Conditions) -> Result<(), PlayerError> {
        if let Some(name) = conditions.rules.name() {
            if self.has_command(KATA_RULES) {
                self.send(Optional, format!("{KATA_RULES} {name}"))?;
                self.flush()?;
            }
            if self.has_command(KGS_RULES) && !self.accepts(KATA_RULES) {
                let name = name.trim_end_matches("-kgs").replace('-', "_");
                self.send(Optional, format!("{KGS_RULES} {name}"))?;
            }
        }
        self.send(Required, format!("komi {}", conditions.komi))
    }

    /// Whether the engine accepted the rules from [`set_conditions`](Self::set_conditions).
    pub(super) fn has_accepted_rules(&self) -> bool {
        self.accepts(KATA_RULES) || self.accepts(KGS_RULES)
    }

    fn accepts(&self, command: &str) -> bool {
        self.has_command(command) && !self.has_refused(command)
    }

    pub(super) fn set_up(&mut self, setup: &Setup) -> Result<(), PlayerError> {
        if let Some(stones) = setup.handicap().filter(|_| self.has_command("set_free_handicap")) {
            let command = format!("set_free_handicap {}", joined(stones, " "));
            return self.send(Required, command.to_lowercase());
        }
        // Black moves in a row would be taken for a handicap.
        if self.has_command("set_position") {
            let stones = setup.stones.iter().map(|(color, vertex)| format!("{color} {vertex}"));
            return self
                .send(Required, format!("set_position {}", joined(stones, " ")).to_lowercase());
        }
        // Every chain of a legal position has a liberty, so no order of play captures anything.
        setup.stones.iter().try_for_each(|(color, vertex)| {
            self.send(Required, format!("play {color} {vertex}").to_lowercase())
        })
    }

    /// Sends the time control. Standard GTP has neither increments nor several periods: an engine
    /// without the extensions learns of an increment from `time_left`, and is told of one period.
    pub(super) fn set_time_control(&mut self, control: TimeControl) -> Result<(), PlayerError> {
        let main = self.seconds(control.main);
        let command = match control.overtime {
            Overtime::Fischer { increment, .. } if self.has_command(KATA_TIME) => {
                format!("{KATA_TIME} fischer {main} {}", self.seconds(increment))
            }
            Overtime::None | Overtime::Fischer { .. } => format!("time_settings {main} 0 0"),
            Overtime::Canadian { period, stones } => {
                format!("time_settings {main} {} {stones}", self.seconds(period))
            }
            Overtime::ByoYomi { period, periods } => match self.byo_yomi_command() {
                Some(name) => format!("{name} byoyomi {main} {} {periods}", self.seconds(period)),
                None => format!("time_settings {main} {} 1", self.seconds(period)),
            },
        };
        self.send(Optional, command)
    }

    pub(super) fn tell_time_left(
        &mut self,
        color: Color,
        clock: &Clock,
        control: TimeControl,
    ) -> Result<(), PlayerError> {
        let (time, mut count) = clock.reading();
        if matches!(control.overtime, Overtime::ByoYomi { .. }) && self.byo_yomi_command().is_none()
        {
            count = count.min(1);
        }
        let time = match self.has_command(KATA_TIME) {
            true => Duration::new(time.as_secs(), time.subsec_millis() * 1_000_000),
            false => Duration::from_secs(time.as_secs()),
        };
        self.send(Optional, format!("time_left {color} {} {count}", Seconds(time)))
    }

    /// Asks for `time` a move. Under a clock, only our own engines can be asked.
    pub(super) fn set_move_time(
        &mut self,
        time: Duration,
        has_clock: bool,
    ) -> Result<(), PlayerError> {
        if self.is_ours() {
            self.send(Optional, format!("{PLYBOARD_SET} move-time {}", Seconds(time)))?;
        } else if !has_clock {
            self.send(Optional, format!("time_settings 0 {} 1", self.seconds(time)))?;
        }
        Ok(())
    }

    /// How the time that the engine was told differs from the match's `clock` and `move_time`, if
    /// it does.
    pub(super) fn time_control_warning(
        &self,
        clock: Option<TimeControl>,
        move_time: Option<Duration>,
    ) -> Option<String> {
        if let Some(name) =
            ["time_settings", KATA_TIME, KGS_TIME].iter().find(|it| self.has_refused(it))
        {
            return Some(format!("refused {name}, so it may not keep to the time"));
        }
        let times = match clock {
            None => [move_time, None],
            Some(_) if move_time.is_some() && !self.is_ours() => {
                return Some("cannot be given a time for a move as well as a clock".to_owned());
            }
            Some(TimeControl { main, overtime }) => match overtime {
                Overtime::Canadian { period, .. } | Overtime::ByoYomi { period, .. } => {
                    [Some(main), Some(period)]
                }
                Overtime::None | Overtime::Fischer { .. } => [Some(main), None],
            },
        };
        times.into_iter().flatten().find_map(|time| rounding_warning(self.seconds(time).0, time))
    }

    /// A time that the engine can take.
    fn seconds(&self, time: Duration) -> Seconds {
        Seconds(if self.has_command(KATA_TIME) { time } else { whole_seconds(time) })
    }

    fn byo_yomi_command(&self) -> Option<&'static str> {
        [KATA_TIME, KGS_TIME].into_iter().find(|name| self.has_command(name))
    }
}
