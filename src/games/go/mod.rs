//! Go in the programs.

mod commands;
pub(crate) mod kata_models;
pub(crate) mod kata_params;
mod kata_raw;
pub(crate) mod kata_rules;
mod playable;
mod ranks;
mod records;
mod rulebook;

use plyboard_core::{Size, Vertex};
use plyboard_go::{GoGame, Rules, fixed_handicap};
use plyboard_protocol::Handler;

use self::playable::CUSTOM_RULES;
use super::{ScoreScale, SupportedGame, Theme};
use crate::gtp::gogui::text_field;
use crate::gtp::{Dialect, Session};
use crate::player::{Engine, OpponentRank};
use crate::util::text::joined;

impl Dialect for GoGame {
    const GOGUI_MENU: &[&str] = &[
        "gfx/Territory/plyboard-territory",
        "plist/Dead Stones/final_status_list dead",
        "string/Estimate Score/estimate_score",
    ];

    fn handlers() -> Vec<Handler<Session<Self>>> {
        commands::handlers()
    }

    fn dialog_fields(Engine { game, player, .. }: &Engine<Self>) -> Vec<String> {
        let current = game.rules().name();
        // GoGui shows only a value that is in the list.
        let custom = current.is_none().then_some(CUSTOM_RULES);
        let names = Rules::NAMED.iter().map(|it| it.0).chain(custom);
        let rank = player.settings().rank.map_or("none".to_owned(), |rank| rank.to_string());
        vec![
            format!("[list/{}] rules {}", joined(names, "/"), current.unwrap_or(CUSTOM_RULES)),
            format!("[bool] no-resign {}", u8::from(!player.may_resign)),
            text_field("resign-threshold", player.resign_threshold),
            text_field("max-move-time", player.settings().max_move_time),
            format!("[list/none/{}] rank {rank}", joined(OpponentRank::all(), "/")),
        ]
    }
}

impl SupportedGame for GoGame {
    const THEME: Theme = Theme::new(179, 94, 124, "captures");
    const SCORE_SCALE: ScoreScale = ScoreScale {
        title: "Points",
        unit: ["point", "points"],
        thresholds: [2.5, 5.0, 10.0],
        bin_edges: &[0.5, 1.0, 2.5, 5.0, 10.0],
        phase_starts: [0.15, 0.4],
    };
    const QUARRY_GAME: Option<&str> = Some("Go");
    const BENCH_SIZES: &[Size] = &[Size::square(9), Size::square(19)];
    const BENCH_PERFT_DEPTH: u8 = 3;

    /// The handicap points, of which only a large board has those on its sides marked.
    fn star_points(size: Size) -> Vec<Vertex> {
        let count = if size.width.min(size.height) >= 15 { 9 } else { 5 };
        fixed_handicap(size, count).or_else(|| fixed_handicap(size, 4)).unwrap_or_default()
    }
}
