//! What is written to the terminal: the board, and the lines about it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::io::{self, Write};

use plyboard_core::{Action, Board, Color, Mark, Vertex};

use crate::games::SupportedGame;
use crate::rules::Setup;
use crate::rules::diagram::title;
use crate::tool::arena::{GameEnd, GameState};
use crate::tool::output::board::{BoardRenderer, ColorMode, Highlight, terminal};
use crate::util::text::joined;

/// More legal moves than this are wrapped, or given by their exceptions.
const MOVES_PER_LINE: usize = 16;
const MAX_LISTED_EDGES: usize = 8;

pub(super) struct Screen {
    out: Box<dyn Write>,
    color_mode: ColorMode,
}

impl Screen {
    pub fn open() -> Self {
        let (out, color_mode) = terminal();
        Self { out: Box::new(out), color_mode }
    }

    pub(super) fn say(&mut self, text: impl Display) -> io::Result<()> {
        writeln!(self.out, "{text}")
    }

    pub(super) fn prompt(&mut self, text: impl Display) -> io::Result<()> {
        write!(self.out, "{text}")?;
        self.out.flush()
    }

    /// Shows the board and the legal moves of an unfinished game.
    pub(super) fn position<G: SupportedGame>(
        &mut self,
        state: &GameState<G>,
        names: &[String; 2],
    ) -> io::Result<()> {
        let board = state.board();
        let color = state.to_move();
        let legal = state.game().legal_vertices(color);
        let is_barred = |at: &Vertex| board.mark(*at) == Mark::Empty && !legal.contains(at);
        let barred: Vec<_> = board.grid().vertices().filter(is_barred).collect();
        // Marking nearly every point would hide the stones.
        let is_wide_open = G::IS_GO && legal.len() > MOVES_PER_LINE.max(barred.len());
        let marked = if is_wide_open { &[] } else { &legal[..] };
        self.board(state, names, |at| marked.contains(&at).then_some(Highlight::Legal))?;
        let is_edge = |&at: &Vertex| board.mark(at) == Mark::Blank;
        let mut choices = match (is_wide_open, &barred[..]) {
            _ if legal.len() > MAX_LISTED_EDGES && legal.iter().all(is_edge) => {
                format!("any free edge, such as {}", G::usual_notation(Action::Place(legal[0])))
            }
            (false, _) => joined(
                sorted_names::<G>(&legal).chunks(MOVES_PER_LINE).map(|line| line.join(" ")),
                "\n  ",
            ),
            (true, []) => "any empty point".to_owned(),
            (true, _) => format!("any empty point but {}", joined(&barred, " ")),
        };
        if G::IS_GO {
            choices += if legal.is_empty() { "pass" } else { ", or pass" };
        }
        let moved_last = state.moves().last().is_some_and(|&(mover, _)| mover == color);
        let again = if moved_last { " again" } else { "" };
        self.say(format_args!("{} to move{again}. Legal: {choices}", title(color)))
    }

    pub(super) fn result<G: SupportedGame>(
        &mut self,
        state: &GameState<G>,
        names: &[String; 2],
        ending: &GameEnd,
    ) -> io::Result<()> {
        self.board(state, names, |at| ending.is_dead(at).then_some(Highlight::Taken))?;
        let verdict =
            ending.winner().map_or("a draw".to_owned(), |it| format!("{} wins", title(it)));
        let detail = ending.detail().map(|detail| format!("; {detail}")).unwrap_or_default();
        self.say(format_args!("Game over: {verdict} ({}){detail}.", ending.result()))
    }

    /// Shows what would change hands if `game` became `after` by a move at `vertex`.
    pub(super) fn preview<G: SupportedGame>(
        &mut self,
        game: &G,
        after: &G,
        vertex: Vertex,
    ) -> io::Result<()> {
        let before = game.board();
        let after = after.board();
        let changes = |&at: &Vertex| at != vertex && before.mark(at) != after.mark(at);
        let taken: BTreeSet<_> = before.grid().vertices().filter(changes).collect();
        let highlight = |at| {
            (at == vertex)
                .then_some(Highlight::Chosen)
                .or(taken.contains(&at).then_some(Highlight::Taken))
        };
        let picture = self.renderer::<G>().board::<G>(after, &BTreeMap::new(), highlight);
        let list = match taken.len() {
            0 => "nothing".to_owned(),
            // A box has no name in the usual notation.
            count if !taken.iter().all(|&at| before.stone(at).is_some()) => {
                format!("{count} {}", G::SCORE_SCALE.unit[usize::from(count > 1)])
            }
            _ => joined(&taken, " "),
        };
        let vertex = G::usual_notation(Action::Place(vertex));
        self.say(format_args!(
            "\n{picture}\nPreview: {vertex} would take {list}. It has not been played."
        ))
    }

    fn board<G: SupportedGame>(
        &mut self,
        state: &GameState<G>,
        names: &[String; 2],
        highlight: impl Fn(Vertex) -> Option<Highlight>,
    ) -> io::Result<()> {
        // A turn may be several moves.
        let mut turns = state.moves().chunk_by(|(a, _), (b, _)| a == b);
        let last_turn = turns.next_back().unwrap_or_default();
        let is_last = |at| last_turn.iter().any(|&(_, action)| action == Action::Place(at));
        let renderer = self.renderer::<G>();
        let picture = renderer.board::<G>(state.board(), &BTreeMap::new(), |at| {
            highlight(at).or(is_last(at).then_some(Highlight::Chosen))
        });
        self.say(format_args!("\n{picture}"))?;

        let captures = state.game().captures();
        let pieces = Setup::of(state.board());
        for color in Color::BOTH {
            let score = captures.map_or_else(|| pieces.stones_of(color).count(), |it| it[color]);
            self.say(format_args!(
                "{} {} {}, {}: {score}",
                title(color),
                renderer.swatch(color),
                names[color],
                G::THEME.score
            ))?;
        }
        let Some(&(mover, _)) = last_turn.first() else { return Ok(()) };
        let moves = joined(last_turn.iter().map(|&(_, action)| G::usual_notation(action)), " ");
        self.say(format_args!("Last: {} {moves}", title(mover)))
    }

    fn renderer<G: SupportedGame>(&self) -> BoardRenderer {
        BoardRenderer::new(G::THEME, self.color_mode)
    }
}

/// The usual names of some moves: row by row, or in order if they name only a column.
fn sorted_names<G: SupportedGame>(vertices: &[Vertex]) -> Vec<String> {
    let mut names: Vec<_> =
        vertices.iter().map(|&at| G::usual_notation(Action::Place(at))).collect();
    if names.iter().all(|name| name.len() == 1) {
        names.sort();
    }
    names
}
