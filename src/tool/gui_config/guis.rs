//! Each GUI's settings, and the advice on where they go.

use anyhow::ensure;
use serde_json::json;

use super::engine::{Engine, refuse_on_unix};
use crate::util::VERSION;

pub(super) fn sabaki(engines: &[Engine]) -> (String, String) {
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

pub(super) fn gogui(engines: &[Engine]) -> anyhow::Result<(String, String)> {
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

pub(super) fn quarry(engines: &[Engine]) -> (String, String) {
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
pub(super) fn katrain(Engine { path, .. }: &Engine) -> (String, String) {
    let program =
        if cfg!(windows) { format!("\"{path}\"") } else { shell_words::quote(path).into_owned() };
    let settings =
        json!({ "engine": { "backend": "custom", "altcommand": format!("{program} analysis") } });
    let advice = "Close KaTrain, and change these two keys in ~/.katrain/config.json.\n\
        Or give the same command under General Settings > Custom command.";
    (format!("{settings:#}\n"), advice.to_owned())
}

/// Both Lizzies split a command at spaces outside either kind of quote, and have no escapes.
fn quote_for_lizzie(path: &str) -> String {
    if !path.contains([' ', '\'', '"']) {
        return path.into();
    }
    format!("\"{}\"", path.replace('"', r#""'"'""#))
}

pub(super) fn lizzie(Engine { path, .. }: &Engine) -> anyhow::Result<(String, String)> {
    // Lizzie puts quotes of its own around such a path, and only Windows takes them off again.
    refuse_on_unix("Lizzie", path, |c| matches!(c, ' ' | '\\' | '"'))?;
    let command = format!("{} gtp", quote_for_lizzie(path));
    let settings = json!({ "leelaz": { "engine-command": command } });
    let advice = "Close Lizzie, and change this key in the config.txt beside it.\n\
        If there is no config.txt yet, save this as one.";
    Ok((format!("{settings:#}\n"), advice.to_owned()))
}

pub(super) fn lizzieyzy(Engine { name, path, .. }: &Engine) -> (String, String) {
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
pub(super) fn ogatak(Engine { path, .. }: &Engine) -> (String, String) {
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
pub(super) fn nboard(
    Engine { path, folder, file_name, .. }: &Engine,
) -> anyhow::Result<(String, String)> {
    ensure!(!path.contains(';'), "NBoard cannot store a path with a semicolon: {path}");
    Ok((
        format!("Name: Plyboard\nWorking Directory: {folder}\nCommand: {file_name}\n"),
        "In NBoard, give these under Engine > Select Opponent > Add engine.".to_owned(),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_double_quote_reaches_lizzie_inside_single_quotes() {
        assert_eq!(quote_for_lizzie(r#"/a"b/go"#), r#""/a"'"'"b/go""#);
    }
}
