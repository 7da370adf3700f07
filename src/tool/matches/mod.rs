//! `plyboard match`: a match, a round robin or a gauntlet, for a number of games or until an SPRT
//! ends.

pub(super) mod report;

use std::io::Write;
use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;
use plyboard_core::{Board, MAX_STEPS};
use plyboard_stats::Sprt;

use self::report::OutputFormat;
use crate::games::{ForGame, GameId, SupportedGame};
use crate::tool::arena::flags::GameFlags;
use crate::tool::arena::{
    MatchConfig, MatchContext, MatchRunner, OpeningBook, OpeningFiles, PlayerSpec,
};
use crate::tool::output::overwrite::Overwrite;
use crate::tool::results::{
    Digests, Entrant, FORMAT, MAX_PLAYERS, Manifest, OnChange, OpeningList, ResultFolder, Shard,
    Summary, Tournament, write_reports,
};
use crate::util::exit::{BadUsage, CTRL_C, catch_ctrl_c, eprint_line};
use crate::util::numbers::{BoundedInt, Seconds, Threads, TimeControlArg};
use crate::util::text::{AsText, unique_name};

#[derive(Args)]
#[command(args_override_self = true)]
pub(super) struct Match {
    game: GameId,

    /// A strategy with any engine flags ("mcts --nodes 1000"), or cmd: and a command line
    /// ("cmd:gnugo --mode gtp"), or nboard: and one for Othello ("nboard:--depth 8 edax -nboard")
    #[arg(value_name = "PLAYER", required = true)]
    players: Vec<PlayerSpec>,

    /// Games for each pairing; with --sprt, the most that are played
    #[arg(long, value_name = "N", required_unless_present = "sprt")]
    games: Option<BoundedInt<1, { u32::MAX as u64 }>>,

    /// The folder for the results; if it holds part of this match, the rest is played
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Start again, after moving any results in the folder to DIR/old-1, old-2 and so on
    #[arg(long, conflicts_with = "allow_changes")]
    fresh: bool,

    /// Resume even if a player's program or files have changed; the report will say so
    #[arg(long)]
    allow_changes: bool,

    #[command(flatten)]
    overwrite: Overwrite,

    /// Pair only the first player with each of the others
    #[arg(long)]
    gauntlet: bool,

    /// What reports call a player; give one for each, in order
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    name: Vec<String>,

    #[command(flatten)]
    game_flags: GameFlags,

    /// Go only: programs that cannot be told the rules have been set up for them
    #[arg(long)]
    assume_rules: bool,

    /// Each side's clock, in seconds: 60, 60+1 (Fischer), 60+30/10 (Canadian) or 60+3x10 (byo-yomi)
    #[arg(long, value_name = "CLOCK")]
    time: Option<TimeControlArg>,

    /// How far a move may overrun the clock
    #[arg(long, value_name = "SECONDS", default_value = "0")]
    margin: Seconds,

    /// Give a game up as a draw this many moves after its opening [default: 4 a vertex, at least 100]
    #[arg(long, value_name = "N")]
    max_moves: Option<BoundedInt<1, { MAX_STEPS as u64 }>>,

    /// A file of records or of move lists, or a folder of records; each pair takes the next
    #[arg(long, value_name = "PATH", conflicts_with = "handicap")]
    openings: Option<PathBuf>,

    /// Use only the first N moves of each opening
    #[arg(long, value_name = "N", requires = "openings")]
    opening_moves: Option<usize>,

    /// Take the openings in an order that --seed fixes
    #[arg(long, requires = "openings")]
    shuffle_openings: bool,

    /// Start each pair with N random moves, after any opening
    #[arg(long, value_name = "N", default_value = "0")]
    random_moves: BoundedInt<0, 1000>,

    /// Fixes the random moves, and the chances of built-in strategies
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,

    /// Stop once it is clear which of two Elo leads the first player has, such as 0,10
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, conflicts_with = "shard")]
    sprt: Option<Sprt>,

    /// Play only the Kth of N fixed shares; `plyboard report` merges their folders
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,

    /// Games to play at once; auto is one a core
    #[arg(long, value_name = "N|auto", default_value = "1")]
    concurrency: Threads,

    /// Write no SGF file for each game; games.jsonl still has the moves
    #[arg(long)]
    no_sgf: bool,

    #[command(flatten)]
    format: OutputFormat,
}

impl ForGame for &Match {
    /// The summary, and what cut the match short if anything did.
    type Output = anyhow::Result<(Summary, anyhow::Result<()>)>;

    fn run<G: SupportedGame>(self) -> Self::Output {
        let (config, openings) = self.config_and_openings::<G>().map_err(BadUsage)?;
        let manifest = self.manifest::<G>(&config, &openings).map_err(BadUsage)?;
        let folder = self.folder(&manifest).map_err(BadUsage)?;
        let context = MatchContext::new(&config, &CTRL_C);
        let runner = MatchRunner::<G>::new(
            context,
            &manifest,
            &openings,
            &folder,
            !self.no_sgf,
            &self.players,
        )
        .map_err(BadUsage)?;
        if !self.assume_rules {
            runner.check_rules().map_err(BadUsage)?;
        }
        if self.fresh
            && let Some(aside) = folder.set_results_aside().map_err(BadUsage)?
        {
            eprint_line(format_args!("the earlier results are now in {}", aside.display()));
        }
        let on_change = if self.allow_changes { OnChange::Allow } else { OnChange::Refuse };
        let mut tournament =
            Tournament::open(&folder, runner.manifest(), on_change).map_err(BadUsage)?;
        catch_ctrl_c(None)?;
        let ending = runner.run(&mut tournament, self.concurrency.0);
        let reported = tournament.close().and_then(|it| write_reports(&self.out, &it).and(Ok(it)));
        match reported {
            Ok(summary) => Ok((summary, ending)),
            Err(error) => ending.and(Err(error)),
        }
    }
}

impl Match {
    pub fn run(&self, out: &mut impl Write) -> anyhow::Result<()> {
        let (summary, ending) = self.game.run(self)?;
        let shown = self.format.show(&summary, out);
        ending.and(shown)
    }

    fn folder(&self, manifest: &Manifest) -> anyhow::Result<ResultFolder> {
        let folder = ResultFolder::lock(&self.out)?;
        if !self.fresh {
            folder.check_match(manifest)?;
        }
        folder.check_outputs(self.overwrite)?;
        Ok(folder)
    }

    fn config_and_openings<G: SupportedGame>(&self) -> anyhow::Result<(MatchConfig, OpeningBook)> {
        let files = self.openings.as_deref().map(OpeningFiles::at::<G>).transpose()?;
        let default = self.game_flags.config::<G>(|| files.as_ref()?.size::<G>())?;
        let config = MatchConfig {
            time_control: self.time.map(|TimeControlArg(control)| control),
            time_margin: self.margin.0,
            max_moves: self.max_moves.map_or(default.max_moves, BoundedInt::count),
            ..default
        };
        let random_moves = self.random_moves.count();
        let seed = self.seed;
        let mut openings = match files {
            None => OpeningBook::single(self.game_flags.opening(config.size)?, random_moves, seed),
            Some(files) => {
                let lines = files.read::<G>(&config, self.opening_moves.unwrap_or(usize::MAX))?;
                OpeningBook::listed(lines, random_moves, seed)
                    .context("--openings holds no opening")?
            }
        };
        if self.shuffle_openings {
            openings.shuffle();
        }
        Ok((config, openings))
    }

    fn manifest<G: SupportedGame>(
        &self,
        config: &MatchConfig,
        openings: &OpeningBook,
    ) -> anyhow::Result<Manifest> {
        let seconds = |time| Seconds(time).as_f64();
        let list =
            || OpeningList { count: openings.len(), digest: format!("{:016x}", openings.digest()) };
        Ok(Manifest {
            format: FORMAT,
            game: G::Board::ID.to_owned(),
            size: AsText(config.size),
            players: self.entrants()?,
            gauntlet: self.gauntlet,
            games: self.games.and_then(|BoundedInt(games)| NonZeroU32::new(games as u32)),
            shard: self.shard.map(AsText),
            sprt: self.sprt.map(AsText),
            seed: self.seed,
            komi: config.conditions.map(|it| it.komi.points()),
            rules: config.conditions.and_then(|it| it.rules.name()).map(str::to_owned),
            handicap: self.game_flags.handicap(),
            time: self.time.map(AsText),
            margin: seconds(config.time_margin),
            move_time: config.move_time.map(seconds),
            max_moves: config.max_moves,
            openings: self.openings.is_some().then(list),
            random_moves: self.random_moves.count(),
            unchecked_games: 0,
            changes: Vec::new(),
        })
    }

    /// The players with their names. A name that is already taken gets a number.
    fn entrants(&self) -> anyhow::Result<Vec<Entrant>> {
        let count = self.players.len();
        ensure!((2..=MAX_PLAYERS).contains(&count), "a match needs 2 to {MAX_PLAYERS} players");
        ensure!(self.sprt.is_none() || count == 2, "--sprt needs exactly two players");
        ensure!(
            [0, count].contains(&self.name.len()),
            "give --name once for each player, or not at all"
        );
        let mut entrants: Vec<Entrant> = Vec::new();
        for (index, player) in self.players.iter().map(PlayerSpec::to_string).enumerate() {
            let wanted = self.name.get(index).unwrap_or(&player);
            let name = unique_name(wanted, |name| entrants.iter().all(|other| other.name != *name));
            entrants.push(Entrant { name, player, digests: Digests::default() });
        }
        Ok(entrants)
    }
}
