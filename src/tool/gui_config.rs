//! `plyboard gui-config`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use clap::{Args, ValueEnum};
use serde_json::json;

use crate::games::{ForGame, GameId, SupportedGame};
use crate::player::{engine_name, program_name};
use crate::util::VERSION;
use crate::util::files::sibling_program;

/// What is written for a GUI that does not search the PATH, when the folder is not to be named.
const UNKNOWN_FOLDER: &str = "/path/to";

#[derive(Args)]
pub(super) struct GuiConfig {
    gui: Gui,

    /// Name the engines without their folder, for when they are on the PATH
    #[arg(long)]
    on_path: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Gui {
    /// JSON for settings.json; Go only
    Sabaki,
    /// Java preferences to import; every game
    Gogui,
    /// Sections for ~/.quarry; Go and Othello
    Quarry,
    /// JSON for KaTrain's config.json; Go only
    Katrain,
    /// JSON for Lizzie's config.txt; Go only
    Lizzie,
    /// JSON for LizzieYzy's config.txt; Go only
    Lizzieyzy,
    /// JSON for Ogatak's config.json; Go only
    Ogatak,
    /// The fields of NBoard's dialog; Othello only
    Nboard,
    /// A configuration for gtp2ogs, the bridge to OGS
    Gtp2ogs,
    /// A configuration for CGOS's Python client
    Cgos,
}

impl Gui {
    fn takes(self, game: GameId) -> bool {
        match self {
            Self::Gogui => true,
            Self::Quarry => game.run(Describe).quarry_game.is_some(),
            Self::Nboard => matches!(game, GameId::Othello),
            _ => matches!(game, GameId::Go),
        }
    }

    fn searches_path(self) -> bool {
        !matches!(self, Self::Ogatak | Self::Nboard)
    }
}

struct Engine {
    name: String,
    path: String,
    quarry_game: Option<&'static str>,
}

struct Describe;

impl ForGame for Describe {
    type Output = Engine;

    fn run<G: SupportedGame>(self) -> Engine {
        Engine {
            name: engine_name::<G::Board>(),
            path: program_name::<G::Board>(),
            quarry_game: G::QUARRY_GAME,
        }
    }
}

impl GuiConfig {
    /// Prints the entries to `out`, so that they can be redirected, and the advice to standard
    /// error.
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let games = GameId::all().filter(|&game| self.gui.takes(game));
        let mut engines: Vec<_> = games.map(|game| game.run(Describe)).collect();
        for engine in &mut engines {
            engine.path = self.locate(&engine.path)?;
        }
        let first = &engines[0];
        let (entries, advice) = match self.gui {
            Gui::Sabaki => sabaki(&engines),
            Gui::Gogui => gogui(&engines)?,
            Gui::Quarry => quarry(&engines),
            Gui::Katrain => katrain(first),
            Gui::Lizzie => lizzie(first)?,
            Gui::Lizzieyzy => lizzieyzy(first),
            Gui::Ogatak => ogatak(first),
            Gui::Nboard => nboard(first)?,
            Gui::Gtp2ogs => gtp2ogs(first),
            Gui::Cgos => cgos(first)?,
        };
        out.write_all(entries.as_bytes())?;
        Ok(writeln!(io::stderr(), "{advice}")?)
    }

    fn locate(&self, program: &str) -> anyhow::Result<String> {
        if self.on_path {
            return Ok(match self.gui.searches_path() {
                true => program.into(),
                false => format!("{UNKNOWN_FOLDER}/{program}"),
            });
        }
        let path = sibling_program(program)?;
        let text = path.to_str().filter(|text| !text.contains(char::is_control));
        Ok(text.with_context(|| format!("a GUI cannot store the path {path:?}"))?.into())
    }
}

fn sabaki(engines: &[Engine]) -> (String, String) {
    let entry = |Engine { name, path, .. }: &Engine| {
        json!({
            "name": name,
            "path": path,
            "args": "",
            "commands": "",
        })
    };
    let settings = json!({ "engines.list": engines.iter().map(entry).collect::<Vec<_>>() });
    let advice = "Close Sabaki, and add the entry to engines.list in its settings.json.\n\
        Or give the same path under Engines > Manage Engines.";
    (format!("{settings:#}\n"), advice.to_owned())
}

fn gogui(engines: &[Engine]) -> anyhow::Result<(String, String)> {
    let entry = |key: &str, value: &str| {
        let value = value.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
        format!("      <entry key=\"{key}\" value=\"{value}\"/>\n")
    };
    let mut xml = String::from(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
        <!DOCTYPE preferences SYSTEM \"http://java.sun.com/dtd/preferences.dtd\">\n\
        <preferences EXTERNAL_XML_VERSION=\"1.0\"><root type=\"user\"><map/>\n",
    );
    let parents = ["net", "sf", "gogui", "gui"];
    xml.extend(parents.map(|name| format!("<node name=\"{name}\"><map/>")));
    xml += "\n  <node name=\"program\">\n";
    xml += &format!("    <map>\n{}    </map>\n", entry("size", &engines.len().to_string()));
    let mut advice = String::from(
        "File > Import > Programs reads this file, and replaces GoGui's list of programs.\n\
        To leave the list as it is, start GoGui with one of:",
    );
    for (index, Engine { name, path, .. }) in engines.iter().enumerate() {
        // GoGui splits a command at spaces outside double quotes, and has no way to escape one.
        ensure!(!path.contains('"'), "GoGui cannot run a program with a quote in its path: {path}");
        let command =
            if path.contains(char::is_whitespace) { format!("\"{path}\"") } else { path.clone() };
        let fields =
            [("label", name.as_str()), ("name", name), ("version", VERSION), ("command", &command)];
        xml += &format!("    <node name=\"{index}\"><map>\n");
        xml.extend(fields.map(|(key, value)| entry(key, value)));
        xml += &format!("{}    </map></node>\n", entry("working-directory", ""));
        advice += &format!("\n  gogui -program {}", shell_words::quote(&command));
    }
    xml += &format!("  </node>\n{}\n</root></preferences>\n", "</node>".repeat(parents.len()));
    Ok((xml, advice))
}

fn quarry(engines: &[Engine]) -> (String, String) {
    let section = |Engine { name, path, quarry_game, .. }: &Engine| {
        let command = shell_words::quote(path).replace('\\', r"\\").replace('"', "\\\"");
        format!(
            "\n[GTP Engine \"{name} {VERSION}\"]\n\
            Screen name format = \"%n %v\"\n\
            Name = \"{name}\"\n\
            Version = \"{VERSION}\"\n\
            Command line = \"{command}\"\n\
            Supported games = \"{}\"\n",
            quarry_game.unwrap_or_default()
        )
    };
    (
        engines.iter().map(section).collect(),
        "Close Quarry, and append this to ~/.quarry.".to_owned(),
    )
}

/// A custom command, since KaTrain would otherwise name a network of its own. A shell runs it.
fn katrain(Engine { path, .. }: &Engine) -> (String, String) {
    let program =
        if cfg!(windows) { format!("\"{path}\"") } else { shell_words::quote(path).into_owned() };
    let settings =
        json!({ "engine": { "backend": "custom", "altcommand": format!("{program} analysis") } });
    let advice = "Close KaTrain, and change these two keys in ~/.katrain/config.json.\n\
        Or give the same command under General Settings > Custom command.";
    (format!("{settings:#}\n"), advice.to_owned())
}

fn refuse_on_unix(gui: &str, path: &str, characters: &[char]) -> anyhow::Result<()> {
    ensure!(
        cfg!(windows) || !path.contains(characters),
        "{gui} cannot run {path}: put its folder on the PATH, and pass --on-path"
    );
    Ok(())
}

/// Both Lizzies split a command at spaces outside either kind of quote, and have no escapes.
fn quote_for_lizzie(path: &str) -> String {
    if !path.contains([' ', '\'', '"']) {
        return path.into();
    }
    format!("\"{}\"", path.replace('"', r#""'"'""#))
}

fn lizzie(Engine { path, .. }: &Engine) -> anyhow::Result<(String, String)> {
    // Lizzie puts quotes of its own around such a path, and only Windows takes them off again.
    refuse_on_unix("Lizzie", path, &[' ', '\\', '"'])?;
    let command = format!("{} gtp", quote_for_lizzie(path));
    let settings = json!({ "leelaz": { "engine-command": command } });
    let advice = "Close Lizzie, and change this key in the config.txt beside it.\n\
        If there is no config.txt yet, save this as one.";
    Ok((format!("{settings:#}\n"), advice.to_owned()))
}

fn lizzieyzy(Engine { name, path, .. }: &Engine) -> (String, String) {
    let program = quote_for_lizzie(path);
    let gtp = format!("{program} gtp");
    let settings = json!({
        "leelaz": { "engine-settings-list": [{ "name": name, "command": gtp, "isDefault": true }] },
        "ui": {
            "autoload-default": true,
            "analysis-engine-command": format!("{program} analysis -quit-without-waiting"),
            "estimate-command": gtp,
        },
    });
    let advice = "Close LizzieYzy, and add these to the config.txt beside it.\n\
        If there is no config.txt yet, save this as one.";
    (format!("{settings:#}\n"), advice.to_owned())
}

/// Ogatak insists on two files. Empty ones leave the engine its defaults and its built-in network.
fn ogatak(Engine { path, .. }: &Engine) -> (String, String) {
    let (empty, more) = match cfg!(windows) {
        true => ("", "\nThen choose an empty file as both the analysis config and the network."),
        false => ("/dev/null", ""),
    };
    let settings = json!({ "engine": path, "engineconfig": empty, "weights": empty });
    let advice = format!("Close Ogatak, and change these keys in its config.json.{more}");
    (format!("{settings:#}\n"), advice)
}

/// NBoard splits its command at spaces, and looks for it in the working directory. A name may have
/// only letters and digits.
fn nboard(Engine { path, .. }: &Engine) -> anyhow::Result<(String, String)> {
    ensure!(!path.contains(';'), "NBoard cannot store a path with a semicolon: {path}");
    let path = Path::new(path);
    let folder = path.parent().unwrap_or(path).display();
    let program = path.file_name().unwrap_or_default().display();
    Ok((
        format!("Name: Plyboard\nWorking Directory: {folder}\nCommand: {program}\n"),
        "In NBoard, give these under Engine > Select Opponent > Add engine.".to_owned(),
    ))
}

fn gtp2ogs(Engine { name, path, .. }: &Engine) -> (String, String) {
    let overrides = "ogsChatToStderr=true,maxTime=10,lagBuffer=1";
    let settings = json!({
        "apikey": "YOUR-API-KEY",
        "engine": format!("{name} {VERSION}"),
        "bot": { "command": [path, "gtp", "-override-config", overrides] },
    });
    let advice = "Save this as bot.json5, put your bot's key in it, and run gtp2ogs -c bot.json5";
    (format!("{settings:#}\n"), advice.to_owned())
}

/// CGOS counts the board as it stands, and sends no rules.
fn cgos(Engine { name, path, .. }: &Engine) -> anyhow::Result<(String, String)> {
    // Except on Windows, the client splits its command at every space.
    refuse_on_unix("CGOS's client", path, &[' '])?;
    let settings = format!(
        "Common:\n  KillFile = stop\n\n\
        GTPEngine:\n  Name = {name}\n  \
        CommandLine = {path} --rules tromp-taylor --lag 0.25\n  \
        ServerHost = yss-aya.com\n  ServerPort = PORT\n  \
        ServerUser = YOUR-NAME\n  ServerPassword = YOUR-PASSWORD\n  NumberOfGames = 1\n"
    );
    let advice = "Save this as bot.cfg, put a name, a password and the server's port in it, and \
        run\npython3 cgosclient.py bot.cfg";
    Ok((settings, advice.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_double_quote_reaches_lizzie_inside_single_quotes() {
        assert_eq!(quote_for_lizzie(r#"/a"b/go"#), r#""/a"'"'"b/go""#);
    }
}
