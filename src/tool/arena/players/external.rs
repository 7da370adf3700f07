//! An external engine in any protocol: starting it, starting it again, and timing its moves.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use plyboard_core::time::Clock;

use super::controller::Controller;
use super::gtp::GtpController;
use super::nboard::{NboardController, start_clock};
use super::process::{Deadline, EngineProcess};
use super::spec::Protocol;
use super::stderr_log::StderrLog;
use super::time_forfeit;
use super::{Forfeit, ForfeitKind, GameState, MatchContext, MatchPlayer, PlayerError, forfeit};
use crate::games::SupportedGame;
use crate::player::Decision;
use crate::rules::DeadStones;
use crate::util::numbers::Seconds;

/// A program that fails to start this often in a row is broken, and no game is held against it.
const START_ATTEMPTS: usize = 3;

pub(super) struct ExternalEngine<'a, G> {
    protocol: Protocol,
    words: Vec<String>,
    /// The `--move-time` on the engine's own command line.
    own_move_time: Option<Duration>,
    context: MatchContext<'a>,
    log: StderrLog,
    /// `None` while the program is not running.
    controller: Option<Box<dyn Controller<G> + 'a>>,
    has_started: bool,
    /// Whether the program has had a turn in this game.
    has_opening: bool,
}

impl<'a, G: SupportedGame> ExternalEngine<'a, G> {
    pub fn start(
        protocol: Protocol,
        words: &[String],
        context: MatchContext<'a>,
        log: Option<PathBuf>,
    ) -> anyhow::Result<Self> {
        let mut external = Self {
            protocol,
            words: words.to_vec(),
            own_move_time: own_move_time(words),
            context,
            log: StderrLog::new(log),
            controller: None,
            has_started: false,
            has_opening: false,
        };
        match external.prepare_game() {
            Ok(()) => Ok(external),
            Err(PlayerError::Forfeit(Forfeit { kind: ForfeitKind::Stall, detail })) => {
                Err(anyhow!("{detail}; check that it is in {protocol} mode, or raise --stall"))
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Gets the engine ready for a game with the match's settings, starting it if need be.
    fn prepare_game(&mut self) -> Result<(), PlayerError> {
        let mut controller = self.controller.take().map_or_else(|| self.launch(), Ok)?;
        controller.prepare_game(self.move_time())?;
        (self.controller, self.has_opening) = (Some(controller), false);
        Ok(())
    }

    fn launch(&mut self) -> Result<Box<dyn Controller<G> + 'a>, PlayerError> {
        self.has_started = true;
        let config = self.context.config;
        let start = || EngineProcess::start(&self.words, self.context, &self.log);
        Ok(match self.protocol {
            Protocol::Gtp => Box::new(GtpController::open(start()?, config)?),
            Protocol::Nboard(depth) => {
                let clock = start_clock::<G>(config).map_err(PlayerError::Abort)?;
                Box::new(NboardController::open(start()?, depth, clock)?)
            }
        })
    }

    /// The time a move to ask for. As with a built-in player, the engine's own flag overrules the
    /// match's.
    fn move_time(&self) -> Option<Duration> {
        self.context.config.move_time.filter(|_| self.own_move_time.is_none())
    }

    fn controller(&mut self) -> Result<&mut (dyn Controller<G> + 'a), PlayerError> {
        let gone = || forfeit(ForfeitKind::Crash, "is not running".to_owned());
        self.controller.as_deref_mut().ok_or_else(gone)
    }
}

impl<G: SupportedGame> MatchPlayer<G> for ExternalEngine<'_, G> {
    fn new_game(&mut self, _seed: Option<u64>) -> Result<(), PlayerError> {
        // A running program has one try more, since it may have died between games.
        let mut attempts = START_ATTEMPTS + usize::from(self.controller.is_some());
        loop {
            attempts -= 1;
            match self.prepare_game() {
                Err(PlayerError::Forfeit(_)) if attempts > 0 => {}
                Err(PlayerError::Forfeit(Forfeit { detail, .. })) => {
                    let program = shell_words::join(&self.words);
                    let error = anyhow!("{program} cannot be started again: {detail}");
                    return Err(PlayerError::Abort(error));
                }
                other => return other,
            }
        }
    }

    fn choose_move(
        &mut self,
        state: &GameState<G>,
        clock: Option<Clock>,
    ) -> Result<(Decision, Duration), PlayerError> {
        let config = self.context.config;
        let allowance = clock.map(|clock| clock.allowance());
        let timeout = match allowance {
            Some(allowance) => allowance.saturating_add(config.time_margin),
            None => {
                config.stall_timeout + self.own_move_time.or(config.move_time).unwrap_or_default()
            }
        };
        // Sending the opening is not timed. Later moves are, or an engine could think as it answers
        // `play`.
        if !std::mem::replace(&mut self.has_opening, true) {
            self.controller()?.send_opening(state)?;
        }
        let started = Instant::now();
        self.controller()?.prepare_move(state, clock)?;
        // Without a clock, the commands before the request have had their own time.
        let deadline =
            if clock.is_some() { Deadline { started, timeout } } else { Deadline::after(timeout) };
        match (self.controller()?.request_move(state, deadline), allowance) {
            (
                Err(PlayerError::Forfeit(Forfeit { kind: ForfeitKind::Stall, .. })),
                Some(allowance),
            ) => Err(PlayerError::Forfeit(time_forfeit(allowance))),
            (decision, _) => Ok((decision?, started.elapsed())),
        }
    }

    fn dead_stones(&mut self, state: &GameState<G>) -> Result<Option<DeadStones>, PlayerError> {
        self.controller()?.dead_stones(state)
    }

    fn can_clean_up(&self) -> bool {
        self.controller.as_ref().is_some_and(|it| it.can_clean_up())
    }

    fn reset(&mut self) {
        if let Some(mut controller) = self.controller.take() {
            controller.kill();
        }
    }

    fn take_has_started(&mut self) -> bool {
        std::mem::take(&mut self.has_started)
    }

    fn knows_rules(&self) -> bool {
        self.controller.as_ref().is_some_and(|it| it.knows_rules())
    }

    fn time_control_warning(&self) -> Option<String> {
        self.controller.as_ref()?.time_control_warning(self.move_time())
    }
}

/// The value of our engines' `--move-time` on a command line.
fn own_move_time(words: &[String]) -> Option<Duration> {
    let mut words = words.iter().flat_map(|word| word.split('='));
    words.find(|&word| word == "--move-time")?;
    words.next()?.parse().ok().map(|Seconds(time)| time)
}
