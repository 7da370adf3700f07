//! Our inputs and outputs against a running KataGo's, in what its recorded answers leave out.

use std::path::Path;
use std::process::Command;

use plyboard_core::Rng;
use plyboard_protocol::Client;

use crate::arena::{Scratch, mock};
use crate::networks::{NetworkSpec, gzipped};
use crate::public_data_network::{
    TRANSFORMERS, assert_agrees, read_raw, trained_network, transformer,
};
use crate::setting;
use crate::support::{TIMEOUT, ask, command};

const RULES: [&str; 6] =
    ["tromp-taylor", "chinese", "chinese-kgs", "aga", "new-zealand", "japanese"];
const SIZES: [(usize, usize); 7] = [(2, 2), (3, 4), (5, 5), (7, 7), (8, 5), (9, 9), (13, 13)];

/// Small boards have many superkos, suicides and safe areas, and games go on after two passes.
#[test]
#[ignore = "needs KataGo, and the public data"]
fn katago_itself_gives_the_same_answers_in_random_games() {
    compare_in_random_games(&trained_network(), "", 12);
}

/// It needs KataGo 1.17 or later.
#[test]
#[ignore = "needs KataGo, and the public data"]
fn katago_itself_gives_the_same_answers_with_every_kind_of_network() {
    TRANSFORMERS.iter().for_each(|name| compare_in_random_games(&transformer(name), "", 2));
    let (scratch, human) = (Scratch::new(), NetworkSpec::human_imitation());
    let profiles = ["rank_20k", "preaz_3d_7k", "proyear_1850", "proyear_2022"];
    let transformers = NetworkSpec::transformers().into_iter().map(|it| (it, ""));
    for (spec, profile) in transformers.chain(profiles.map(|it| (human.clone(), it))) {
        scratch.write("net.bin.gz", gzipped(&spec.bytes()));
        let setting = format!("-override-config humanSLProfile={profile}");
        compare_in_random_games(&scratch.path("net.bin.gz"), &setting, 2);
    }
}

/// Compares about twice as many positions of each game as `samples`.
fn compare_in_random_games(network: &Path, flags: &str, samples: usize) {
    let scratch = Scratch::new();
    let mut programs =
        [command("plyboard-go"), Command::new(setting("KATAGO"))].map(|mut program| {
            program.args(["gtp", "-model"]).arg(network).args(flags.split_whitespace());
            program.arg("-config").arg(trained_network().with_file_name("gtp.cfg"));
            Client::spawn(program.current_dir(scratch.path("")), TIMEOUT)
                .expect("the program starts")
        });

    let mut rng = Rng::new(1);
    for ((width, height), rules) in SIZES.into_iter().flat_map(|it| RULES.map(|rules| (it, rules)))
    {
        let komi = rng.below(30) as f32 / 2.0 - 5.0;
        let mut game = format!("rectangular_boardsize {width} {height};clear_board");
        game += &format!(";kata-set-rules {rules};komi {komi}");
        both(&mut programs, &game);
        for (turn, color) in (0..2 * width * height).zip(["b", "w"].into_iter().cycle()) {
            // By territory, two passes would take KataGo into phases that we do not have.
            let may_pass = turn > 1 && !(rules == "japanese" && game.ends_with("pass"));
            let legal = ask(&mut programs[0], &format!("all_legal {color}"));
            let stone = rng.pick(&legal.split_whitespace().collect::<Vec<_>>());
            let mv = match (stone, may_pass) {
                (Some(stone), false) => stone,
                (None, false) => break,
                (stone, true) => stone.filter(|_| rng.below(15) > 0).unwrap_or("pass"),
            };
            both(&mut programs, &format!("play {color} {mv}"));
            game += &format!(";play {color} {mv}");
            if rng.below(width * height) < samples {
                let [ours, theirs] = both(&mut programs, &format!("kata-raw-nn {}", rng.below(8)));
                assert_agrees(&read_raw(&ours), &read_raw(&theirs), &game);
            }
        }
    }
}

fn both(programs: &mut [Client; 2], commands: &str) -> [String; 2] {
    programs.each_mut().map(|program| ask(program, commands))
}

/// It has no `kgs-genmove_cleanup`, and under Chinese rules it passes with dead stones on the board.
#[test]
#[ignore = "needs KataGo, and the public data"]
fn katago_itself_proves_its_claim_in_a_dispute() {
    let (scratch, network) = (Scratch::new(), trained_network());
    scratch
        .write("position.sgf", "(;SZ[7]AB[da:dg][ab:cb][af:cf]AW[ea:eg][fb:gb][ff:gf][bd]PL[W])");
    let config = network.with_file_name("gtp.cfg");
    let katago = format!(
        "cmd:{} gtp -model {} -config {}",
        setting("KATAGO"),
        network.display(),
        config.display()
    );
    let denier = "case $name in *genmove*) reply '= pass'; continue ;; \
        final_status_list) reply =; continue ;; esac";
    let players = format!("{} {}", shell_words::quote(&katago), mock(denier, "plyboard-go"));
    let flags = "--games 1 --openings position.sgf --komi 0.5";
    let game = scratch.play("out", &format!("go {players} {flags}")).remove(0);
    assert_eq!([&game["result"], &game["dispute"]], ["B+6.5", "played-out"], "{game}");
}
