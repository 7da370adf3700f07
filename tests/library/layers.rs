//! The source's layers: each may import only those below it.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// The modules of `src`, from the bottom up. Those in one group do not import each other.
const MODULES: &[&[&str]] = &[
    &["util"],
    &["rules"],
    &["player"],
    &["gtp", "nboard"],
    &["games"],
    &["katago"],
    &["programs", "tool/output"],
    &["tool/results"],
    &["tool/arena"],
    &["tool/train"],
    &["tool"],
    &["fuzz", "bin", "lib"],
];
/// The layers that every front end shares, which must therefore know no protocol.
const PROTOCOL_FREE: [&str; 2] = ["rules", "player"];
const MAX_LOOSE_FILES: usize = 3;

/// The workspace's crates, from the bottom up. Those in one group do not depend on each other.
const CRATES: &[&[&str]] = &[
    &["protocol", "core"],
    &["stats", "nn", "sgf"],
    &["search"],
    &["learn", "go", "othello", "connect4", "dots", "tictactoe"],
    &["trainer"],
];

fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_in(folder: &str, suffix: &str) -> Vec<PathBuf> {
    let paths = WalkDir::new(project().join(folder))
        .into_iter()
        .map(|it| it.expect("a readable folder").into_path());
    paths.filter(|path| path.to_string_lossy().ends_with(suffix)).collect()
}

/// The layer that holds the module at `path`, and its height.
fn layer_of(layers: &[&[&'static str]], path: &[&str]) -> (&'static str, usize) {
    let all =
        layers.iter().enumerate().flat_map(|(at, group)| group.iter().map(move |&it| (it, at)));
    let holds = |(name, _): &(&str, usize)| path.starts_with(&name.split('/').collect::<Vec<_>>());
    let innermost = all.filter(holds).max_by_key(|(name, _)| name.len());
    innermost.unwrap_or_else(|| panic!("{} is in no layer", path.join("/")))
}

fn may_import(layers: &[&[&'static str]], user: &[&str], used: &[&str]) -> bool {
    let (user, used) = (layer_of(layers, user), layer_of(layers, used));
    user == used || used.1 < user.1
}

/// The paths at the start of `text`, with the groups in `a::{b, c::d}` expanded, and the rest of it.
fn expand<'a>(mut prefix: Vec<&'a str>, text: &'a str) -> (Vec<Vec<&'a str>>, &'a str) {
    let text = text.trim_start();
    if let Some(mut rest) = text.strip_prefix('{') {
        let mut paths = Vec::new();
        loop {
            let (more, after) = expand(prefix.clone(), rest);
            paths.extend(more);
            let end = after.find([',', '}']).expect("a closed group");
            rest = &after[end + 1..];
            if after[end..].starts_with('}') {
                return (paths, rest);
            }
        }
    }
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let (word, rest) = text.split_at(end);
    match word {
        "" => return (Vec::new(), rest),
        "crate" => prefix.clear(),
        "super" => _ = prefix.pop(),
        _ => prefix.push(word),
    }
    match rest.strip_prefix("::") {
        Some(rest) => expand(prefix, rest),
        None => (vec![prefix], rest),
    }
}

/// What the `source` of the module at `path` names that it must not.
fn violations(path: &[&str], source: &str) -> Vec<String> {
    let lines = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let code = lines.collect::<Vec<_>>().join("\n");
    let starts = ["crate::", "super::"].into_iter().flat_map(|word| code.match_indices(word));
    // The path in `pub(in crate::tool)` is no import.
    let is_start = |&at: &usize| !code[..at].ends_with("::") && !code[..at].ends_with("pub(in ");
    let starts = starts.map(|(at, _)| at).filter(is_start);
    let used = starts.flat_map(|at| expand(path.to_vec(), &code[at..]).0);
    let mut found: Vec<_> =
        used.filter(|used| !may_import(MODULES, path, used)).map(|used| used.join("::")).collect();
    if PROTOCOL_FREE.contains(&path[0]) && code.contains("plyboard_protocol") {
        found.push("plyboard_protocol".to_owned());
    }
    found
}

#[test]
fn each_module_imports_only_those_below_it() {
    for file in files_in("src", ".rs") {
        let relative = file.strip_prefix(project().join("src")).unwrap().with_extension("");
        let path: Vec<_> =
            relative.iter().map(|it| it.to_str().unwrap()).filter(|&it| it != "mod").collect();
        layer_of(MODULES, &path);
        let found = violations(&path, &fs::read_to_string(&file).unwrap());
        assert!(found.is_empty(), "{} imports {found:?}", file.display());
    }
}

#[test]
fn an_import_against_the_layers_is_found_however_it_is_written() {
    for source in [
        "use crate::gtp::Session;",
        "use crate::{util::text, gtp::{self, Session}};",
        "use super::super::gtp;",
        "fn f() { crate::tool::main(); }",
        "use plyboard_protocol::Failure;",
    ] {
        assert!(!violations(&["player", "level"], source).is_empty(), "{source}");
    }
    assert!(violations(&["player", "level"], "use crate::{rules, util}; use super::X;").is_empty());
    assert!(!violations(&["tool", "results"], "use super::arena::Referee;").is_empty());
}

#[test]
fn src_has_few_loose_files() {
    let entries = fs::read_dir(project().join("src")).unwrap().map(|it| it.unwrap().path());
    assert!(entries.filter(|path| path.is_file()).count() <= MAX_LOOSE_FILES);
}

#[test]
fn each_crate_depends_only_on_those_below_it() {
    let mut manifests = files_in("engines", "Cargo.toml");
    manifests.extend(["protocol", "trainer"].map(|it| project().join(it).join("Cargo.toml")));
    assert_eq!(manifests.len(), CRATES.concat().len());
    for file in manifests {
        let manifest: toml::Table = fs::read_to_string(&file).unwrap().parse().unwrap();
        let name = manifest["package"]["name"].as_str().unwrap().trim_start_matches("plyboard-");
        let dependencies = manifest.get("dependencies").and_then(|it| it.as_table());
        let names = dependencies.into_iter().flat_map(|table| table.keys());
        for used in names.filter_map(|name| name.strip_prefix("plyboard-")) {
            assert!(may_import(CRATES, &[name], &[used]), "{name} depends on {used}");
        }
    }
}
