//! `plyboard review`.

use std::cell::Cell;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use clap::Args;
use plyboard_core::{Board, Color};

use super::inputs::{Input, UsedNames, inputs_at};
use super::reviewer::player_names;
use super::{DEFAULT_LISTED_MISTAKES, Effort, GameReview, Outputs, Statistics};
use crate::games::{ForGame, GameId, SupportedGame};
use crate::rules::records::GameRecord;
use crate::tool::arena::flags::BoardFlags;
use crate::tool::evaluation::{Evaluator, EvaluatorFlags};
use crate::tool::game_choice::{ChosenGames, GameChoice, assumptions};
use crate::tool::output::overwrite::Overwrite;
use crate::util::exit::{BadUsage, eprint_line};
use crate::util::files::with_suffix;
use crate::util::numbers::BoundedInt;
use crate::util::text::{counted, quoted, sanitized};

const NOTES: &str = "--komi and --rules overrule the record. --size stands in where it gives none.";

#[derive(Args)]
#[command(after_help = NOTES, mut_arg("move_time", |arg| arg.help(move_time_help())))]
pub(crate) struct Review {
    game: GameId,

    /// A record in any format that the engine loads, or a folder of records
    file: PathBuf,

    /// Which of a file's games, counted from 1 [default: the first; all in a folder or with --player]
    #[arg(long = "game", value_name = "N|all")]
    choice: Option<GameChoice>,

    /// Review only this player's games, and sum up how they were played
    #[arg(long, value_name = "NAME")]
    player: Option<String>,

    /// The folder for NAME-review.html, NAME-review.sgf and NAME-review.svg
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,

    #[command(flatten)]
    overwrite: Overwrite,

    /// How many mistakes to list
    #[arg(long, value_name = "N", default_value = DEFAULT_LISTED_MISTAKES.to_string())]
    top: BoundedInt<1, 100_000>,

    /// Print a JSON object for each game, and with --player one more for the player
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    evaluator: EvaluatorFlags,

    #[command(flatten)]
    board: BoardFlags,
}

fn move_time_help() -> String {
    let default = Effort::FULL.search_time.as_secs_f64();
    format!("The time for a position's first search [default: {default}, or less in a long game]")
}

impl Review {
    pub fn run(&self, out: &mut impl Write) -> anyhow::Result<()> {
        self.game.run((self, out))
    }

    /// The sides that `--player` played in a game.
    fn sides_of_player<G>(&self, record: &GameRecord<G>) -> Vec<Color> {
        let wanted = self.player.as_ref().map(|name| name.trim().to_lowercase());
        let names = player_names(record).map(|name| name.map(|it| it.to_lowercase()));
        Color::BOTH.into_iter().filter(|&it| wanted.is_some() && names[it] == wanted).collect()
    }
}

impl<W: Write> ForGame for (&Review, &mut W) {
    type Output = anyhow::Result<()>;

    fn run<G: SupportedGame>(self) -> anyhow::Result<()> {
        let (flags, out) = self;
        flags.board.for_records::<G>().map_err(BadUsage)?;
        let inputs = inputs_at::<G>(&flags.file).map_err(BadUsage)?;
        let mut run = Run::<G> {
            flags,
            out,
            evaluator: None,
            names: UsedNames::default(),
            reviewed: 0,
            of_player: Statistics::new(G::SCORE_SCALE),
        };
        let outcome = match &inputs[..] {
            [input] => run.review_file(input),
            _ => run.review_folder(&inputs),
        };
        if let Some(name) = &flags.player {
            if run.reviewed == 0 && !outcome.as_ref().is_err_and(anyhow::Error::is::<BadUsage>) {
                let message = anyhow!("no game has a player called {}", quoted(name));
                return Err(BadUsage(message).into());
            }
            run.sum_up(&sanitized(name))?;
        }
        outcome
    }
}

/// The state of one command, which may review many games.
struct Run<'a, G: SupportedGame> {
    flags: &'a Review,
    out: &'a mut dyn Write,
    /// The last game's evaluator, whose weights need not be loaded again.
    evaluator: Option<Evaluator<G>>,
    names: UsedNames,
    /// The games that have been reviewed.
    reviewed: usize,
    of_player: Statistics,
}

impl<G: SupportedGame> Run<'_, G> {
    /// A file that cannot be used is named, costs no other, and makes the whole fail at the end.
    fn review_folder(&mut self, inputs: &[Input]) -> anyhow::Result<()> {
        let mut refused = 0;
        for input in inputs {
            match self.review_file(input) {
                Err(error) if error.is::<std::io::Error>() => return Err(error),
                Err(error) => {
                    eprint_line(sanitized(&format!("{error:#}")));
                    refused += 1;
                }
                Ok(()) => {}
            }
        }
        ensure!(refused == 0, "{} could not be reviewed whole", counted(refused, "file"));
        Ok(())
    }

    fn review_file(&mut self, Input { path, name }: &Input) -> anyhow::Result<()> {
        let flags = self.flags;
        let is_in_folder = *path != flags.file;
        let takes_all = is_in_folder || flags.player.is_some();
        let choice = flags.choice.or(takes_all.then_some(GameChoice::All));
        let (default, overrides) = flags.board.for_records::<G>()?;
        let first = GameChoice::One(NonZeroUsize::MIN);
        let chosen = ChosenGames::new("review", path, choice.unwrap_or(first), default, overrides)
            .map_err(BadUsage)?;
        let count = chosen.count;
        let is_numbered = count > 1 && choice.is_some();
        let name_of = |number| match is_numbered {
            true => with_suffix(name, &format!("-{number}")),
            false => name.clone(),
        };
        let names: Vec<_> = chosen.numbers().map(|it| self.names.claim(name_of(it))).collect();
        let first_number = *chosen.numbers().start();
        let outputs =
            |number: usize| Outputs::named(&flags.out.join(&names[number - first_number]));
        (chosen.numbers().try_for_each(|it| outputs(it).check_replaceable(flags.overwrite)))
            .map_err(BadUsage)?;
        if count > 1 && !is_numbered {
            let advice = "--game N chooses another, and --game all takes each";
            self.remark(&format!(
                "The file holds {count} games, and this is the first. {advice}."
            ))?;
        }

        let previous = Cell::new(self.evaluator.take());
        let prepare = |record: &GameRecord<G>| {
            if flags.player.is_some() && flags.sides_of_player(record).is_empty() {
                return Ok(None);
            }
            ensure!(record.move_count() > 0, "it has no moves");
            let size = record.start().board().size();
            Evaluator::new(&flags.evaluator, size, previous.take()).map(Some)
        };
        let outcome = chosen.for_each(prepare, |number, record, evaluator| {
            let Some(mut evaluator) = evaluator else { return Ok(()) };
            let file = is_in_folder.then(|| sanitized(&path.to_string_lossy()));
            let game = is_numbered.then(|| format!("Game {number} of {count}"));
            self.announce(&[file, game].into_iter().flatten().collect::<Vec<_>>().join(": "))?;
            self.review_game(record, (path, number), &mut evaluator, &outputs(number))?;
            previous.set(Some(evaluator));
            Ok(())
        });
        self.evaluator = previous.take();
        outcome
    }

    fn review_game(
        &mut self,
        record: &GameRecord<G>,
        place: (&Path, usize),
        evaluator: &mut Evaluator<G>,
        outputs: &Outputs,
    ) -> anyhow::Result<()> {
        outputs.check_writable().map_err(BadUsage)?;
        assumptions(record).try_for_each(|it| self.remark(&it))?;
        let review = GameReview::new(record, evaluator, Effort::FULL, self.flags.top.count())?;
        outputs.write(&review, record)?;
        self.reviewed += 1;
        let sides = self.flags.sides_of_player(record);
        self.of_player.add_game(sides.into_iter().flat_map(|color| review.moves_of(color)));
        Ok(match self.flags.json {
            true => writeln!(self.out, "{}", review.json(record, place, outputs)),
            false => writeln!(self.out, "{}\nWrote {outputs}", review.summary::<G>()),
        }?)
    }

    /// Heads a game's summary, if it needs telling from others.
    fn announce(&mut self, heading: &str) -> anyhow::Result<()> {
        if !heading.is_empty() && !self.flags.json {
            writeln!(self.out, "{}{heading}", if self.reviewed > 0 { "\n" } else { "" })?;
        }
        Ok(())
    }

    /// Tells the user something, where it cannot be taken for JSON.
    fn remark(&mut self, text: &str) -> anyhow::Result<()> {
        match self.flags.json {
            true => eprint_line(text),
            false => writeln!(self.out, "{text}")?,
        }
        Ok(())
    }

    fn sum_up(&mut self, name: &str) -> anyhow::Result<()> {
        match self.flags.json {
            _ if self.reviewed == 0 => {}
            true => writeln!(self.out, "{}", self.of_player.json(Some(name)))?,
            false => writeln!(self.out, "\n{}", self.of_player.summary(name))?,
        }
        Ok(())
    }
}
