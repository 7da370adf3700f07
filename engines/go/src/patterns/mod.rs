//! What was learned from professional games: how likely each move is to be played.
//!
//! A move's chance is proportional to `exp` of the summed weights of its features (Coulom, 2007).
//! There are two such models. The one for the tree has large patterns and reads ladders. The one
//! for [playouts](crate::playout) has only what can be kept up to date at every move.

mod lexicon;
mod logit;
mod surroundings;
#[cfg(test)]
mod tests;
mod traits;

use std::sync::{Arc, LazyLock};

use plyboard_nn::{FileError, Tensors, TrainedFile};
use plyboard_search::mcts::{Choice, normalise};

pub(crate) use self::lexicon::Lexicon;
pub(crate) use self::logit::Logit;
pub(crate) use self::surroundings::{PatternKey, Surroundings};
pub(crate) use self::traits::{Examiner, Trait};
use crate::field::{Field, Ladders, Shape};
use crate::playout::{Policy, Tactics};
use crate::point::Point;

pub(crate) const KEYS: &str = "tree.keys";
pub(crate) const PATTERNS: &str = "tree.patterns";

/// The tensors of [`Logit`]s that have a fixed length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Table {
    /// For the tree, by a move's [`Shape`].
    Shapes,
    /// For the tree, by each [`Trait`].
    Traits,
    /// For playouts, by a move's shape.
    Urgency,
    /// For playouts, by the shape of a move that has the last one at side 0.
    Beside,
    /// The same, at corner 0.
    Diagonal,
    /// For playouts, by each of a move's [`Tactics`].
    Tactics,
}

impl Table {
    pub const ALL: [Self; 6] =
        [Self::Shapes, Self::Traits, Self::Urgency, Self::Beside, Self::Diagonal, Self::Tactics];

    pub fn name(self) -> &'static str {
        match self {
            Self::Shapes => "tree.shapes",
            Self::Traits => "tree.traits",
            Self::Urgency => "playout.shapes",
            Self::Beside => "playout.beside",
            Self::Diagonal => "playout.diagonal",
            Self::Tactics => "playout.tactics",
        }
    }

    pub const fn length(self) -> usize {
        match self {
            Self::Traits => Trait::COUNT,
            Self::Tactics => Tactics::COUNT,
            Self::Shapes | Self::Urgency | Self::Beside | Self::Diagonal => Shape::COUNT,
        }
    }

    pub fn read(self, tensors: &Tensors) -> Result<Vec<Logit>, FileError> {
        Ok(tensors.get(self.name(), &[self.length()])?.into_iter().map(Logit::from_byte).collect())
    }
}

/// Both models.
pub(crate) struct Knowledge {
    lexicon: Lexicon,
    shapes: Vec<Logit>,
    traits: Vec<Logit>,
    pub policy: Policy,
}

impl Knowledge {
    /// Unpacked when it is first asked for.
    pub fn built_in() -> &'static Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Knowledge>> = LazyLock::new(|| {
            let file = TrainedFile::parse(include_bytes!("../../weights/patterns.safetensors"));
            let knowledge = file.and_then(|file| Knowledge::new(&file.tensors));
            Arc::new(knowledge.expect("the built-in weights are sound"))
        });
        &BUILT_IN
    }

    pub fn new(tensors: &Tensors) -> Result<Self, FileError> {
        let keys: Vec<u32> = tensors.vector(KEYS)?;
        if !keys.is_sorted_by(|a, b| a < b) {
            return Err(FileError::damaged(format!("the tensor {KEYS} is out of order")));
        }
        if !Lexicon::suits(&keys) {
            return Err(FileError::damaged(format!("the tensor {KEYS} does not hold hashes")));
        }
        let weights = tensors.get(PATTERNS, &[keys.len()])?.into_iter().map(Logit::from_byte);
        Ok(Self {
            lexicon: Lexicon::new(keys.into_iter().map(PatternKey::from_bits).zip(weights)),
            shapes: Table::Shapes.read(tensors)?,
            traits: Table::Traits.read(tensors)?,
            policy: Policy::new(tensors)?,
        })
    }

    /// Sets the chance of each of some legal moves, and sorts them with the likeliest first. A pass
    /// is as likely as the least likely of the others.
    pub fn rank(&self, field: &Field, ladders: &mut Ladders, choices: &mut [Choice]) {
        let (surroundings, mut examiner) =
            (Surroundings::new(field), Examiner::new(field, ladders));
        let (mut least, mut most) = (f32::MAX, f32::MIN);
        for choice in &mut *choices {
            choice.chance = f32::MIN;
            let Some(point) = Point::from_move(choice.mv) else { continue };
            let shape = field.shape(point).seen_by(field.moment.to_move);
            let mut steps = self.shapes[shape.index()].steps();
            examiner.examine(point, |found| steps += self.traits[found.index()].steps());
            surroundings.patterns(point, |key| {
                self.lexicon.find(key).map(|(_, weight)| steps += weight.steps()).is_some()
            });
            choice.chance = steps as f32 * Logit::STEP;
            (least, most) = (least.min(choice.chance), most.max(choice.chance));
        }
        choices.iter_mut().for_each(|it| it.chance = (it.chance.max(least) - most).min(0.0).exp());
        normalise(choices);
        choices.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    }
}
