//! What a game's SGF holds besides its record: comments, markup and variations. They are read only
//! when the game is written again with them.

use std::collections::BTreeMap;

use crate::SgfRecord;
use crate::point::Coordinates;
use crate::read::{StepKind, is_in_record};
use crate::syntax::{self, Branch, Event, Strictness};
use crate::write::escaped;

/// The properties whose values are points or rectangles.
const POINT_LISTS: [&str; 12] =
    ["AB", "AW", "AE", "CR", "DD", "MA", "SL", "SQ", "TB", "TR", "TW", "VW"];
/// SGF allows a move only one of these.
const MOVE_ANNOTATIONS: [&str; 4] = ["BM", "DO", "IT", "TE"];
/// An earlier analysis of the main line, which a new one replaces.
const EVALUATIONS: [&str; 2] = ["SBKV", "SBKS"];

/// The text of a game that has commentary.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub(crate) text: String,
    pub(crate) strictness: Strictness,
    pub(crate) coordinates: Coordinates,
}

/// The commentary from one node with steps, or from the root, up to the next node with steps.
#[derive(Clone, Debug, Default)]
pub struct Commentary {
    /// The comments of all these nodes, as plain text. The root's is in the record instead.
    pub text: String,
    /// The first node's comment, as plain text.
    pub(crate) comment: String,
    /// The first node's other properties, as SGF.
    pub(crate) properties: String,
    pub(crate) has_move_annotation: bool,
    pub(crate) rest: Vec<Piece>,
}

/// A stretch of SGF between two steps of the main line.
#[derive(Clone, Debug)]
pub(crate) enum Piece {
    /// Nodes that change nothing on the board.
    Nodes(String),
    /// The variations that branch off here, each in its parentheses.
    Fork(String),
}

impl Source {
    /// The commentary, by the number of the record's steps that come after it. Counted so, it stays in
    /// place if steps are put before the record's. Its points are lettered as they are in `target`.
    pub fn commentary(&self, target: &SgfRecord) -> BTreeMap<usize, Commentary> {
        let mut reader = Reader {
            source: self,
            target: Coordinates::new(&target.kind, target.grid),
            node: Some(Vec::new()),
            nodes: 0,
            steps: 0,
            found: Vec::new(),
            forks: Vec::new(),
            variation_depth: 0,
        };
        // The text has been read in this way before, so it has no fault.
        let _ = syntax::walk_tree(&self.text, self.strictness, |branch, event| {
            reader.take(branch, event);
            Ok(())
        });
        reader.finish()
    }
}

type Property<'a> = (String, Vec<&'a str>);

struct Reader<'a> {
    source: &'a Source,
    target: Coordinates,
    /// The properties of the node that is being read.
    node: Option<Vec<Property<'a>>>,
    /// The main line's nodes that are finished, and their steps.
    nodes: usize,
    steps: usize,
    /// The commentary so far, each with the number of steps before it.
    found: Vec<(usize, Commentary)>,
    /// The main line's forks that are still open, as indexes into `found` and into its `rest`.
    forks: Vec<(usize, usize)>,
    /// The parentheses that are open in the current variation, or 0 on the main line.
    variation_depth: usize,
}

impl<'a> Reader<'a> {
    fn take(&mut self, branch: Branch, event: Event<'a, '_>) {
        if let Event::Value { name, raw } = event {
            match self.node.get_or_insert_default().last_mut() {
                Some((last, values)) if last == name => values.push(raw),
                _ => self.node.get_or_insert_default().push((name.to_owned(), vec![raw])),
            }
            return;
        }
        // The root is open from the start, since its semicolon may be missing.
        let is_root_semicolon = matches!(event, Event::Node)
            && self.nodes == 0
            && self.node.as_ref().is_some_and(Vec::is_empty);
        if !is_root_semicolon {
            self.finish_node();
        }
        match (event, branch) {
            (Event::Open, Branch::MainLine) => {
                let last = self.found.len() - 1;
                let rest = &mut self.found[last].1.rest;
                self.forks.push((last, rest.len()));
                rest.push(Piece::Fork(String::new()));
            }
            (Event::Open, Branch::Variation) => {
                self.variation_depth += 1;
                self.add_to_variations("(");
            }
            (Event::Close, _) if self.variation_depth > 0 => self.close_variation(),
            // The main line's own parenthesis at the innermost fork is the first to be closed.
            (Event::Close, Branch::MainLine) => {}
            (Event::Close, Branch::Variation) => _ = self.forks.pop(),
            _ => self.node = Some(Vec::new()),
        }
    }

    fn close_variation(&mut self) {
        self.variation_depth -= 1;
        self.add_to_variations(")");
    }

    fn add_to_variations(&mut self, text: &str) {
        if let Some(&(place, index)) = self.forks.last()
            && let Piece::Fork(variations) = &mut self.found[place].1.rest[index]
        {
            match (text, variations.strip_suffix('(')) {
                // SGF has no empty variation.
                (")", Some(_)) => _ = variations.pop(),
                _ => variations.push_str(text),
            }
        }
    }

    fn finish_node(&mut self) {
        let Some(mut node) = self.node.take() else { return };
        if self.variation_depth > 0 {
            return self.add_to_variations(&format!(";{}", self.sgf(&node)));
        }
        let steps: usize = node.iter().map(|property| self.step_count(property)).sum();
        let is_root = self.nodes == 0;
        (self.nodes, self.steps) = (self.nodes + 1, self.steps + steps);
        node.retain(|(name, _)| !is_in_record(name, is_root) && !EVALUATIONS.contains(&&**name));
        let comments = node.iter().filter(|(name, _)| name == "C").flat_map(|(_, values)| values);
        let comment: Vec<_> = comments.map(|raw| syntax::unescaped_lines(raw)).collect();
        let comment = comment.join("\n");

        if steps > 0 || is_root {
            node.retain(|(name, _)| name != "C");
            let commentary = Commentary {
                text: comment.clone(),
                comment,
                properties: self.sgf(&node),
                has_move_annotation: node.iter().any(|it| MOVE_ANNOTATIONS.contains(&&*it.0)),
                rest: Vec::new(),
            };
            return self.found.push((self.steps, commentary));
        }
        let written = format!(";{}", self.sgf(&node));
        let Some((_, Commentary { text, rest, .. })) = self.found.last_mut() else { return };
        text.extend((!text.is_empty() && !comment.is_empty()).then_some('\n'));
        text.push_str(&comment);
        match rest.last_mut() {
            Some(Piece::Nodes(nodes)) => nodes.push_str(&written),
            _ => rest.push(Piece::Nodes(written)),
        }
    }

    /// The steps that the record has for a property.
    fn step_count(&self, (name, values): &Property) -> usize {
        let count = |raw: &&str| match StepKind::of(name, raw) {
            None => 0,
            Some(StepKind::Set(_)) => {
                self.source.coordinates.rectangle(raw).map_or(0, Iterator::count)
            }
            Some(_) => 1,
        };
        values.iter().map(count).sum()
    }

    fn sgf(&self, properties: &[Property]) -> String {
        let mut sgf = String::new();
        for (name, values) in properties {
            sgf.push_str(name);
            for &raw in values {
                let value = match self.source.strictness {
                    Strictness::Strict => raw.to_owned(),
                    Strictness::Lenient => escaped(&syntax::unescaped_lines(raw)).to_string(),
                };
                let value = self.relettered(name, &value).unwrap_or(value);
                sgf.extend(["[", &value, "]"]);
            }
        }
        sgf
    }

    /// A value with its points lettered for the target. `None` if it needs no change, or is faulty.
    fn relettered(&self, name: &str, value: &str) -> Option<String> {
        let (from, to) = (self.source.coordinates, self.target);
        let point = |text| Some(to.letters(from.action(text)?.vertex()?));
        match name {
            _ if from == to => None,
            "B" | "W" => {
                let action = from.action(crate::ggf::point(value))?;
                Some(action.vertex().map(|vertex| to.letters(vertex)).unwrap_or_default())
            }
            "AR" | "LN" => {
                let (start, end) = value.split_once(':')?;
                Some(format!("{}:{}", point(start)?, point(end)?))
            }
            "LB" => {
                value.split_once(':').and_then(|(at, text)| Some(format!("{}:{text}", point(at)?)))
            }
            _ if POINT_LISTS.contains(&name) => {
                Some(from.rectangle(value)?.map(|it| to.letters(it)).collect::<Vec<_>>().join("]["))
            }
            _ => None,
        }
    }

    fn finish(mut self) -> BTreeMap<usize, Commentary> {
        self.finish_node();
        // A file that is cut short lacks its last parentheses.
        while self.variation_depth > 0 {
            self.close_variation();
        }
        self.found.into_iter().map(|(before, it)| (self.steps - before, it)).collect()
    }
}
