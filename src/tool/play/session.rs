//! The interactive loop: it reads commands, lets the engines move, and shows the board.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, anyhow, ensure};
use plyboard_core::{Action, Board, Color};
use plyboard_protocol::quoted;
use plyboard_sgf::SgfRecord;

use super::command::{Command, HELP};
use super::flags::Play;
use super::records::{self, LoadedGame};
use super::{Input, Participants, Screen, Side};
use crate::games::SupportedGame;
use crate::player::{AUTO, Decision, Step};
use crate::rules::diagram::title;
use crate::tool::arena::{
    GameEnd, GameState, MatchContext, PlayerError, PlayerSpec, Referee, apply_decision, sgf_record,
};
use crate::util::text::sanitized;

/// One game with its players. Loading another replaces the session.
pub(super) struct PlaySession<'a, G> {
    flags: &'a Play,
    context: MatchContext<'static>,
    participants: Participants<'static, G>,
    state: GameState<G>,
    ending: Option<GameEnd>,
    /// What each undo since the last move took back, the latest last.
    undone: Vec<(GameState<G>, Option<GameEnd>)>,
    /// What had to be assumed of a record, until it has been said.
    assumptions: Vec<String>,
    /// Whether a move or a resignation has been made since the last review.
    is_review_due: bool,
}

/// What is to be shown after a command.
enum Next {
    Board,
    Text(String),
    Nothing,
}

impl<'a, G: SupportedGame> PlaySession<'a, G> {
    pub fn new(flags: &'a Play, sides: [Side; 2], game: LoadedGame<G>) -> anyhow::Result<Self> {
        let LoadedGame { config, state, assumptions } = game;
        // The players borrow these few bytes for as long as any of them lives.
        let (config, stop) = Box::leak(Box::new((config, AtomicBool::new(false))));
        let context = MatchContext { config, stop, max_default_threads: G::MAX_DEFAULT_THREADS };
        let participants = Participants::start(sides, context)?;
        let (ending, undone, is_review_due) = Default::default();
        Ok(Self { flags, context, participants, state, ending, undone, assumptions, is_review_due })
    }

    pub fn run(mut self, screen: &mut Screen, input: &mut Input) -> anyhow::Result<()> {
        if self.participants.engines.iter().all(Option::is_some) {
            return self.watch(screen);
        }
        screen.say("Type a move, or one of: hint, undo, redo, flips MOVE, new, help, quit.")?;
        self.go_to(self.state.clone(), None)?;
        self.respond(Next::Board, screen)?;
        loop {
            let mover = title(self.state.to_move());
            let prompt = if self.ending.is_some() { "undo, new or quit" } else { mover };
            let Some(line) = input.read(prompt, screen)? else { return Ok(screen.say("")?) };
            let next = match line.as_deref().map(Command::parse) {
                Ok(Command::Quit) => return Ok(()),
                Ok(command) => self.execute(command, screen),
                Err(error) => Err(anyhow!("The line is left out: {error}.")),
            };
            let next = next.unwrap_or_else(|why| Next::Text(sanitized(&format!("{why:#}"))));
            self.respond(next, screen)?;
        }
    }

    fn respond(&mut self, next: Next, screen: &mut Screen) -> anyhow::Result<()> {
        match next {
            Next::Board => self.advance(screen).and_then(|()| self.show(screen)),
            Next::Text(text) => Ok(screen.say(text)?),
            Next::Nothing => Ok(()),
        }
    }

    /// Shows one refereed game between two engines, as in a match.
    fn watch(mut self, screen: &mut Screen) -> anyhow::Result<()> {
        self.show(screen)?;
        let Participants { names, engines: [Some(black), Some(white)], .. } =
            &mut self.participants
        else {
            return Ok(());
        };
        let mut shown = Ok(());
        let show = |state: &GameState<G>| {
            if shown.is_ok() && !state.is_over() {
                shown = screen.position(state, names).inspect_err(|_| self.context.request_stop());
            }
        };
        let referee =
            Referee::new(self.context.config, self.state, [black.as_mut(), white.as_mut()]);
        let played = referee.run([None; 2], show);
        shown?;
        let played = played?;
        Ok(screen.result(&played.state, names, &played.ending)?)
    }

    fn execute(&mut self, command: Command, screen: &mut Screen) -> anyhow::Result<Next> {
        match command {
            Command::Move(text) => {
                self.state = self.after(text)?.1;
                self.note_progress();
            }
            Command::Preview(text) => {
                let (action, after) = self.after(text)?;
                let vertex = action.vertex().context("A pass takes nothing.")?;
                screen.preview(self.state.game(), after.game(), vertex)?;
                return Ok(Next::Nothing);
            }
            Command::Dead(text) => self.toggle_dead(text)?,
            Command::Save(path) => return records::save(&self.record(), &path).map(Next::Text),
            Command::Load(path) => {
                self.load(&path).with_context(|| format!("Cannot load {}", path.display()))?;
            }
            Command::Review(name) => {
                ensure!(!self.state.moves().is_empty(), "There is no move to review.");
                return records::full_review(self.record(), self.state.game(), name)
                    .map(Next::Text);
            }
            Command::Hint => return self.hint(),
            Command::Undo => self.undo()?,
            Command::Redo => {
                let (state, ending) = self.undone.pop().context("There is nothing to redo.")?;
                self.go_to(state, ending)?;
            }
            Command::New => self.restart()?,
            Command::NewAt(step) => self.restart_at(step)?,
            Command::Resign => {
                self.ending = Some(GameEnd::Resigned { loser: self.mover()? });
                self.note_progress();
            }
            Command::Help => return Ok(Next::Text(HELP.to_owned())),
            Command::Show | Command::Quit => {}
        }
        Ok(Next::Board)
    }

    fn restart(&mut self) -> anyhow::Result<()> {
        let mut start = self.state.clone();
        while start.undo().is_some() {}
        self.undone.clear();
        self.go_to(start, None)
    }

    fn restart_at(&mut self, step: Step) -> anyhow::Result<()> {
        let strength = self.participants.next_strength(step);
        let strength = strength
            .context("There is no built-in opponent with a level or rank in that direction.")?;
        let sides = self.participants.sides_with(strength);
        self.participants = Participants::start(sides, self.context)?;
        self.restart()
    }

    /// The game has gone on in a new way.
    fn note_progress(&mut self) {
        self.undone.clear();
        self.is_review_due = !self.flags.no_review;
    }

    /// Lets the engines move, until it is a person's turn or the game is over.
    fn advance(&mut self, screen: &mut Screen) -> anyhow::Result<()> {
        let engines = &mut self.participants.engines;
        while self.ending.is_none() {
            let color = self.state.to_move();
            if self.state.is_over() {
                let weights = engines.iter().flatten().find_map(|engine| engine.weights());
                let dead = self.state.game().dead_stones(weights.as_deref());
                self.ending = Some(self.state.score(dead)?);
                break;
            }
            let Some(engine) = &mut engines[color] else { break };
            screen.say(format_args!("{} is thinking.", title(color)))?;
            self.is_review_due = !self.flags.no_review;
            self.ending = match engine.choose_move(&self.state, None) {
                Ok((decision, _)) => apply_decision(decision, &mut self.state),
                Err(PlayerError::Forfeit(forfeit)) => {
                    Some(GameEnd::Forfeited { loser: color, forfeit })
                }
                Err(PlayerError::Abort(error)) => return Err(error),
            };
            if let Some(GameEnd::Forfeited { .. }) = self.ending {
                engine.reset();
            }
        }
        Ok(())
    }

    fn show(&mut self, screen: &mut Screen) -> anyhow::Result<()> {
        self.assumptions.drain(..).try_for_each(|it| screen.say(it))?;
        let names = &self.participants.names;
        let Some(ending) = &self.ending else {
            return Ok(screen.position(&self.state, names)?);
        };
        screen.result(&self.state, names, ending)?;
        if std::mem::take(&mut self.is_review_due) && !self.state.moves().is_empty() {
            screen.say("\nA quick review:")?;
            screen.say(records::quick_review(self.record(), self.state.game())?)?;
            screen.say("Type review for a deeper one, with a page that shows the board.")?;
        }
        if self.is_counting() {
            screen.say("Dead stones are in [ ]. If they are wrong, type dead VERTEX, or undo.")?;
        }
        let offer = ending.winner().and_then(|winner| self.participants.offer(winner));
        Ok(offer.into_iter().try_for_each(|it| screen.say(it))?)
    }

    /// The side to move in a game that goes on.
    fn mover(&self) -> anyhow::Result<Color> {
        ensure!(self.ending.is_none(), "The game is over. Type undo, new or quit.");
        Ok(self.state.to_move())
    }

    /// A typed move, and the game after it.
    fn after(&self, text: &str) -> anyhow::Result<(Action, GameState<G>)> {
        self.mover()?;
        let action = (self.state.board().parse_action(text)).map_err(|why| {
            anyhow!("{} is not a move: {why}. Type help for the commands.", quoted(text))
        })?;
        let mut after = self.state.clone();
        after
            .play(action)
            .map_err(|why| anyhow!("{} is not legal: {why}.", G::usual_notation(action)))?;
        Ok((action, after))
    }

    fn hint(&self) -> anyhow::Result<Next> {
        self.mover()?;
        let hinter: PlayerSpec = AUTO.parse()?;
        Ok(Next::Text(match hinter.start(self.context, None)?.choose_move(&self.state, None) {
            Ok((Decision::Play(action), _)) => format!("Hint: {}", G::usual_notation(action)),
            Ok((Decision::Resign, _)) => "Hint: resign".to_owned(),
            Err(error) => return Err(error.into()),
        }))
    }

    /// Goes back to the last decision of a person.
    fn undo(&mut self) -> anyhow::Result<()> {
        let is_person = |color| self.participants.is_person(color);
        let mut earlier = self.state.clone();
        if !matches!(self.ending, Some(GameEnd::Resigned { loser }) if is_person(loser)) {
            while !is_person(earlier.undo().context("There is no move of yours to undo.")?) {}
        }
        self.undone.push((self.state.clone(), self.ending.clone()));
        self.go_to(earlier, None)
    }

    fn go_to(&mut self, state: GameState<G>, ending: Option<GameEnd>) -> anyhow::Result<()> {
        for engine in self.participants.engines.iter_mut().flatten() {
            engine.new_game(None)?;
        }
        (self.state, self.ending, self.is_review_due) = (state, ending, false);
        Ok(())
    }

    /// The game in hand is kept unless the record and its players are all ready.
    fn load(&mut self, path: &Path) -> anyhow::Result<()> {
        let game = records::load(path, self.context.config, &self.flags.game_flags.board)?;
        let mut session = Self::new(self.flags, self.participants.sides.clone(), game)?;
        session.go_to(session.state.clone(), None)?;
        *self = session;
        Ok(())
    }

    fn is_counting(&self) -> bool {
        self.state.is_over() && self.state.game().removes_dead_stones()
    }

    fn toggle_dead(&mut self, text: &str) -> anyhow::Result<()> {
        ensure!(self.is_counting(), "Stones are marked dead only after two passes in Go.");
        let chain = text.parse().ok().and_then(|vertex| self.state.game().chain(vertex));
        let chain = chain.with_context(|| format!("There is no stone at {}.", quoted(text)))?;
        if let Some(GameEnd::Scored { dead, .. }) = &self.ending {
            self.ending = Some(self.state.score(dead ^ &chain.into_iter().collect())?);
        }
        Ok(())
    }

    fn record(&self) -> SgfRecord {
        let names = self.participants.names.each_ref().map(String::as_str);
        sgf_record(self.context.config, &self.state, names, self.ending.as_ref())
    }
}
