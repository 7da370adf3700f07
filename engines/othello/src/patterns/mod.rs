//! `patterns`: an opening book, and then iterative deepening on a learned pattern evaluation,
//! selective in the midgame and exact in the endgame.

mod opening;
mod report;
mod time;

use std::sync::Arc;

use plyboard_core::{
    Board, Bound, Goal, Limits, Loaded, Model, OptionSpec, Report, Rng, Root, SearchContext,
    SearchKind, Strategy, StrategyConfig, StrategyEntry, SupportedBoards, WeightsSource,
};
use plyboard_nn::TrainedFile;
use plyboard_search::alphabeta::{self, MULTI_PV};
use plyboard_search::policy::FromTensors;

use self::opening::BookMoves;
use self::report::{proven_margin, report, with_earlier_proof};
use self::time::MoveTimeManager;
use crate::book::Book;
use crate::evaluation::Weights;
use crate::score::Score;
use crate::search::{Dispatcher, Level, RootMoves, SearchTables, Selectivity};
use crate::{Othello, heuristic};

/// The same option as `alphabeta`'s, so that it holds when `auto` changes with the board.
const VARIETY: OptionSpec = alphabeta::variety::<Othello>();
/// A book move may give up this many times the variety, since few openings are any closer.
const BOOK_VARIETY_FACTOR: i32 = 3;
/// A lower limit on depth asks for a weaker player, which does without the book.
const MIN_BOOK_DEPTH: u8 = 12;
/// The play is varied only while there are more empties than this.
const OPENING_END_EMPTIES: u32 = 44;
/// Deepening jumps to the end of the game from this many plies short of it, where that costs no
/// more than two more plies would.
const MAX_PLIES_SKIPPED_TO_END: u32 = 7;
/// The fewest empties at which selective endgame searches come before the exact one. With fewer,
/// solving is too quick to gain from them.
const MIN_SELECTIVE_ENDGAME_EMPTIES: u32 = 16;

pub(crate) const ENTRY: StrategyEntry<Othello> = StrategyEntry {
    options: &[MULTI_PV, VARIETY],
    search_kind: SearchKind::Deepening,
    weights: WeightsSource::trained(load),
    boards: SupportedBoards::BuiltInFor(Othello::DEFAULT_SIZE),
    ..StrategyEntry::new(
        "patterns",
        "an opening book, then selective search on learned patterns, exact in the endgame",
        |config| {
            PatternModel { weights: Weights::built_in(), book: Some(Book::built_in()) }
                .strategy(config)
        },
    )
};

/// What `patterns` plays with.
struct PatternModel {
    weights: Weights,
    book: Option<Arc<Book>>,
}

/// A book takes the built-in evaluation. Another evaluation plays without a book, since the built-in
/// one has the built-in evaluation's opinions.
fn load(bytes: &[u8], start: &Othello) -> Loaded<Othello> {
    let tensors = &TrainedFile::parse(bytes)?.tensors;
    Ok(if Book::is_in(tensors) {
        let book = Some(Arc::new(Book::from_tensors(tensors, start)?));
        Arc::new(PatternModel { weights: Weights::built_in(), book })
    } else {
        Arc::new(Weights::from_tensors(tensors, start)?)
    })
}

impl Model<Othello> for Weights {
    fn strategy(&self, config: &StrategyConfig) -> Box<dyn Strategy<Othello>> {
        PatternModel { weights: self.clone(), book: None }.strategy(config)
    }
}

impl Model<Othello> for PatternModel {
    fn strategy(&self, config: &StrategyConfig) -> Box<dyn Strategy<Othello>> {
        Box::new(PatternSearch {
            tables: SearchTables::new(self.weights.clone(), config.memory),
            book: self.book.clone(),
            multi_pv: config.options.get(&MULTI_PV) as usize,
            variety: Score(
                config.options.get(&VARIETY) as i32 * Score::DISC / heuristic::DISC as i32,
            ),
        })
    }
}

struct PatternSearch {
    tables: SearchTables,
    book: Option<Arc<Book>>,
    multi_pv: usize,
    variety: Score,
}

impl PatternSearch {
    fn root_moves(&self, root: &Root<Othello>, goal: Goal, rng: &mut Rng) -> RootMoves {
        let mut moves = RootMoves::new(&root.position, root.moves.iter().map(|&mv| mv.into()));
        if goal != Goal::Analysis && moves.empties > OPENING_END_EMPTIES && self.variety > Score(0)
        {
            rng.shuffle(&mut moves.moves);
            for searched in &mut moves.moves {
                searched.bonus = Score(rng.below(self.variety.0 as usize + 1) as i32);
            }
        }
        moves
    }
}

impl Strategy<Othello> for PatternSearch {
    fn choose(&mut self, root: &Root<Othello>, search: SearchContext<'_>) -> Report {
        let SearchContext { limits, goal, analysis, threads, uses_book, rng, progress, .. } =
            search;
        let uses_book = uses_book && limits.depth.is_none_or(|depth| depth >= MIN_BOOK_DEPTH);
        let book = self.book.as_ref().filter(|_| uses_book);
        let book_moves = book.map_or_else(BookMoves::default, |book| BookMoves::new(book, root));
        if goal == Goal::Move
            && let Some(report) = book_moves.play(Score(BOOK_VARIETY_FACTOR * self.variety.0), rng)
        {
            return report;
        }
        self.tables.table.new_search();
        let mut moves = self.root_moves(root, goal, rng);
        let multi_pv = self.multi_pv.max(analysis.map_or(1, |analysis| analysis.multi_pv));
        let to_solve = if goal == Goal::Analysis { multi_pv } else { 1 };
        let is_forced = goal == Goal::Move && analysis.is_none() && root.moves.len() == 1;

        let mut deepen = |dispatcher: &mut Dispatcher| {
            let mut level = Level { depth: 1, selectivity: Selectivity::Percent73 };
            let mut time_manager = MoveTimeManager::default();
            if moves.empties == 1 {
                level = Level::full_width(1);
            }
            let mut completed = Report::unsearched(root.moves[0]);
            while moves.search(dispatcher, level, multi_pv).is_ok() {
                completed =
                    book_moves.merge_into(report(dispatcher, &root.position, &moves, level));
                progress(&completed);
                let is_solved = moves.moves.iter().take(to_solve).all(|searched| {
                    matches!(proven_margin(&root.position, searched), Some((_, Bound::Exact)))
                        && (searched.score == Score::WIPEOUT
                            || searched.level.depth == moves.empties)
                });
                let must_stop = limits.must_stop()
                    || limits.nodes.is_some_and(|max_nodes| dispatcher.nodes() >= max_nodes)
                    || is_forced && limits.time.is_some()
                    || time_manager.should_stop(&limits, &moves, dispatcher.nodes());
                match next_level(level, moves.empties, &limits) {
                    Some(next) if !is_solved && !must_stop => level = next,
                    _ => return completed,
                }
            }
            // Scores from different levels cannot be compared, so an unfinished level is used only
            // if it changes the move to be played.
            if goal == Goal::Analysis || completed.best == moves.best().cell.into() {
                return completed;
            }
            Report { depth: completed.depth, ..report(dispatcher, &root.position, &moves, level) }
        };
        let (report, nodes) =
            Dispatcher::scope(&self.tables, root.position.cells, limits, threads, |dispatcher| {
                let report = deepen(dispatcher);
                with_earlier_proof(dispatcher, &root.position, report)
            });
        Report { nodes, ..report }
    }
}

/// The next iteration: two plies deeper, and then to the end of the game with less and less
/// selectivity.
fn next_level(level: Level, empties: u32, limits: &Limits) -> Option<Level> {
    let max_depth = limits.depth.map_or(empties, u32::from);
    if level.depth >= empties {
        return Some(Level { selectivity: level.selectivity.next()?, ..level });
    }
    if max_depth < empties || level.depth + MAX_PLIES_SKIPPED_TO_END < empties {
        // Each depth favours the side that moves last (the odd-even effect), so all have the parity
        // of the deepest.
        let depth = level.depth + 2 - (max_depth + level.depth) % 2;
        return (depth <= max_depth).then_some(Level { depth, ..level });
    }
    let selectivity = if empties < MIN_SELECTIVE_ENDGAME_EMPTIES {
        Selectivity::FullWidth
    } else {
        Selectivity::Percent73
    };
    Some(Level { depth: empties, selectivity })
}
