//! `othello-genetic`: Lei's three measures of fitness, beside random and hand-set weights.

use plyboard_core::{Color, Model, Move, Position, Setup, Strategy};
use plyboard_learn::genetic::{self, Evolution, Fitness, Genes, Settings, random_opening};
use plyboard_learn::{Agent, Course, Seated, Tally, duel, points, seats};
use plyboard_othello::{Genome, Othello};
use plyboard_search::alphabeta;
use plyboard_stats::Sample;

use super::Lab;
use super::table::{Cell, Table};
use crate::plot;
use crate::progress::Bar;
use crate::train::{Measure, othello_species, plotted, write_curve};

/// One recorded game in so many is kept out of training, to test agreement on.
pub(crate) const HELD_OUT_EVERY: usize = 5;
/// Training starts after ten random moves, so no game here starts where one of those did.
const OPENING_PLIES: u32 = 8;

/// How much is played.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub generations: u64,
    pub population: usize,
    /// What each measure's usual number of trials is divided by.
    pub haste: u64,
    /// The depth in training, and in the tests afterwards.
    pub depths: [u8; 2],
    /// The openings that each two players meet on, with each colour.
    pub openings: u64,
    /// The games that stand in for the experts' if there are none, and the depth that plays them.
    pub stand_ins: (u64, u8),
}

impl Plan {
    pub const FULL: Self = Self {
        generations: 60,
        population: 32,
        haste: 1,
        depths: [2, 4],
        openings: 200,
        stand_ins: (1000, 6),
    };
    pub const QUICK: Self = Self {
        generations: 4,
        population: 8,
        haste: 10,
        depths: [1, 2],
        openings: 8,
        stand_ins: (20, 3),
    };
}

enum Weights {
    /// Each game takes the next of these.
    Evolved(Vec<Genes>),
    HandSet,
    BuiltIn,
}

impl Weights {
    fn agent(&self, game: u64, depth: u8) -> impl Agent<Othello> {
        let build = move |setup: &Setup| -> Box<dyn Strategy<Othello>> {
            match self {
                Self::Evolved(all) => Genome::new(&all[game as usize % all.len()]).strategy(setup),
                Self::HandSet => (alphabeta::entry().build)(setup),
                Self::BuiltIn => Genome::built_in().strategy(setup),
            }
        };
        Seated::new(build, Some(depth))
    }
}

/// Without `experts`, a deeper search records games to stand in for them.
pub(crate) fn run(
    lab: &mut Lab,
    start: &Othello,
    plan: Plan,
    experts: Vec<Vec<Move>>,
) -> anyhow::Result<()> {
    let (source, games) = match experts.is_empty() {
        true => (format!("alphabeta at depth {}", plan.stand_ins.1), stand_ins(lab, start, plan)?),
        false => ("the experts".to_owned(), experts),
    };
    let (held_out, lessons): (Vec<_>, Vec<_>) =
        games.into_iter().enumerate().partition(|(index, _)| index % HELD_OUT_EVERY == 0);
    let [held_out, lessons]: [Vec<_>; 2] =
        [held_out, lessons].map(|games| games.into_iter().map(|(_, moves)| moves).collect());

    let players = evolve(lab, start, plan, &lessons)?;
    let results = round_robin(lab, start, plan, &players)?;
    let count = Measure::Agreement.usual_trials() / plan.haste;
    let puzzles = genetic::puzzles(start, &held_out, count, lab.rng.seed());
    let place = |name| players.iter().position(|(it, _)| it == name).unwrap_or_default();
    let mut table = Table::default();
    for ((name, weights), results) in players.iter().zip(&results) {
        let attempts = lab.run((name, "position", puzzles.len() as u64), |at, _| {
            let puzzle = &puzzles[at as usize..][..1];
            Ok(genetic::agreement(&mut weights.agent(at, plan.depths[1]), puzzle)?)
        })?;
        let against = |name| Cell::Share(results[place(name)].score());
        table.push([
            ("Weights", Cell::name(name)),
            ("Against hand-set", against("hand-set")),
            ("Against random", against("random")),
            ("Against average", against("average")),
            ("Agreement", Cell::share(attempts.into_iter().sum::<Tally>().score())),
        ]);
    }
    let title = format!(
        "Scores at depth {} over {} games, and agreement with {source} in games kept out of training.\n\
         Random is each of generation zero in turn, and average is their mean. The source gives no figures.",
        plan.depths[1],
        2 * plan.openings
    );
    lab.publish("scores", &title, &table)?;
    cross_table(lab, &players, &results)
}

fn stand_ins(lab: &mut Lab, start: &Othello, plan: Plan) -> anyhow::Result<Vec<Vec<Move>>> {
    /// Just enough to vary the games, since nobody could agree with a random move.
    const RANDOM_PLIES: u32 = 4;
    let (games, depth) = plan.stand_ins;
    lab.run(("recording", "game", games), |_, mut rng| {
        let mut root = random_opening(start, RANDOM_PLIES, &mut rng);
        let mut agent = Weights::HandSet.agent(0, depth);
        agent.begin(rng.seed())?;
        while root.position.outcome().is_none()
            && let Some(mv) = agent.choose(&root)?
        {
            root.advance(mv);
        }
        Ok(root.history)
    })
}

/// Every player by name. The three runs start from the same generation zero.
fn evolve(
    lab: &mut Lab,
    start: &Othello,
    plan: Plan,
    lessons: &[Vec<Move>],
) -> anyhow::Result<Vec<(String, Weights)>> {
    let (seed, [depth, _]) = (lab.rng.seed(), plan.depths);
    let (mut players, mut baselines, mut curves) = (Vec::new(), Vec::new(), Vec::new());
    for measure in [Measure::Reference, Measure::Agreement, Measure::Population] {
        let settings = Settings {
            generations: plan.generations,
            trials: measure.usual_trials() / plan.haste,
            depth,
            seed,
            ..Settings::usual(plan.population)
        };
        let hand_set = |_| Weights::HandSet.agent(0, depth);
        let fitness = match measure {
            Measure::Reference => {
                Fitness::Reference((0..lab.threads.get()).map(hand_set).collect())
            }
            Measure::Agreement => Fitness::Agreement(lessons),
            Measure::Population => Fitness::Population,
        };
        let species = othello_species(start.clone());
        let mut evolution = Evolution::new(species, settings, fitness, lab.threads);
        baselines = vec![
            ("random".to_owned(), Weights::Evolved(evolution.population().to_vec())),
            ("average".to_owned(), Weights::Evolved(vec![evolution.champion()])),
        ];
        let (mut course, bar) = (Course::default(), Bar::new("generation", 0, plan.generations));
        while !course.is_finished(&evolution) {
            course.advance(&mut evolution)?;
            bar.show(course.done(), measure.to_string());
        }
        let title = format!("Evolution with {measure} as fitness");
        write_curve(&lab.folder.join(measure.to_string()), &title, &course, &evolution)?;
        curves.push(plotted(&course, 0, &measure.to_string()));
        players.push((measure.to_string(), Weights::Evolved(vec![evolution.champion()])));
    }
    let title =
        format!("Score against the hand-set weights at depth {depth}, by measure of fitness");
    lab.write("evolution.svg", plot::curves(&title, ["generations", "%"], 0.0..100.0, &curves)?)?;
    players.extend(baselines);
    players.extend([("hand-set".into(), Weights::HandSet), ("built-in".into(), Weights::BuiltIn)]);
    Ok(players)
}

/// Each player's results against each other.
fn round_robin(
    lab: &mut Lab,
    start: &Othello,
    plan: Plan,
    players: &[(String, Weights)],
) -> anyhow::Result<Vec<Vec<Sample>>> {
    let mut results = vec![vec![Sample::default(); players.len()]; players.len()];
    for (row, (name, own)) in players.iter().enumerate() {
        for (column, (_, other)) in players.iter().enumerate().take(row) {
            let pairs = lab.run((name, "pair", plan.openings), |pair, mut rng| {
                let opening = random_opening(start, OPENING_PLIES, &mut rng);
                let [mut own, mut other] = [own, other].map(|it| it.agent(pair, plan.depths[1]));
                let mut play = |color| {
                    let outcome =
                        duel(opening.clone(), seats(color, &mut own, &mut other), &mut rng)?;
                    anyhow::Ok(points(outcome.winner(), color))
                };
                Ok([play(Color::Black)?, play(Color::White)?])
            })?;
            for [first, second] in pairs {
                results[row][column].add(first, None);
                results[row][column].add(second, Some(first));
            }
            results[column][row] = results[row][column].reversed();
        }
    }
    Ok(results)
}

fn cross_table(
    lab: &Lab,
    players: &[(String, Weights)],
    results: &[Vec<Sample>],
) -> anyhow::Result<()> {
    let (mut table, mut rows) = (Table::default(), Vec::new());
    for (number, ((name, _), results)) in (1..).zip(players.iter().zip(results)) {
        for ((opponent, _), sample) in players.iter().zip(results).filter(|it| it.1.games() > 0) {
            table.push([
                ("Player", Cell::name(name)),
                ("Opponent", Cell::name(opponent)),
                ("Games", Cell::count(sample.games())),
                ("Score", Cell::Share(sample.score())),
            ]);
        }
        let cells =
            results.iter().map(|sample| sample.score().map(|it| plot::Cell::percent(it.value)));
        rows.push((format!("{number}. {name}"), cells.collect()));
    }
    lab.write("cross-table.csv", table.csv()?)?;
    let columns: Vec<_> = (1..=players.len()).map(|number| number.to_string()).collect();
    lab.write("cross-table.svg", plot::heat_map("Score of row against column", &columns, &rows)?)
}
