//! The arguments of the `lz-` and `kata-` analysis commands.

use std::time::Duration;

use plyboard_core::{Action, AnalysisOptions, Board, Color, Expected, Turn};
use plyboard_protocol::{Failure, parse, quoted};

use crate::player::analysis::{
    Analysis, AnalysisRequest, Extras, FilterKind, Line, MoveFilter, Region, Restriction,
};
use crate::rules::Rulebook;
use crate::util::numbers::{Count, Seconds, Switch};

const KEYS: &str = "interval, minmoves, maxmoves, allow, avoid, rootInfo, ownership, ownershipStdev, \
    movesOwnership, movesOwnershipStdev, pvVisits, pvEdgeVisits or noResultValue";
const DEFAULT_INTERVAL: Duration = Duration::from_millis(500);
const MIN_INTERVAL: Duration = Duration::from_millis(10);
const DEFAULT_MAX_MOVES: usize = 20;

#[derive(Debug)]
pub(crate) struct AnalysisArgs {
    pub color: Color,
    pub interval: Duration,
    pub restriction: Restriction,
    pub extras: Extras,
    pub follows_katago: bool,
    filters: Vec<MoveFilter>,
    min_moves: usize,
    max_moves: Option<usize>,
}

impl AnalysisArgs {
    /// The defaults, for an analysis of `color`'s move.
    pub fn new(color: Color) -> Self {
        Self {
            color,
            interval: DEFAULT_INTERVAL,
            restriction: Restriction::default(),
            extras: Extras::default(),
            follows_katago: false,
            filters: Vec::new(),
            min_moves: 0,
            max_moves: None,
        }
    }

    pub fn parse(
        mut words: &[&str],
        board: &impl Board,
        follows_katago: bool,
    ) -> Result<Self, Failure> {
        let mut args = Self { follows_katago, ..Self::new(board.to_move()) };
        if let [first, rest @ ..] = words
            && let Ok(color) = first.parse()
        {
            (args.color, words) = (color, rest);
        }
        if let [first, rest @ ..] = words
            && !first.starts_with(char::is_alphabetic)
        {
            (args.interval, words) = (interval(first)?, rest);
        }
        while let [key, rest @ ..] = words {
            words = rest;
            args.read(key, &mut words, board)?;
        }
        args.restriction = Restriction::from_filters(&args.filters, args.color);
        Ok(args)
    }

    /// Fails if `allow` and `avoid` rule out every move of `turn`.
    pub fn check_leaves_a_move<G: Rulebook>(
        &self,
        game: &G,
        turn: &Turn<G::Board>,
    ) -> Result<(), Failure> {
        let restriction = &self.restriction;
        let has_a_move = match turn {
            Turn::Pass => restriction.permits(Action::Pass),
            Turn::Choose(root) => restriction.is_none() || restriction.apply(game, root).is_some(),
        };
        has_a_move.then_some(()).ok_or_else(|| Failure::Other {
            kind: "no move to analyze",
            cause: "allow and avoid rule out every legal move".to_owned(),
        })
    }

    /// The moves to list.
    pub fn shown<'a>(&self, analysis: &'a Analysis) -> Vec<&'a Line> {
        if self.follows_katago && analysis.root.is_some() {
            let visited = analysis.lines().filter(|line| line.summary.is_some()).count();
            let count = visited.max(self.min_moves).clamp(1, self.max_moves.unwrap_or(usize::MAX));
            return analysis.lines().take(count).collect();
        }
        let mut shown = analysis.shown(self.min_moves, self.max_moves.unwrap_or(usize::MAX));
        if self.max_moves.is_none() {
            // A move's symmetric images do not count towards the default.
            let searched = shown.iter().enumerate().filter(|(_, it)| it.symmetry_of.is_none());
            let end = searched.map(|(index, _)| index).nth(DEFAULT_MAX_MOVES);
            shown.truncate(end.unwrap_or(usize::MAX).max(self.min_moves));
        }
        shown
    }

    /// What to ask of the search. `default_multi_pv` applies unless `maxmoves` was given.
    pub fn request<'a>(
        &'a self,
        default_multi_pv: usize,
        on_update: &'a mut dyn FnMut(Analysis),
    ) -> AnalysisRequest<'a> {
        let multi_pv = self.max_moves.unwrap_or(default_multi_pv.max(self.min_moves));
        let ownership = self.extras.needs_auxiliary_means();
        let options =
            AnalysisOptions { multi_pv, interval: self.interval, ownership, human_policy: false };
        AnalysisRequest { options, restriction: &self.restriction, on_update }
    }

    /// Takes the values of `key` from the front of `words`.
    fn read(&mut self, key: &str, words: &mut &[&str], board: &impl Board) -> Result<(), Failure> {
        let missing = || Failure::Syntax(format!("{} lacks a value", quoted(key)));
        let mut value = || words.split_off_first().copied().ok_or_else(missing);
        match key.to_ascii_lowercase().as_str() {
            "interval" => self.interval = interval(value()?)?,
            "minmoves" => Count(self.min_moves) = parse(value()?)?,
            "maxmoves" => self.max_moves = Some(parse::<Count>(value()?)?.0.max(1)),
            "rootinfo" => Switch(self.extras.root_info) = parse(value()?)?,
            "ownership" => Switch(self.extras.ownership) = parse(value()?)?,
            "ownershipstdev" => Switch(self.extras.ownership_stdev) = parse(value()?)?,
            "movesownership" => Switch(self.extras.moves_ownership) = parse(value()?)?,
            "movesownershipstdev" => Switch(self.extras.moves_ownership_stdev) = parse(value()?)?,
            "pvvisits" => Switch(self.extras.pv_visits) = parse(value()?)?,
            "pvedgevisits" => Switch(self.extras.pv_edge_visits) = parse(value()?)?,
            "noresultvalue" => Switch(self.extras.no_result_value) = parse(value()?)?,
            kind @ ("allow" | "avoid") => {
                let kind = if kind == "allow" { FilterKind::Allow } else { FilterKind::Avoid };
                let color = parse(value()?)?;
                let regions = regions(value()?, board)?;
                let Count(plies) = parse(value()?)?;
                let until_depth = if self.follows_katago { plies } else { plies.min(1) };
                self.filters.push(MoveFilter { kind, color, regions, until_depth });
            }
            _ => return Err(Failure::bad_word(key, Expected(KEYS))),
        }
        Ok(())
    }
}

/// Reads centiseconds. Zero, like no interval, leaves it to the engine.
fn interval(word: &str) -> Result<Duration, Failure> {
    let expected = |_| Failure::bad_word(word, Expected("centiseconds, from 0 to 4294967295"));
    let Seconds(hundredfold) = word.parse().map_err(expected)?;
    Ok(if hundredfold.is_zero() { DEFAULT_INTERVAL } else { (hundredfold / 100).max(MIN_INTERVAL) })
}

/// Reads a list such as `D4,pass,A1:C3`. It may name `resign`, which a restricted search never does.
fn regions(list: &str, board: &impl Board) -> Result<Vec<Region>, Failure> {
    let region = |item: &str| match item.split_once(':') {
        Some((from, to)) => Ok(Region::Rectangle(parse(from)?, parse(to)?)),
        None => {
            board.parse_action(item).map(Region::from).map_err(|it| Failure::bad_word(item, it))
        }
    };
    let is_move = |item: &&str| !item.is_empty() && !item.eq_ignore_ascii_case("resign");
    list.split(',').filter(is_move).map(region).collect()
}
