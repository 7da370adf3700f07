//! The line from which gtp2ogs posts a move's analysis in a game's Malkovich log.

use crate::player::Decision;
use crate::player::analysis::{Analysis, Reporting};
use crate::util::text::{Fixed, joined};

/// The line in KataGo's format, which gtp2ogs matches exactly. `None` for a search without a network.
pub(super) fn line(analysis: Analysis, decision: Decision, reporting: Reporting) -> Option<String> {
    let analysis = analysis.seen_from(reporting.perspective);
    let (root, raw) = analysis.root.as_ref()?;
    let played = analysis.lines().find(|line| Decision::Play(line.action) == decision);
    let pv = reporting.shortened(&played.unwrap_or(&analysis.best).pv);
    let advantage = match raw.playout_doubling_advantage {
        0.0 => String::new(),
        advantage => format!(" (PDA {})", Fixed(advantage, 2)),
    };
    Some(format!(
        "MALKOVICH:Visits {} Winrate {}% ScoreLead {} ScoreStdev {}{advantage} PV {}",
        root.visits,
        Fixed(100.0 * root.value.win_rate, 2),
        Fixed(root.value.lead, 1),
        Fixed(root.value.score_stdev, 1),
        joined(pv.iter().map(|(_, action)| action), " "),
    ))
}
