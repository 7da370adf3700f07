//! An engine's command line.

use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use plyboard_core::{Board, OptionSpec, Size};

use super::settings::Settings;
use super::strategy_slot::{AUTO, StrategySlot};
use crate::player::Playable;
use crate::util::VERSION;
use crate::util::text::quoted;

/// The flags that make a [`StrategySlot`].
#[derive(Args, Clone)]
pub(crate) struct StrategyFlags {
    /// How to choose moves
    #[arg(long, value_name = "NAME", default_value = AUTO)]
    strategy: String,

    /// One of the strategy's own settings; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    option: Vec<String>,

    /// A file from plyboard train, in place of the built-in weights, or for Go a KataGo network;
    /// auto plays its strategy
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
}

impl StrategyFlags {
    /// The slot that these flags describe, for the game that begins at `start`.
    pub fn open<B: Board>(&self, start: &B) -> anyhow::Result<StrategySlot<B>> {
        let entry = StrategySlot::named(&self.strategy).context("unknown strategy")?;
        let mut strategy = StrategySlot::new(entry);
        strategy.load_weights(self.weights.as_deref(), start)?;
        self.set_options(&mut strategy, start.size())?;
        Ok(strategy)
    }

    /// Applies each `--option` to the strategy for a board of `size`.
    pub fn set_options<B: Board>(
        &self,
        strategy: &mut StrategySlot<B>,
        size: Size,
    ) -> anyhow::Result<()> {
        for option in &self.option {
            let invalid = || format!("invalid option {}", quoted(option));
            let (name, value) =
                option.split_once('=').context("expected KEY=VALUE").with_context(invalid)?;
            strategy.set_option(size, name, value).with_context(invalid)?;
        }
        Ok(())
    }
}

#[derive(Args)]
pub(crate) struct Flags<Own: Args> {
    #[command(flatten)]
    pub strategy: StrategyFlags,

    /// Describe the strategies and their options, and exit
    #[arg(long)]
    pub list_strategies: bool,

    #[arg(long, value_name = "N|WxH")]
    pub size: Option<Size>,

    #[command(flatten)]
    pub settings: Settings,

    /// Append the log and the whole protocol exchange to a file; RUST_LOG sets the level
    #[arg(long, value_name = "FILE")]
    pub log_file: Option<PathBuf>,

    #[command(flatten)]
    pub own: Own,
}

/// The name of a game's engine, without any extension.
pub(crate) fn program_name<B: Board>() -> String {
    format!("plyboard-{}", B::ID)
}

/// The name that the engine gives to controllers.
pub(crate) fn engine_name<B: Board>() -> String {
    format!("Plyboard {}", B::TITLE)
}

/// The engine's command line, with this game's defaults in its help.
pub(crate) fn command<G: Playable>() -> clap::Command {
    let sizes = G::Board::SIZES;
    let size = G::Board::DEFAULT_SIZE;
    let parse_size = move |text: &str| {
        text.parse::<Size>().map_err(|expected| format!("{expected}; the sizes are {sizes}"))
    };
    let move_time_help = format!(
        "The time for a move without a clock; if given, also a cap under one [default: {}]",
        G::DEFAULT_MOVE_TIME.as_secs_f64()
    );
    let program = program_name::<G::Board>();
    let examples = format!(
        "Examples:\n  echo genmove black | {program}\n  {program} --level 3\n  \
         {program} --move-time 5 --threads auto --ponder"
    );
    Flags::<G::Flags>::augment_args(clap::Command::new(program))
        .version(VERSION)
        .about(format!("Plays {} over GTP on standard input and output", G::Board::TITLE))
        .long_about(None)
        .after_help(examples)
        .args_override_self(true)
        .mut_args(|arg| {
            let takes_values = arg.get_action().takes_values();
            arg.allow_negative_numbers(takes_values)
        })
        .mut_arg("size", |arg| {
            arg.help(format!("The board: {sizes} [default: {size}]")).value_parser(parse_size)
        })
        .mut_arg("move_time", |arg| arg.help(move_time_help))
}

/// The text for `--list-strategies`.
pub(crate) fn strategy_list<B: Board>() -> String {
    let strongest = B::strongest(B::DEFAULT_SIZE).name;
    let mut text =
        format!("{AUTO:<12}the strongest for the board: {strongest} on {}\n", B::DEFAULT_SIZE);
    for entry in B::STRATEGIES {
        text += &format!("{:<12}{}\n", entry.name, entry.summary);
        for option in entry.options {
            let OptionSpec { name, range, .. } = option;
            text += &format!("    --option {name}={}  ({range})\n", range.format(option.default));
            text += &format!("        {}\n", option.summary);
        }
    }
    text
}
