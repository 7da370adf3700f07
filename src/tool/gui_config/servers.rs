//! The configuration of each Go server's client, and the advice on how to run it.

use serde_json::json;

use super::engine::{Engine, refuse_on_unix};
use crate::util::VERSION;

pub(super) fn gtp2ogs(Engine { name, path, .. }: &Engine) -> (String, String) {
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
pub(super) fn cgos(Engine { name, path, .. }: &Engine) -> anyhow::Result<(String, String)> {
    // Except on Windows, the client splits its command at any whitespace.
    refuse_on_unix("CGOS's client", path, char::is_whitespace)?;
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
