//! KataGo's config files: lines of `key = value`, with `#` comments and `@include`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while1};
use nom::character::complete::{anychar, char, none_of, space0};
use nom::combinator::{all_consuming, cut, opt, rest, verify};
use nom::multi::many0;
use nom::sequence::{delimited, preceded, separated_pair, terminated};
use nom::{IResult, Parser};

use crate::util::files::{NOT_A_FILE, canonical_path, read_text};
use crate::util::text::{quoted, sanitized, with_line_feeds};

/// The limit on the files of one config, with those that it includes.
const MAX_FILES: usize = 64;
/// The limit on a config's keys. KataGo has a few hundred.
const MAX_KEYS: usize = 2000;

/// A config's keys and values, in the order in which they were last set.
#[derive(Default)]
pub(crate) struct Config {
    entries: Vec<(String, String)>,
    files: Vec<PathBuf>,
}

enum Line<'a> {
    Entry(&'a str, String),
    Include(&'a str),
}

impl Config {
    /// Adds a file's keys, which overrule those that have been read.
    pub fn read_file(&mut self, path: &Path) -> anyhow::Result<()> {
        let mut read = || {
            let file = canonical_path(path);
            ensure!(!self.files.contains(&file), "it is included twice");
            ensure!(self.files.len() < MAX_FILES, "a config may have at most {MAX_FILES} files");
            self.files.push(file);
            self.read_lines(&read_text(path)?, path.parent().unwrap_or(path))
        };
        read().with_context(|| format!("cannot read {}", sanitized(&path.to_string_lossy())))
    }

    /// Adds the pairs of `-override-config`, as in `maxVisits=100,rules=japanese`.
    pub fn read_overrides(&mut self, pairs: &str) -> anyhow::Result<()> {
        for pair in pairs.split(',').filter(|pair| !pair.trim().is_empty()) {
            let parsed = separated_pair(preceded(space0, key), equals, rest).parse(pair);
            let (_, (key, value)) = parsed
                .map_err(|_| anyhow!("-override-config: {} is not KEY=VALUE", quoted(pair)))?;
            self.set(key, value.trim());
        }
        Ok(())
    }

    /// Sets a key. As in KataGo, an empty value removes it.
    pub fn set(&mut self, key: &str, value: &str) {
        let key = canonical_key(key);
        self.take(key);
        self.entries.extend((!value.is_empty()).then(|| (key.to_owned(), value.to_owned())));
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.entries.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    /// Removes a key, and returns its value.
    pub fn take(&mut self, key: &str) -> Option<String> {
        let index = self.entries.iter().position(|(known, _)| known == key)?;
        Some(self.entries.remove(index).1)
    }

    pub fn into_entries(self) -> Vec<(String, String)> {
        self.entries
    }

    fn read_lines(&mut self, text: &str, folder: &Path) -> anyhow::Result<()> {
        let mut own_entries = HashMap::new();
        for (number, text) in (1..).zip(with_line_feeds(text).lines()) {
            let (_, parsed) = line(text.trim()).map_err(|_| {
                anyhow!("line {number} is not KEY = VALUE: {}", sanitized(&quoted(text.trim())))
            })?;
            match parsed {
                None => {}
                Some(Line::Entry(key, value)) => {
                    let other = own_entries.insert(key.to_owned(), value.clone());
                    if other.is_some_and(|other| other != value) {
                        bail!("line {number} gives {} a second value", quoted(key));
                    }
                    self.set(key, &value);
                    ensure!(self.entries.len() <= MAX_KEYS, "it has over {MAX_KEYS} keys");
                }
                Some(Line::Include(name)) => {
                    // A pipe or a terminal could keep the engine waiting for ever.
                    let path = folder.join(name);
                    let is_special = path.exists() && !path.is_file();
                    ensure!(!is_special, "line {number} includes {}: {NOT_A_FILE}", quoted(name));
                    self.read_file(&path)?;
                }
            }
        }
        Ok(())
    }
}

/// The shorter name of the one key that has two.
pub(super) fn canonical_key(key: &str) -> &str {
    if key == "numSearchThreadsPerAnalysisThread" { "numSearchThreads" } else { key }
}

/// One line, or `None` if it has at most a comment.
fn line(text: &str) -> IResult<&str, Option<Line<'_>>, ()> {
    let name = bare_value.map(|name| name.trim_matches(['"', '\'']));
    let include = preceded((tag("@include"), space0, opt(equals)), name).map(Line::Include);
    let value = alt((quoted_value, bare_value.map(str::to_owned)));
    let entry = separated_pair(key, equals, value).map(|(key, value)| Line::Entry(key, value));
    let comment = (space0, opt((char('#'), rest)));
    all_consuming(terminated(opt(alt((include, entry))), comment)).parse(text)
}

fn key(text: &str) -> IResult<&str, &str, ()> {
    take_while1(|c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-')).parse(text)
}

fn equals(text: &str) -> IResult<&str, char, ()> {
    delimited(space0, char('='), space0).parse(text)
}

fn bare_value(text: &str) -> IResult<&str, &str, ()> {
    verify(take_till(|c| c == '#').map(str::trim), |value: &str| !value.is_empty()).parse(text)
}

/// A value in double quotes, in which a backslash escapes the next character.
fn quoted_value(text: &str) -> IResult<&str, String, ()> {
    let character = alt((preceded(char('\\'), anychar), none_of("\"")));
    delimited(char('"'), many0(character), cut(char('"'))).map(String::from_iter).parse(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entries(text: &str) -> anyhow::Result<String> {
        let mut config = Config::default();
        config.read_lines(text, Path::new(""))?;
        Ok(config.entries.iter().map(|(key, value)| format!("{key}:{value};")).collect())
    }

    #[test]
    fn values_end_at_a_comment_unless_they_are_quoted() {
        let text = "# none\r\n a=1 \rb \t= new zealand # c\n\nc = \"x \\\"#\\\\\" # y\na = 1";
        assert_eq!(entries(text).unwrap(), "b:new zealand;c:x \"#\\;a:1;");
    }

    #[test]
    fn a_line_that_could_be_misread_is_refused_by_its_number() {
        for line in ["b", "b =", "b = # c", "= 1", "b c = 1", "b = \"1", "b = \"1\" 2", "a = 2"] {
            let error = entries(&format!("a = 1\n{line}")).unwrap_err().to_string();
            assert!(error.starts_with("line 2 "), "{line}: {error}");
        }
    }
}
