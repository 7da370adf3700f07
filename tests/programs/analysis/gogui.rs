//! GoGui's analysis menu, and live drawing.

use crate::support::{GAMES, ask, check, command, engine, run};

#[test]
fn every_item_of_every_menu_answers() {
    for game in GAMES {
        let mut engine = engine(&format!("plyboard-{game} --nodes 200"));
        let menu = ask(&mut engine, "gogui-analyze_commands");
        assert!(menu.lines().count() >= 3);
        for item in menu.lines() {
            let [kind, _, command] = item.split('/').collect::<Vec<_>>()[..] else {
                panic!("{item}")
            };
            let reply = ask(&mut engine, &command.replace("%p", "F5"));
            assert!(kind != "gfx" || reply.contains("TEXT "), "{command}: {reply}");
        }
    }
}

#[test]
fn best_moves_are_labelled_and_the_variation_is_drawn_over_the_scenery() {
    let mut engine = engine("plyboard-connect4 --size 5x4");
    ask(&mut engine, "gogui-play_sequence b B1 w B2 b C1 w C2");
    let padding = "COLOR #909090 A5 B5 C5 D5 E5\n";
    let moves = ask(&mut engine, "plyboard-best-moves");
    assert!(
        moves.starts_with(padding) && moves.contains("\nCOLOR #40c060 D1\nLABEL D1 win "),
        "{moves}"
    );
    let variation = ask(&mut engine, "plyboard-variation");
    assert!(variation.starts_with(&format!("{padding}VAR b D1 w ")), "{variation}");
    assert!(variation.contains("\nTEXT Black D1: 100.0%, depth "), "{variation}");
}

#[test]
fn flips_are_marked_and_not_played() {
    check(
        "plyboard-othello",
        "plyboard-flips f5 -> = CIRCLE F5|TEXT 1 disc|MARK E5
        plyboard-flips A1 -> ? illegal move
        plyboard-flips Z25 -> ? illegal move
        gogui-play_sequence b F5 w F6 b E6
        plyboard-flips F4 -> = CIRCLE F4|TEXT 2 discs|MARK E4 F5",
    );
}

#[test]
fn territory_is_shaded_and_dead_stones_are_marked() {
    let mut engine = engine("plyboard-go --strategy rave --size 5");
    ask(&mut engine, "set_position b A3 b B3 b C3 b D3 b E3 b B4 b D4 b B5 b D5 b B2 b D2 w C1");
    let drawing = ask(&mut engine, "plyboard-territory");
    let lines: Vec<_> = drawing.lines().collect();
    assert!(lines[0].starts_with("INFLUENCE A1 ") && lines[0].ends_with(" E5 1.00"), "{drawing}");
    assert_eq!(lines[1], "MARK C1");
    assert!(lines[2].starts_with("TEXT Expected result: B+"), "{drawing}");
}

#[test]
fn the_dialog_takes_back_every_value_that_it_shows() {
    let mut engine = engine("plyboard-dots");
    let changes = ["strategy mcts", "level casual", "move-time 0.25", "ponder 1", "depth 4"];
    changes.iter().for_each(|it| _ = ask(&mut engine, &format!("plyboard-settings {it}")));
    let dialog = ask(&mut engine, "plyboard-settings");
    let fields: Vec<_> = dialog.lines().map(|line| line.split_once("] ").unwrap().1).collect();
    assert!(changes.iter().all(|change| fields.contains(change)), "{dialog}");
    fields.iter().for_each(|it| _ = ask(&mut engine, &format!("plyboard-settings {it}")));
    assert_eq!(ask(&mut engine, "plyboard-settings"), dialog);

    assert!(!dialog.contains("perfect"));
    assert!(ask(&mut engine, "boardsize 7; plyboard-settings").contains("/perfect"));
}

#[test]
fn live_drawing_is_off_until_it_is_asked_for_and_changes_no_move() {
    let output = |flag| {
        let line = format!("plyboard-othello --depth 5 --seed 1 {flag}");
        run(&mut command(&line), b"genmove b\ngenmove w\n")
    };
    let (plain, drawn) = (output(""), output("--live-gfx"));
    assert_eq!((&plain.stdout, plain.stderr.len()), (&drawn.stdout, 0));
    let drawings = String::from_utf8(drawn.stderr).unwrap();
    let drawings: Vec<_> = drawings.split_terminator("\n\n").collect();
    assert!(drawings.len() >= 2);
    assert!(
        drawings.iter().all(|it| it.starts_with("gogui-gfx:\nCOLOR ") && it.contains("\nLABEL "))
    );
}
