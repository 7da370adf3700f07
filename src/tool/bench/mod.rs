//! `plyboard bench`: the speed of perft, playouts, searches and networks, and a signature of the
//! searches' behaviour, like Stockfish's `bench`.

mod cases;
mod network;
mod peer;
mod startup;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use self::cases::Case;
use self::peer::Peer;
use crate::games::GameId;
use crate::util::exit::BadUsage;
use crate::util::numbers::{BoundedInt, Seconds, Threads};
use crate::util::text::counted;

#[derive(Args)]
pub(super) struct Bench {
    /// Measure only this game
    game: Option<GameId>,

    /// Measure only the cases whose name contains this
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    only: String,

    /// The length of one measurement
    #[arg(long, value_name = "SECONDS", default_value = "0.5")]
    seconds: Seconds,

    /// How many times each is taken; the median is reported
    #[arg(long, value_name = "N", default_value = "3")]
    rounds: BoundedInt<1, 1000>,

    /// The threads to compare with one thread; 1 leaves the comparison out
    #[arg(long, value_name = "N|auto", default_value = "2")]
    threads: Threads,

    /// Measure this KataGo network, in place of Go's built-in one
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,

    /// A command that does a case's work and prints its rate a second last; may be repeated
    #[arg(long, value_name = "CASE=COMMAND")]
    peer: Vec<Peer>,
}

impl Bench {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let games = GameId::all().filter(|&game| self.game.is_none_or(|only| only == game));
        let suites: Vec<_> = games.map(|game| game.run(cases::Collect)).collect();
        let has_network = self.weights.is_some() || self.game.is_none_or(|it| it == GameId::Go);
        let networks = has_network.then(|| network::cases(self.weights.as_deref()));
        let networks = networks.transpose().map_err(BadUsage)?;
        let all = suites.iter().flat_map(|suite| &suite.cases).chain(networks.iter().flatten());
        let cases = self.select(&all.collect::<Vec<_>>())?;

        let threads = counted(self.threads.0.get() as u64, "thread");
        write_row(out, ["case", "unit", "per second", &threads, "peer", "ratio"])?;
        for case in cases {
            self.measure(case, out)?;
        }
        if self.only.is_empty() {
            writeln!(out)?;
            for suite in &suites {
                startup::measure(&suite.program, self.rounds.0, out)?;
            }
            let signature: u64 =
                suites.iter().flat_map(|suite| &suite.cases).map(|it| it.work.signature()).sum();
            writeln!(out, "\nsignature {signature}")?;
        }
        Ok(())
    }

    fn select<'a>(&self, cases: &[&'a Case]) -> anyhow::Result<Vec<&'a Case>> {
        let all = || cases.iter().copied();
        let names = || all().map(|case| case.name.as_str()).collect::<Vec<_>>().join(", ");
        if let Some(peer) = self.peer.iter().find(|peer| all().all(|case| case.name != peer.case)) {
            anyhow::bail!("there is no case '{}'; the cases are {}", peer.case, names());
        }
        let cases: Vec<_> = all().filter(|case| case.name.contains(&self.only)).collect();
        anyhow::ensure!(!cases.is_empty(), "no case matches; the cases are {}", names());
        Ok(cases)
    }

    /// Each round takes our figures and the peer's one after another, and ratios are taken within
    /// a round, so that a machine whose speed drifts is fair to both.
    fn measure(&self, case: &Case, out: &mut impl Write) -> anyhow::Result<()> {
        let peer = self.peer.iter().rfind(|peer| peer.case == case.name);
        let threads =
            Some(self.threads.0).filter(|threads| case.work.is_search() && threads.get() > 1);
        let [mut rates, mut speedups, mut peer_rates, mut ratios] = [const { Vec::new() }; 4];
        for _ in 0..self.rounds.0 {
            let rate = case.work.rate(self.seconds.0, NonZeroUsize::MIN);
            rates.push(rate);
            speedups.extend(threads.map(|threads| case.work.rate(self.seconds.0, threads) / rate));
            let peak = || case.peak.as_ref().map(|it| it.rate(self.seconds.0, NonZeroUsize::MIN));
            if let Some(peer_rate) = peer.map(Peer::rate).transpose()?.or_else(peak) {
                peer_rates.push(peer_rate);
                ratios.push(rate / peer_rate);
            }
        }
        let whole = |figures| median(figures).map_or("-".to_owned(), |rate| format!("{rate:.0}"));
        let times =
            |figures| median(figures).map_or("-".to_owned(), |ratio| format!("{ratio:.2}x"));
        let figures = [whole(rates), times(speedups), whole(peer_rates), times(ratios)];
        write_row(out, [&case.name, case.unit, &figures[0], &figures[1], &figures[2], &figures[3]])
    }
}

fn write_row(out: &mut impl Write, row: [&str; 6]) -> anyhow::Result<()> {
    let [case, unit, rate, speedup, peer, ratio] = row;
    Ok(writeln!(out, "{case:<26} {unit:<11} {rate:>11} {speedup:>10} {peer:>10} {ratio:>7}")?)
}

fn median(mut figures: Vec<f64>) -> Option<f64> {
    figures.sort_by(f64::total_cmp);
    figures.get(figures.len() / 2).copied()
}
