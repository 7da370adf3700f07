//! Komi, rules and handicap in records of Go, with the habits of the servers that write them.

mod handicap;
mod komi;
pub(super) mod rules;

use anyhow::Context;
use plyboard_core::Game;
use plyboard_go::{GoGame, Komi, Rules};
use plyboard_protocol::quoted;
use plyboard_sgf::{InfoField, SgfRecord};

use crate::rules::records::{Info, KomiSource, Overrides, RecordWarning, Recordable, is_ours};

/// Fox has no komi below this in an even game.
const MIN_EVEN_KOMI: f64 = 5.5;

impl Recordable for GoGame {
    const EXTENSIONS: &[&str] = &["sgf", "gib", "ngf", "ugf", "ugi"];

    fn add_implied_steps(record: &mut SgfRecord) {
        handicap::place_fixed_stones(record);
    }

    fn apply_conditions(
        &mut self,
        record: &mut SgfRecord,
        overrides: Overrides,
    ) -> anyhow::Result<Vec<RecordWarning>> {
        let mut warnings = Vec::new();
        let stated = record.info.get(&InfoField::Rules).and_then(|text| rules::read(text));
        let by_server = is_from_pandanet(record).then_some(Rules::JAPANESE);
        if let Some(known) = overrides.rules.or(by_server.filter(|_| stated.is_none())) {
            self.set_rules(known);
            record.info.insert(InfoField::Rules, rules::write(known));
        } else if let Some(stated) = stated {
            self.set_rules(stated.rules);
            warnings.extend(stated.is_approximate.then_some(RecordWarning::ApproximateRules));
        } else {
            warnings.push(RecordWarning::AssumedRules);
        }

        let stones = handicap::stone_count(self, record)?;
        stones.inspect(|&stones| self.set_handicap(stones as u32));
        // A handicap of one has no stone, and only takes the komi away.
        let is_handicap_game = match handicap::stated_count(record).or(stones) {
            Some(count) => count > 0,
            None => {
                record.steps.first().is_some_and(|step| step.as_move().is_some())
                    && handicap::is_implied_by(&record.steps)
            }
        };
        // `HA` is kept only for a handicap game without stones, where it explains the komi.
        if self.handicap() > 0 || !is_handicap_game {
            record.info.remove(&InfoField::Handicap);
        }

        let default_komi = if is_handicap_game { Komi::HALF } else { self.rules().default_komi() };
        let known = match overrides.komi {
            KomiSource::User(komi) => Some(komi),
            _ => stated_komi(record, is_handicap_game, stated.map(|it| it.rules))?,
        };
        record.info.remove(&InfoField::Komi);
        if let Some(komi) = known {
            self.set_komi(komi);
            record.info.insert(InfoField::Komi, komi.to_string());
        } else {
            if is_handicap_game || overrides.komi == KomiSource::RecordOrDefault {
                self.set_komi(default_komi);
            }
            warnings.push(RecordWarning::AssumedKomi);
        }
        Ok(warnings)
    }

    fn conditions(&self) -> Info {
        // Without `HA[0]`, a position of black stones would be read as a handicap.
        let handicap = (self.handicap() > 0 || handicap::is_implied_by(&self.history()))
            .then(|| (InfoField::Handicap, self.handicap().to_string()));
        let properties = [
            (InfoField::Rules, rules::write(self.rules())),
            (InfoField::Komi, self.komi().to_string()),
        ];
        properties.into_iter().chain(handicap).collect()
    }
}

/// The komi in `KM`, allowing for the Fox server's habits. It writes hundredths, of a point or of a
/// stone, and 0 for the default komi of its `rules`. In its handicap games any small number stands
/// for a half.
fn stated_komi(
    record: &SgfRecord,
    is_handicap_game: bool,
    rules: Option<Rules>,
) -> anyhow::Result<Option<Komi>> {
    let Some(text) = record.info.get(&InfoField::Komi).filter(|text| komi::has_a_number(text))
    else {
        return Ok(None);
    };
    // We write any komi as it is, even one that looks like another program's habit.
    if let Some(exact) = text.parse().ok().filter(|_| is_ours(record)) {
        return Ok(Some(exact));
    }
    let is_fox = mentions(record, &[InfoField::Application], "foxwq");
    let scale = if is_fox { komi::KomiUnit::Hundredths } else { komi::KomiUnit::Unknown };
    let komi =
        komi::read(text, scale).with_context(|| format!("{} is not a komi", quoted(text)))?;
    Ok(Some(match komi.points() {
        0.0..MIN_EVEN_KOMI if is_fox && is_handicap_game => Komi::HALF,
        0.0 if is_fox => rules.unwrap_or(Rules::JAPANESE).default_komi(),
        _ => komi,
    }))
}

/// Pandanet, once IGS, plays by Japanese rules and does not say so.
fn is_from_pandanet(record: &SgfRecord) -> bool {
    let fields =
        [InfoField::Place, InfoField::Recorder, InfoField::Copyright, InfoField::Application];
    ["pandanet", "igs"].iter().any(|name| mentions(record, &fields, name))
}

fn mentions(record: &SgfRecord, fields: &[InfoField], name: &str) -> bool {
    let texts = fields.iter().filter_map(|field| record.info.get(field));
    let mut words = texts.flat_map(|text| text.split(|c: char| !c.is_alphabetic()));
    words.any(|word| word.eq_ignore_ascii_case(name))
}
