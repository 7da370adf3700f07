//! Multi-ProbCut (Michael Buro, 1997): a shallow search that lands far outside the window stands
//! for a deep one.

use std::array;

use plyboard_search::node_counter::Stopped;

use super::Level;
use super::midgame::Node;
use super::searcher::Searcher;
use crate::evaluation::{DepthPair, SigmaModel};
use crate::kernel::Kernel;
use crate::score::{Score, Window};

/// The shallow search is tried only if the static evaluation is beyond the window by this
/// percentage of ProbCut's margin.
const EVAL_MARGIN_PERCENT: i32 = 30;

/// The shallow search that stands for one depth at one number of empties.
#[derive(Clone, Copy, Default)]
struct ProbCutParams {
    depth: u32,
    /// The standard deviation of the deep score from the shallow one, in hundredths of a disc.
    sigma: f32,
}

/// ProbCut's parameters, by the empties and the deep search's depth.
pub(super) struct ProbCutTable(Box<[[ProbCutParams; 64]]>);

impl ProbCutTable {
    pub fn new(model: &SigmaModel) -> Self {
        let params = |empties: u32, deep: u32| {
            if !(2..=empties).contains(&deep) {
                return ProbCutParams::default();
            }
            // Endgame nodes are far cheaper than midgame nodes, so a search to the end gets a
            // shallower probe.
            let rough_depth =
                if deep == empties { (9 * deep).saturating_sub(50) / 25 } else { deep / 2 };
            // The depths have the same parity, since each depth favours the side that moves last.
            let shallow = rough_depth / 2 * 2 + deep % 2;
            let discs = model.sigma(DepthPair { empties, shallow, deep });
            ProbCutParams { depth: shallow, sigma: discs as f32 * Score::DISC as f32 }
        };
        Self((0..64).map(|empties| array::from_fn(|deep| params(empties, deep as u32))).collect())
    }
}

impl<K: Kernel> Searcher<'_, K> {
    /// The bound of a null `window` that a search at `level` would very likely fail at: beta if
    /// high, alpha if low. `None` if the node must be searched.
    #[inline(always)]
    pub fn probcut(
        &mut self,
        node: &Node,
        level: Level,
        window: Window,
    ) -> Result<Option<Score>, Stopped> {
        let Some(sigmas) = level.selectivity.sigmas() else { return Ok(None) };
        let table = &self.shared.tables.probcut[node.evaluator as usize].0;
        let ProbCutParams { depth, sigma } = table[node.empties as usize][level.depth as usize];
        let margin = Score((sigmas * sigma) as i32);
        let eval_margin = Score(margin.0 * EVAL_MARGIN_PERCENT / 100);
        let evaluation = self.static_eval(node);
        let (high, low) = (window.beta + margin, window.alpha - margin);
        if depth == 0 {
            let above = (evaluation >= high).then_some(window.beta);
            return Ok(above.or((evaluation <= low).then_some(window.alpha)));
        }
        if evaluation >= window.beta + eval_margin
            && high < Score::MAX_ESTIMATED
            && self.search(node, depth, Window::below(high))? >= high
        {
            return Ok(Some(window.beta));
        }
        if evaluation <= window.alpha - eval_margin
            && low > -Score::MAX_ESTIMATED
            && self.search(node, depth, Window::above(low))? <= low
        {
            return Ok(Some(window.alpha));
        }
        Ok(None)
    }
}
