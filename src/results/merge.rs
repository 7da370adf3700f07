//! One summary of several folders: the shards of a match, different matches, or both.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use plyboard_stats::Sprt;

use super::journal::{self, Tail};
use super::schedule::GameSet;
use super::sources::{Share, Sources};
use super::tally::Series;
use super::{GameLine, Shard, Summary, Tally};
use crate::text::{Text, counted, joined, plain};

/// The keys on which matches may differ and still be on the same terms.
const PAIRING_KEYS: &[&str] = &["format", "games", "shard", "players", "gauntlet", "sprt", "seed"];
const LISTED_SHARDS: usize = 20;

/// `sprt` takes the place of any test that the folders' own match had.
pub(crate) fn merge(paths: &[PathBuf], sprt: Option<Sprt>) -> anyhow::Result<Summary> {
    let mut sources = Sources::default();
    paths.iter().try_for_each(|path| sources.find(path))?;
    let own_test = match (&sources.matches[..], &sources.loose_files[..]) {
        ([shares], []) => shares[0].1.sprt.map(|Text(test)| test),
        _ => None,
    };
    let mut merger = Merger { tally: Tally::new(sprt.or(own_test)), warnings: Vec::new() };
    let title = merger.compare_terms(sources.matches.iter().map(|shares| &shares[0]))?;
    for (index, shares) in sources.matches.iter().enumerate() {
        merger.add_match(Series(index), shares)?;
    }
    for (index, file) in (sources.matches.len()..).zip(&sources.loose_files) {
        let tail = journal::read(file, |line| merger.tally.add(Series(index), &line))?;
        merger.note_tail(file, tail);
    }
    Summary::new(merger.tally, title, merger.warnings)
}

struct Merger {
    tally: Tally,
    warnings: Vec<String>,
}

impl Merger {
    /// The title that suits all the matches.
    fn compare_terms<'a>(
        &mut self,
        mut matches: impl Iterator<Item = &'a Share>,
    ) -> anyhow::Result<String> {
        let Some((first_folder, first)) = matches.next() else { return Ok("results".to_owned()) };
        let mut title = first.title();
        for (folder, manifest) in matches {
            let both = format!("{} and {}", first_folder.display(), folder.display());
            ensure!(
                manifest.game == first.game,
                "{both} hold different games, which cannot be merged"
            );
            let keys: Vec<_> =
                first.differences(manifest, PAIRING_KEYS).into_iter().map(|it| it.key).collect();
            if !keys.is_empty() {
                self.warnings.push(format!("{both} differ in {}", keys.join(", ")));
            }
            if manifest.title() != title {
                title = plain(&first.game);
            }
        }
        Ok(title)
    }

    fn add_match(&mut self, series: Series, shares: &[Share]) -> anyhow::Result<()> {
        let mut counted_games = GameSet::default();
        let mut holders = BTreeMap::new();
        for share @ (folder, manifest) in shares {
            if let Some(Text(shard)) = manifest.shard
                && let Some(other) = holders.insert(shard, folder)
            {
                let both = format!("{} and {}", other.display(), folder.display());
                self.warnings.push(format!("shard {shard} is repeated, in {both}"));
            }
            self.add_share(series, share, &mut counted_games)?;
        }
        let lengths: BTreeSet<_> =
            shares.iter().filter_map(|(_, it)| it.shard.and(it.games)).collect();
        if lengths.len() > 1 {
            self.warnings.push(format!("shards differ in --games: {}", joined(lengths, ", ")));
        }
        for count in holders.keys().map(|shard| shard.count).collect::<BTreeSet<_>>() {
            let shards = (1..=count).map(|number| Shard { count, number });
            let missing: Vec<_> = shards.filter(|shard| !holders.contains_key(shard)).collect();
            let more = if missing.len() > LISTED_SHARDS { ", ..." } else { "" };
            let list = joined(missing.iter().take(LISTED_SHARDS), ", ");
            if !missing.is_empty() {
                self.warnings.push(format!(
                    "{} missing: {list}{more}",
                    counted(missing.len() as u64, "shard")
                ));
            }
        }
        Ok(())
    }

    fn add_share(
        &mut self,
        series: Series,
        share: &Share,
        counted_games: &mut GameSet,
    ) -> anyhow::Result<()> {
        let (folder, manifest) = share;
        self.tally.enrol(manifest)?;
        let (file, schedule) = (folder.join(journal::FILE_NAME), manifest.schedule());
        let (mut own_games, mut held, mut repeated) = (GameSet::default(), 0, 0);
        let take = |line: GameLine| {
            let number = manifest.number_of(&schedule, &line)?;
            held += u64::from(own_games.insert(number));
            if counted_games.insert(number) {
                return self.tally.add(series, &line);
            }
            repeated += 1;
            Ok(())
        };
        let folder = folder.display();
        if file.exists() {
            let tail = journal::read(&file, take)?;
            self.note_tail(&file, tail);
        } else {
            self.warnings.push(format!("{folder} has no {}", journal::FILE_NAME));
        }
        if repeated > 0 {
            self.warnings.push(format!(
                "{folder} has {} repeated, counted only once",
                counted(repeated, "game")
            ));
        }
        // A test ends a match before its last game.
        if let Some(due) = schedule.len().filter(|&due| held < due && manifest.sprt.is_none()) {
            self.warnings.push(format!(
                "{folder} is missing {} of its {}",
                due - held,
                counted(due, "game")
            ));
        }
        Ok(())
    }

    fn note_tail(&mut self, file: &Path, tail: Tail) {
        if let Tail::Torn(_) = tail {
            self.warnings
                .push(format!("the last line of {} is cut short, and left out", file.display()));
        }
    }
}
