//! The `info` lines of Leela Zero and KataGo, which most Go GUIs read.

use std::fmt::{self, Display, Formatter};

use plyboard_core::{AuxiliaryMeans, MoveSummary, Ownership};

use super::analysis_args::AnalysisArgs;
use crate::player::analysis::{Analysis, Line, Reporting};
use crate::util::text::Fixed;

/// Whose way of writing an analysis to follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InfoFormat {
    /// Shares are whole numbers up to 10000, and there is no score.
    LeelaZero,
    KataGo,
}

impl InfoFormat {
    fn share(self, share: f32) -> Fixed {
        match self {
            Self::LeelaZero => Fixed(10_000.0 * share, 0),
            Self::KataGo => Fixed(share, 6),
        }
    }
}

/// One line of an analysis.
pub(crate) struct InfoLine<'a> {
    pub analysis: &'a Analysis,
    pub args: &'a AnalysisArgs,
    pub format: InfoFormat,
    pub reporting: Reporting,
}

impl InfoLine<'_> {
    fn write_value(&self, f: &mut Formatter<'_>, line: &Line) -> fmt::Result {
        write!(f, " winrate {}", self.format.share(line.win_rate))?;
        match (self.format, Fixed(line.lead, 2)) {
            (InfoFormat::LeelaZero, _) => Ok(()),
            // Lizzie reads the first, and Sabaki the second.
            (InfoFormat::KataGo, lead) => write!(f, " scoreMean {lead} scoreLead {lead}"),
        }
    }

    /// Writes the values that only a search on a network has.
    fn write_summary(&self, f: &mut Formatter<'_>, summary: &MoveSummary) -> fmt::Result {
        let MoveSummary { node, utility_lcb, .. } = summary;
        write!(f, " scoreStdev {}", Fixed(node.value.score_stdev, 2))?;
        write!(f, " scoreSelfplay {}", Fixed(node.value.score_mean, 2))?;
        write!(f, " utility {} utilityLcb {}", Fixed(node.utility, 6), Fixed(*utility_lcb, 6))?;
        write!(f, " weight {} edgeVisits {}", Fixed(node.weight, 2), node.visits)?;
        match node.auxiliary.as_ref().filter(|_| self.args.extras.no_result_value) {
            Some(means) => write!(f, " noResultValue {}", Fixed(means.no_result, 6)),
            None => Ok(()),
        }
    }

    /// Writes the lists that follow a move's principal variation, in the order that LizzieYzy needs.
    fn write_lists(&self, f: &mut Formatter<'_>, summary: &MoveSummary) -> fmt::Result {
        let extras = self.args.extras;
        // In a tree, a node's visits are those of the edge that leads to it.
        for (is_wanted, key) in
            [(extras.pv_visits, "pvVisits"), (extras.pv_edge_visits, "pvEdgeVisits")]
        {
            if is_wanted {
                write_list(f, key, self.reporting.shortened(&summary.pv_visits))?;
            }
        }
        let Some(AuxiliaryMeans { ownership, ownership_stdev, .. }) = &summary.node.auxiliary
        else {
            return Ok(());
        };
        if extras.moves_ownership {
            write_shares(f, "movesOwnership", &ownership.0)?;
        }
        if extras.moves_ownership_stdev {
            write_shares(f, "movesOwnershipStdev", ownership_stdev)?;
        }
        Ok(())
    }
}

impl Display for InfoLine<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { analysis, args, format, reporting } = *self;
        for (order, line) in args.shown(analysis).into_iter().enumerate() {
            let gap = if order == 0 { "" } else { " " };
            let summary = line.summary.as_ref().filter(|_| format == InfoFormat::KataGo);
            write!(f, "{gap}info move {} visits {}", line.action, line.visits)?;
            self.write_value(f, line)?;
            write!(f, " prior {} lcb {}", format.share(line.prior), format.share(line.lcb))?;
            summary.map_or(Ok(()), |summary| self.write_summary(f, summary))?;
            if let Some(searched) =
                line.symmetry_of.filter(|_| summary.is_some() && args.follows_katago)
            {
                write!(f, " isSymmetryOf {searched}")?;
            }
            if line.value.is_book() && format == InfoFormat::KataGo {
                write!(f, " isBook 1")?;
            }
            write!(f, " order {order}")?;
            write_list(f, "pv", reporting.shortened(&line.pv).iter().map(|(_, action)| action))?;
            summary.map_or(Ok(()), |summary| self.write_lists(f, summary))?;
        }
        let root =
            analysis.root.as_ref().map(|(root, _)| root).filter(|_| format == InfoFormat::KataGo);
        if args.extras.root_info {
            write!(f, " rootInfo visits {}", analysis.visits())?;
            self.write_value(f, &analysis.best)?;
            if let Some(root) = root {
                write!(f, " scoreStdev {}", Fixed(root.value.score_stdev, 2))?;
            }
        }
        if let Some(Ownership(shares)) =
            analysis.ownership.as_ref().filter(|_| args.extras.ownership)
        {
            write_shares(f, "ownership", shares)?;
        }
        match root.and_then(|root| root.auxiliary.as_ref()).filter(|_| args.extras.ownership_stdev)
        {
            Some(means) => write_shares(f, "ownershipStdev", &means.ownership_stdev),
            None => Ok(()),
        }
    }
}

fn write_list(
    f: &mut Formatter<'_>,
    key: &str,
    items: impl IntoIterator<Item: Display>,
) -> fmt::Result {
    write!(f, " {key}")?;
    items.into_iter().try_for_each(|item| write!(f, " {item}"))
}

fn write_shares(f: &mut Formatter<'_>, key: &str, shares: &[f32]) -> fmt::Result {
    write_list(f, key, shares.iter().map(|&share| Fixed(share, 3)))
}
