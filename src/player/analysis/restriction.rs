//! Keeping a search to some of its moves.

use plyboard_core::{Action, AvoidedMove, Board, Color, Move, Position, Report, Root, Vertex};

use crate::rules::Rulebook;

/// Some of the actions that a player has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Region {
    Pass,
    /// The vertices from one corner to the opposite one.
    Rectangle(Vertex, Vertex),
}

impl From<Action> for Region {
    fn from(action: Action) -> Self {
        action.vertex().map_or(Self::Pass, |vertex| Self::Rectangle(vertex, vertex))
    }
}

impl Region {
    fn contains(self, action: Action) -> bool {
        let between = |a: u8, b: u8, it| (a.min(b)..=a.max(b)).contains(&it);
        match (self, action) {
            (Self::Rectangle(a, b), Action::Place(at)) => {
                between(a.column, b.column, at.column) && between(a.row, b.row, at.row)
            }
            _ => self == Self::Pass && action == Action::Pass,
        }
    }
}

/// Whether a [`MoveFilter`] names the moves to keep or those to leave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FilterKind {
    Allow,
    Avoid,
}

/// A limit on one side's moves in the first plies of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MoveFilter {
    pub kind: FilterKind,
    pub color: Color,
    pub regions: Vec<Region>,
    /// The first ply that is not limited, where the root's moves are ply 0.
    pub until_depth: usize,
}

/// The moves that a search may consider, like UCI's `searchmoves`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Restriction {
    /// The only first moves to consider. `None` allows every move that is not avoided.
    allowed: Option<Vec<Region>>,
    avoided: Vec<Region>,
    /// The filters that reach below the root.
    deep_filters: Vec<MoveFilter>,
}

impl Restriction {
    pub const NONE: &Self = &Self { allowed: None, avoided: Vec::new(), deep_filters: Vec::new() };

    pub fn to(action: Action) -> Self {
        Self { allowed: Some(vec![action.into()]), ..Self::default() }
    }

    /// The restriction that `filters` put on a search with `to_move` at its root.
    pub fn from_filters(filters: &[MoveFilter], to_move: Color) -> Self {
        let mut restriction = Self::default();
        for filter in filters.iter().filter(|it| it.color == to_move && it.until_depth > 0) {
            let regions = match filter.kind {
                FilterKind::Allow => restriction.allowed.get_or_insert_default(),
                FilterKind::Avoid => &mut restriction.avoided,
            };
            regions.extend(&filter.regions);
        }
        restriction.deep_filters.extend(filters.iter().filter(|it| it.until_depth > 1).cloned());
        restriction
    }

    pub fn is_none(&self) -> bool {
        self == Self::NONE
    }

    pub fn permits(&self, action: Action) -> bool {
        let is_in = |regions: &[Region]| regions.iter().any(|region| region.contains(action));
        self.allowed.as_deref().is_none_or(is_in) && !is_in(&self.avoided)
    }

    /// The root with the moves that are permitted. `None` if that is no change, or leaves no move.
    pub fn apply<G: Rulebook>(
        &self,
        game: &G,
        root: &Root<G::Board>,
    ) -> Option<Box<Root<G::Board>>> {
        if self.is_none() {
            return None;
        }
        let permits = |mv: &Move| self.permits(root.position.action(*mv));
        let mut restricted = Box::new(root.clone());
        // A move that is asked for by name need only be legal, and so does a last resort.
        if self.allowed.is_some() || !root.moves.iter().any(permits) {
            game.add_all_legal_moves(&mut restricted);
            restricted.moves.extend(root.position.legal_moves().filter(|&mv| mv == Move::PASS));
            restricted.moves.sort_unstable();
            restricted.moves.dedup();
        }
        restricted.moves.retain(permits);
        restricted.avoided = self.avoided_below_root(&root.position);
        (!restricted.moves.is_empty()).then_some(restricted)
    }

    fn avoided_below_root(&self, board: &impl Board) -> Vec<AvoidedMove> {
        let avoided = |color, action| {
            let of_kind = |kind| {
                self.deep_filters.iter().filter(move |it| (it.kind, it.color) == (kind, color))
            };
            let names = |it: &&MoveFilter| it.regions.iter().any(|region| region.contains(action));
            let is_allowed = of_kind(FilterKind::Allow).any(|it| names(&it));
            let excluding = of_kind(FilterKind::Allow).filter(|_| !is_allowed);
            let forbidding = of_kind(FilterKind::Avoid).filter(names).chain(excluding);
            let until_depth = forbidding.map(|it| it.until_depth).max()?;
            Some(AvoidedMove { color, action, until_depth })
        };
        let actions = board.grid().vertices().map(Action::Place).chain([Action::Pass]);
        actions
            .flat_map(|action| Color::BOTH.map(|color| avoided(color, action)))
            .flatten()
            .collect()
    }

    /// Takes a forbidden pass out of a report, since a strategy for Go may pass whatever its root has.
    pub fn remove_forbidden_pass<B: Board>(&self, root: &Root<B>, mut report: Report) -> Report {
        if !self.permits(Action::Pass) {
            report.candidates.retain(|candidate| candidate.mv != Move::PASS);
            let ranked = report.candidates.iter().map(|candidate| candidate.mv);
            let mut choices = [report.best].into_iter().chain(ranked).chain(root.moves.clone());
            report.best = choices.find(|&mv| mv != Move::PASS).unwrap_or(Move::PASS);
        }
        report
    }
}
