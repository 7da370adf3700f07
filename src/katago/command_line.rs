//! KataGo's command line, which also takes the Go engine's own flags.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches, value_parser};
use plyboard_go::{Go, GoGame};

use super::config::Config;
use crate::player::{Flags, Playable, command, program_name};

/// What the Go engine's help says of these subcommands.
pub(crate) const HELP: &str = "In place of KataGo:\n  \
    plyboard-go gtp|analysis [-model FILE] [-config FILE] [-override-config KEY=VALUE,...]\n  \
    plyboard-go version";

/// One of KataGo's subcommands, with its arguments.
pub(crate) enum Subcommand {
    Gtp { engine: EngineArgs, override_version: Option<String> },
    Analysis { engine: EngineArgs, analysis_threads: Option<String>, quit_without_waiting: bool },
    Version,
}

/// The arguments that describe an engine.
pub(crate) struct EngineArgs {
    pub model: Option<PathBuf>,
    pub human_model: Option<PathBuf>,
    pub flags: Box<Flags<<GoGame as Playable>::Flags>>,
    /// The names and values of the engine's own flags that were given, which overrule the config.
    pub given_flags: Vec<(String, String)>,
    configs: Vec<PathBuf>,
    overrides: Vec<String>,
}

impl Subcommand {
    /// Parses a command line without the program's name. `None` if it is not one of KataGo's.
    pub fn parse(args: impl IntoIterator<Item = OsString>) -> Option<Result<Self, clap::Error>> {
        let args = Vec::from_iter(args);
        let name = args.first().filter(|arg| !arg.as_encoded_bytes().starts_with(b"-"))?;
        let command = katago_command();
        let subcommand = command.find_subcommand(name)?;
        let long_flags = || subcommand.get_arguments().filter_map(Arg::get_long).chain(["help"]);
        let with_two_dashes = |arg: &OsString| {
            let name = arg.to_str().and_then(|arg| arg.strip_prefix('-'));
            let flag = name.filter(|&name| long_flags().any(|long| long == name));
            flag.map_or_else(|| arg.clone(), |name| format!("--{name}").into())
        };
        let args: Vec<_> = args.iter().map(with_two_dashes).collect();
        Some(command.try_get_matches_from(args).and_then(|matches| Self::from_matches(&matches)))
    }

    fn from_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(match matches.subcommand() {
            Some(("gtp", matches)) => Self::Gtp {
                engine: EngineArgs::from_matches(matches)?,
                override_version: matches.get_one("override-version").cloned(),
            },
            Some(("analysis", matches)) => Self::Analysis {
                engine: EngineArgs::from_matches(matches)?,
                analysis_threads: matches.get_one("analysis-threads").cloned(),
                quit_without_waiting: matches.get_flag("quit-without-waiting"),
            },
            _ => Self::Version,
        })
    }
}

impl EngineArgs {
    fn from_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = matches.ids().map(clap::Id::as_str).filter_map(|id| {
            let value = matches.try_get_raw(id).ok()??.next_back()?.to_string_lossy();
            let is_given = matches.value_source(id) == Some(ValueSource::CommandLine);
            is_given.then(|| (id.replace('_', "-"), value.into_owned()))
        });
        Ok(Self {
            model: matches.get_one("model").cloned(),
            human_model: matches.get_one("human-model").cloned(),
            flags: Box::new(Flags::from_arg_matches(matches)?),
            given_flags: given.collect(),
            configs: matches.get_many("config").unwrap_or_default().cloned().collect(),
            overrides: matches.get_many("override-config").unwrap_or_default().cloned().collect(),
        })
    }

    /// Reads the config files and then the overrides, each of which overrules those before it.
    pub fn config(&self) -> anyhow::Result<Config> {
        let mut config = Config::default();
        self.configs.iter().try_for_each(|path| config.read_file(path))?;
        self.overrides.iter().try_for_each(|pairs| config.read_overrides(pairs))?;
        Ok(config)
    }
}

fn katago_command() -> Command {
    let flag = |name: &'static str, value: &'static str, help: &'static str| {
        Arg::new(name)
            .long(name)
            .value_name(value)
            .help(help)
            .help_heading("KataGo's flags, with one dash or two")
    };
    let file = |name, help| flag(name, "FILE", help).value_parser(value_parser!(PathBuf));
    let engine = |name: &'static str, about: &'static str| {
        let hidden = |arg: Arg| arg.hide(true);
        command::<GoGame>()
            .name(name)
            .about(about)
            .after_help(None::<&str>)
            .mut_arg("list_strategies", hidden)
            .args([
                file("model", "A KataGo network, in place of the built-in one")
                    .conflicts_with("weights"),
                file("config", "A KataGo config file; may be repeated").action(ArgAction::Append),
                flag("override-config", "KEY=VALUE,...", "Overrules the config; may be repeated")
                    .action(ArgAction::Append),
                file(
                    "human-model",
                    "A second network, which imitates the players of humanSLProfile",
                ),
            ])
    };
    let gtp = engine("gtp", "Plays Go over GTP, under KataGo's name").arg(flag(
        "override-version",
        "TEXT",
        "The reply to the version command",
    ));
    let analysis =
        engine("analysis", "Answers the JSON queries of KataGo's analysis engine").args([
            flag("analysis-threads", "N", "The most positions to analyse at a time"),
            flag("quit-without-waiting", "", "Drop unfinished queries at the end of input")
                .value_name(None::<&str>)
                .action(ArgAction::SetTrue),
        ]);
    let version =
        Command::new("version").about("Names the KataGo release whose protocols are spoken");
    let name = program_name::<Go>();
    Command::new(name.clone())
        .bin_name(name)
        .no_binary_name(true)
        .disable_help_subcommand(true)
        .subcommands([gtp, analysis, version])
}
