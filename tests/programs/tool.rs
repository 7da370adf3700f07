//! The `plyboard` tool.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{GAMES, command, output_of, run};

#[test]
fn the_shipped_gui_configs_are_what_the_tool_writes() {
    let files = "sabaki.json gogui.xml quarry.conf katrain.json lizzie.json lizzieyzy.json \
        ogatak.json nboard.txt gtp2ogs.json5 cgos.cfg";
    for file in files.split(' ') {
        let (gui, _) = file.split_once('.').unwrap();
        let shipped = Path::new(env!("CARGO_MANIFEST_DIR")).join("gui-configs").join(file);
        let written = output_of(&mut command(&format!("plyboard gui-config {gui} --on-path")));
        assert_eq!(written, fs::read_to_string(shipped).unwrap());
    }
}

#[cfg(unix)]
#[test]
fn an_awkward_folder_stays_text_in_every_gui_config() {
    // Beside the build, so that the programs can be linked and need not be copied.
    let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let folder = root.path().canonicalize().unwrap().join(r"R&D <it's> a\b");
    fs::create_dir(&folder).unwrap();
    let install =
        |name: &str| fs::hard_link(command(name).get_program(), folder.join(name)).unwrap();
    let config = |gui| {
        let mut command = Command::new(folder.join("plyboard"));
        command.args(["gui-config", gui]);
        command
    };
    install("plyboard");
    let missing = run(&mut config("sabaki"), b"");
    assert!(String::from_utf8_lossy(&missing.stderr).contains("plyboard-go is missing"));

    GAMES.iter().for_each(|game| install(&format!("plyboard-{game}")));
    let setting = |gui, pointer| {
        let settings: serde_json::Value =
            serde_json::from_str(&output_of(&mut config(gui))).unwrap();
        settings.pointer(pointer).and_then(|it| it.as_str()).unwrap().to_owned()
    };
    let go = folder.join("plyboard-go").to_str().unwrap().to_owned();
    assert_eq!(setting("sabaki", "/engines.list/0/path"), go);
    assert_eq!(setting("ogatak", "/engine"), go);
    assert_eq!(setting("gtp2ogs", "/bot/command/0"), go);
    let katrain = shell_words::split(&setting("katrain", "/engine/altcommand")).unwrap();
    assert_eq!(katrain, [&go, "analysis"]);
    assert_eq!(setting("lizzieyzy", "/ui/estimate-command"), format!("\"{go}\" gtp"));
    let fields = format!("Working Directory: {}\nCommand: plyboard-othello\n", folder.display());
    assert!(output_of(&mut config("nboard")).ends_with(&fields));
    for gui in ["lizzie", "cgos"] {
        let refused = run(&mut config(gui), b"");
        assert!(!refused.status.success() && refused.stdout.is_empty());
        assert!(String::from_utf8_lossy(&refused.stderr).contains("pass --on-path"));
    }
    assert!(output_of(&mut config("gogui")).contains(r"R&amp;D &lt;it's> a\b/plyboard-dots&quot;"));
    assert!(output_of(&mut config("quarry")).contains(r"R&D <it'\\''s> a\\b/plyboard-othello'"));

    let no_break_space = folder.with_file_name("a\u{a0}b");
    fs::rename(&folder, &no_break_space).unwrap();
    let refused =
        run(Command::new(no_break_space.join("plyboard")).args(["gui-config", "cgos"]), b"");
    assert!(String::from_utf8_lossy(&refused.stderr).contains("pass --on-path"));
}

#[test]
fn completions_cover_the_tool_and_the_engines() {
    assert!(output_of(&mut command("plyboard completions bash")).contains("gui-config"));
    assert!(
        output_of(&mut command("plyboard completions zsh go")).contains("auto random greedy mcts")
    );
}

#[test]
fn the_signature_does_not_depend_on_time() {
    let signature = |seconds| {
        let line = format!("plyboard bench dots --rounds 1 --seconds {seconds}");
        output_of(&mut command(&line)).lines().last().unwrap().to_owned()
    };
    let short = signature(0.001);
    assert!(short.starts_with("signature ") && short == signature(0.02));
}

#[cfg(unix)]
#[test]
fn a_peer_is_measured_or_its_failure_is_named() {
    let bench = |peer: &str| {
        let mut command = command("plyboard bench tictactoe --only playouts --seconds 0.01 --peer");
        command.arg(peer);
        command
    };
    let table = output_of(&mut bench("tictactoe-3x3-playouts=echo 'a rate of' 1000"));
    let row: Vec<_> = table.lines().nth(1).unwrap().split_whitespace().collect();
    let [rate, peer, ratio] =
        [2, 4, 5].map(|at| row[at].trim_end_matches('x').parse::<f64>().unwrap());
    assert!(peer == 1000.0 && (rate / peer - ratio).abs() < 0.01, "{table}");

    for (peer, expected) in [
        ("tictactoe-3x3-playouts=echo fast", "did not print a positive rate"),
        ("tictactoe-3x3-playouts=no-such-peer", "cannot start the peer"),
        ("chess=echo 1", "there is no case 'chess'"),
    ] {
        let output = run(&mut bench(peer), b"");
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(expected)
        );
    }
}
