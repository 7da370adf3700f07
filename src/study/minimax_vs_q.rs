//! `minimax-vs-q`: minimax and Q-learning against a default opponent and against each other.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use plyboard_core::{Board, Color, Model, Move, Root, Setup};
use plyboard_learn::q_learning::{QLearner, Settings};
use plyboard_learn::{Agent, Careless, Course, Seated, Tally, TrainError, duel, seats};
use plyboard_search::policy::{Follower, Lines, walk};
use plyboard_search::q_table::{QTable, Tabular};
use plyboard_stats::{Estimate, Points};
use plyboard_tictactoe::{Perfect, TicTacToe, built_in_table};

use super::table::{Cell, Table};
use super::{Lab, mean_share};
use crate::arena::Terms;
use crate::engine::start_position;
use crate::games::{Connect4Game, TicTacToeGame};
use crate::text::counted;
use crate::train::{Gym, QGame, write_curve};

/// How much is played.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    /// For each row and colour.
    pub games: u64,
    /// Trained for each game, to take the games in turn.
    pub tables: u64,
    /// In place of the source's number.
    pub training_games: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Player {
    /// A strategy with any flags.
    Ours(&'static str),
    /// The search that Q-learning trains against in Connect 4, with its random moves.
    SourcesMinimax,
    /// A table that the source's settings give.
    Trained,
}

/// A player, its opponent, and what the source found for the player: its wins and draws in per
/// cent, and its milliseconds a game.
type Pairing = (Player, Player, Option<[f64; 3]>);

const GREEDY: Player = Player::Ours("greedy");
const EXACT: Player = Player::Ours("alphabeta --depth 9");
const TIC_TAC_TOE: [Pairing; 7] = [
    (EXACT, GREEDY, Some([81.0, 19.0, 163.0])),
    (Player::Trained, GREEDY, Some([84.0, 0.0, 0.266])),
    (EXACT, Player::Trained, Some([70.0, 10.0, 162.0])),
    (Player::Trained, EXACT, Some([20.0, 10.0, 0.22])),
    (Player::Ours("perfect"), GREEDY, None),
    (Player::Ours("q-learning"), GREEDY, None),
    (Player::Ours("random"), GREEDY, None),
];
const FOUR_PLIES: Player = Player::Ours("alphabeta --depth 4");
const CONNECT_4: [Pairing; 8] = [
    (Player::SourcesMinimax, GREEDY, Some([45.0, 0.0, 772.0])),
    (Player::Trained, GREEDY, Some([10.0, 5.0, 0.977])),
    (Player::SourcesMinimax, Player::Trained, Some([64.0, 8.0, 930.0])),
    (Player::Trained, Player::SourcesMinimax, Some([28.0, 8.0, 0.3])),
    (FOUR_PLIES, GREEDY, None),
    (Player::Ours("q-learning"), GREEDY, None),
    (Player::Ours("q-learning"), FOUR_PLIES, None),
    (Player::Ours("random"), GREEDY, None),
];

impl Player {
    fn name(self) -> &'static str {
        match self {
            Self::Ours("q-learning") => "q-learning, built in",
            Self::Ours(spec) => spec,
            Self::SourcesMinimax => "careless minimax",
            Self::Trained => "q-learning, as published",
        }
    }
}

pub(crate) fn run(lab: &mut Lab, plan: Plan) -> anyhow::Result<()> {
    let trained = study::<TicTacToeGame>(lab, plan, &TIC_TAC_TOE)?;
    let (start, mut table) = (start_position(TicTacToe::DEFAULT_SIZE)?, Table::default());
    for color in Color::BOTH {
        let walks = [
            (Player::Trained, trained.iter().map(|it| walk(&**it, &start, color)).collect()),
            (Player::Ours("q-learning"), vec![walk(&*built_in_table(), &start, color)]),
            (Player::Ours("perfect"), vec![walk::<TicTacToe>(&*Perfect::shared(), &start, color)]),
        ];
        for (player, walks) in walks {
            let total = |part: fn(&Lines) -> u64| Cell::count(walks.iter().map(part).sum());
            table.push([
                ("Player", Cell::name(player.name())),
                ("Moves", Cell::name(["first", "second"][color])),
                ("Players", total(|_| 1)),
                ("That can lose", total(|lines| (lines.lost > 0).into())),
                ("Lines", total(|lines| lines.all)),
                ("Lost", total(|lines| lines.lost)),
            ]);
        }
    }
    lab.publish("tictactoe-lines", "Tic-tac-toe: every line of play", &table)?;
    study::<Connect4Game>(lab, plan, &CONNECT_4).map(drop)
}

/// Returns the tables that were trained.
fn study<G: QGame>(
    lab: &mut Lab,
    plan: Plan,
    pairings: &[Pairing],
) -> anyhow::Result<Vec<Arc<QTable>>> {
    let start = start_position::<G::Board>(G::Board::DEFAULT_SIZE)?;
    let gym = Gym::<G>::new(Terms::untimed(&start));
    let tables = train(lab, plan, &gym, &start)?;
    let games = plan.games.next_multiple_of(plan.tables);
    let mut table = Table::default();
    for &(player, opponent, published) in pairings {
        let hire = || Ok([Seat::new(player, &gym)?, Seat::new(opponent, &gym)?]);
        let pairs =
            lab.run_with((player.name(), "pair", games), hire, |seated, pair, mut rng| {
                let trained = &tables[pair as usize % tables.len()];
                seated.iter_mut().for_each(|seat| seat.offer(trained));
                let [own, other] = seated;
                let mut play = |color| {
                    let outcome =
                        duel(Root::new(start.clone()), seats(color, own, other), &mut rng)?;
                    anyhow::Ok((Tally::of_game(outcome.winner(), color), own.spent))
                };
                Ok([play(Color::Black)?, play(Color::White)?])
            })?;
        // Tables differ by more than their games account for, so the interval is also over them.
        let share = |color: Color, points| {
            let tally = |first, step| {
                pairs.iter().skip(first).step_by(step).map(|it| it[color].0).sum::<Tally>()
            };
            let each =
                (0..tables.len()).map(|table| tally(table, tables.len()).share(points).value);
            let pooled = tally(0, 1).share(points);
            Cell::share(match [player, opponent].contains(&Player::Trained) {
                true => {
                    let Estimate { value, low, high } = mean_share(each);
                    Estimate { value, low: low.min(pooled.low), high: high.max(pooled.high) }
                }
                false => pooled,
            })
        };
        let spent: Duration = pairs.iter().map(|pair| pair[Color::Black].1).sum();
        let figure = |index: usize, scale: f64| published.map(|it| it[index] / scale);
        table.push([
            ("Player", Cell::name(player.name())),
            ("Opponent", Cell::name(opponent.name())),
            ("Wins", share(Color::Black, Points::Win)),
            ("Published wins", Cell::Ratio(figure(0, 100.0))),
            ("Draws", share(Color::Black, Points::Draw)),
            ("Published draws", Cell::Ratio(figure(1, 100.0))),
            ("ms a game", Cell::Number(Some(spent.as_secs_f64() * 1e3 / games as f64))),
            ("Published ms", Cell::Number(figure(2, 1.0))),
            ("Wins if second", share(Color::White, Points::Win)),
            ("Draws if second", share(Color::White, Points::Draw)),
        ]);
    }
    let (name, count) = (G::Board::TITLE, counted(plan.tables, "table"));
    let title = format!("{name}: {games} games with each colour, and {count} trained as published");
    lab.publish(G::Board::ID, &title, &table)?;
    Ok(tables)
}

/// Trains with the source's settings, and plots the first run.
fn train<G: QGame>(
    lab: &mut Lab,
    plan: Plan,
    gym: &Gym<G>,
    start: &G::Board,
) -> anyhow::Result<Vec<Arc<QTable>>> {
    let stem = lab.folder.join(format!("{}-learning", G::Board::ID));
    let games = plan.training_games.unwrap_or(G::SETTINGS.games);
    lab.run(("training", "table", plan.tables), |run, mut rng| {
        let settings = Settings { games, seed: rng.seed(), ..G::SETTINGS };
        let opponent =
            gym.opponents(&[G::OPPONENT.parse()?], G::OPPONENT_NOISE, NonZeroUsize::MIN)?;
        let mut learner = QLearner::new(start.clone(), settings, opponent);
        let course = Course::run(&mut learner)?;
        if run == 0 {
            let title = format!("Q-learning as published: {}", G::Board::TITLE);
            write_curve(&stem, &title, &course, &learner)?;
        }
        Ok(Arc::new(learner.table()))
    })
}

/// One side of the games, and the time that it has taken in the latest.
struct Seat<'a, B> {
    player: Player,
    agent: Box<dyn Agent<B> + 'a>,
    spent: Duration,
}

impl<'a, B: Tabular> Seat<'a, B> {
    fn new<G: QGame<Board = B>>(player: Player, gym: &'a Gym<G>) -> anyhow::Result<Self> {
        let (spec, noise) = match player {
            Player::Ours(spec) => (spec, 0.0),
            Player::SourcesMinimax => (G::OPPONENT, G::OPPONENT_NOISE),
            // Until it is offered a table.
            Player::Trained => ("random", 0.0),
        };
        let agent = Box::new(Careless::new(gym.engage(&spec.parse()?)?, noise));
        Ok(Self { player, agent, spent: Duration::ZERO })
    }

    fn offer(&mut self, table: &Arc<QTable>) {
        if self.player == Player::Trained {
            let follower = Follower(Arc::clone(table));
            self.agent = Box::new(Seated::new(move |it: &Setup| follower.strategy(it), None));
        }
    }
}

impl<B> Agent<B> for Seat<'_, B> {
    fn begin(&mut self, seed: u64) -> Result<(), TrainError> {
        self.spent = Duration::ZERO;
        self.agent.begin(seed)
    }

    fn choose(&mut self, root: &Root<B>) -> Result<Option<Move>, TrainError> {
        let started = Instant::now();
        self.agent.choose(root).inspect(|_| self.spent += started.elapsed())
    }
}
