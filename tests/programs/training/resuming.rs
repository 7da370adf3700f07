//! Checkpoints.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::arena::{Scratch, assert_has, wait_until};
use crate::support::run;

/// A run of each trainer that lasts long enough to be stopped.
fn longer_runs() -> Vec<&'static str> {
    let batches = [
        "neural tictactoe --games 40000 --batch 16",
        "exact-win connect4 --size 4 --games 1000 --round 20 --window 50 --width 16 --trials 2",
        "muzero dots --size 2 --games 1000 --round 20 --width 16 --trials 2",
    ];
    let runs = [
        "q-learning connect4 --games 100000 --opponent random --alpha-decay 0.5 --max-states 5000",
        "neural tictactoe --games 150000",
        "book connect4 --size 5x5 --full 2 --varied 4 --easy 300 --hash 4",
        "genetic othello --generations 20 --population 8 --trials 16",
        "patterns othello --games 50,50 --samples 0",
        "book othello --positions 400 --depth 4",
        "nnue dots --games 200,20",
    ];
    runs.into_iter().chain(batches.into_iter().filter(|_| cfg!(feature = "train"))).collect()
}

/// A run that has made its first checkpoint, and been frozen so that it cannot finish.
fn frozen(scratch: &Scratch, arguments: &str) -> Child {
    let mut tool = scratch.tool(&format!("train {arguments} --out w --checkpoint-every 0"));
    let child = tool.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().expect("it starts");
    wait_until(|| scratch.path("w.checkpoint").exists());
    signal("STOP", &child);
    child
}

fn signal(name: &str, child: &Child) {
    let kill = format!("kill -s {name} {}", child.id());
    assert!(run(Command::new("sh").args(["-c", &kill]), b"").status.success());
}

#[test]
fn a_killed_run_goes_on_and_ends_as_if_it_had_not_been() {
    for arguments in longer_runs() {
        let scratch = Scratch::new();
        let mut child = frozen(&scratch, arguments);
        assert_has(
            &scratch.refusal(&format!("train {arguments} --out w")),
            "in use by another run",
        );
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(!scratch.path("w").exists());

        let resumed = scratch.run(&format!("train {arguments} --out w"));
        assert_has(&String::from_utf8_lossy(&resumed.stderr), "going on after");
        scratch.train("whole", arguments);
        assert_eq!(scratch.bytes("w"), scratch.bytes("whole"), "{arguments}");
        assert_eq!(scratch.read("w.csv"), scratch.read("whole.csv"));
        assert!(!scratch.path("w.checkpoint").exists());
    }
}

#[test]
fn ctrl_c_leaves_a_checkpoint_that_only_the_same_settings_take_up() {
    let (scratch, arguments) = (Scratch::new(), "neural tictactoe --games 1000000");
    let child = frozen(&scratch, arguments);
    signal("INT", &child);
    signal("CONT", &child);
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));

    let checkpoint = scratch.bytes("w.checkpoint");
    let message = scratch.refusal(&format!("train {arguments} --seed 1 --out w"));
    assert_has(&message, "other settings: plyboard train neural tictactoe --size 3x3 --type A");
    assert_eq!(scratch.bytes("w.checkpoint"), checkpoint);
    scratch.write("w.checkpoint", &checkpoint[..checkpoint.len() - 1]);
    assert_has(&scratch.refusal(&format!("train {arguments} --out w")), "truncated");
}

#[test]
fn a_checkpoint_remembers_its_inputs_and_its_threads() {
    let scratch = Scratch::new();
    let arguments = "genetic othello --generations 40 --population 8 --trials 500 --experts e.csv";
    scratch.write("e.csv", "f5d6c3d3c4f4");
    assert_has(&scratch.refusal(&format!("train {arguments} --out e")), "would replace e.csv");
    let mut child = frozen(&scratch, &format!("{arguments} --threads 2"));
    child.kill().and_then(|()| child.wait()).unwrap();

    scratch.write("e.csv", "f5d6c3d3c4b3");
    assert_has(&scratch.refusal(&format!("train {arguments} --out w")), "have changed");
    scratch.write("e.csv", "F5 D6 C3 D3 C4 F4");
    scratch.train("w", arguments);
    assert!(scratch.label("w").command.ends_with("--threads 2"));
}

/// The fixtures were written by the release that brought in their format, and are never rewritten.
#[test]
fn every_released_checkpoint_is_taken_up_and_all_released_weights_play() {
    let formats = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/trained");
    let folders = fs::read_dir(formats).unwrap().map(|folder| folder.unwrap().path());
    let (mut checkpoints, mut weights) = (0, 0);
    for file in folders.flat_map(|folder| fs::read_dir(folder).unwrap()) {
        let (scratch, path) = (Scratch::new(), file.unwrap().path());
        fs::copy(&path, scratch.path("old")).unwrap();
        let label = scratch.label("old");
        if path.extension().unwrap() == "safetensors" {
            let players = "'auto --weights old --depth 1 --nodes 50' random";
            let arguments = format!("{} {players} --size {} --games 2", label.game, label.size);
            assert!(scratch.play("out", &arguments).iter().all(|game| game["reason"] == "score"));
            weights += 1;
        } else if cfg!(feature = "train") || !label.command.contains("--batch") {
            fs::rename(scratch.path("old"), scratch.path("w.checkpoint")).unwrap();
            let output = scratch
                .run(&label.command.replace("plyboard ", "").replace("--size", "--out w --size"));
            assert_has(&String::from_utf8_lossy(&output.stderr), "going on after");
            assert!(output.status.success());
            checkpoints += 1;
        }
    }
    assert!(weights >= 7 && checkpoints >= 3);
}

#[test]
fn a_checkpoint_with_a_gene_out_of_range_is_refused() {
    let scratch = Scratch::new();
    scratch.write("w.checkpoint", include_bytes!("../../data/trained/format-1/genetic.checkpoint"));
    let mut file = scratch.trained("w.checkpoint");
    file.tensors.put_matrix("population", 45, [1e30_f32; 4 * 45]);
    scratch.write("w.checkpoint", file.to_bytes().unwrap());
    let command = file.metadata.command.replace("plyboard ", "");
    assert_has(&scratch.refusal(&format!("{command} --out w")), "a weight is not from -1 to 1");
}
