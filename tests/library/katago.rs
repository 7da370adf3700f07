//! Reading KataGo's networks, and the kernels that run them.

use std::cell::Cell;

use plyboard_core::{Rng, Size};
use plyboard_nn::Instructions;
use plyboard_nn::katago::{Inputs, Network, Prediction, SPATIAL_FEATURES, Workspace};

use crate::networks::{Block, NetworkSpec, gzipped};

fn random_inputs(grid: Size) -> Inputs {
    let mut rng = Rng::new(grid.area() as u64);
    let mut bits = || rng.below(1 << SPATIAL_FEATURES) as u32;
    let points = (0..grid.area()).map(|_| bits() & bits() & !1).collect();
    Inputs { points, globals: std::array::from_fn(|_| (bits() % 5) as f32 / 2.0 - 1.0) }
}

type Run =
    for<'w> fn(&Network, &Inputs, &'w mut Workspace, &dyn Fn() -> bool) -> Option<&'w Prediction>;

const QUANTIZED_TOLERANCE: f64 = 1e-2;

/// In every instruction set, exactly and quantized, and in buffers that another input has been through.
#[track_caller]
fn check(spec: &NetworkSpec, grid: Size) {
    let inputs = random_inputs(grid);
    let (bytes, expected) = spec.apply(&inputs, grid);
    let network = Network::read(&gzipped(&bytes)[..]).expect("a network");
    let runs = [(Network::run as Run, 2e-4), (Network::run_quantized, QUANTIZED_TOLERANCE)];
    for (instructions, (run, tolerance)) in
        Instructions::all().into_iter().flat_map(|set| runs.map(|it| (set, it)))
    {
        let near = |found: f32, expected: f64, what: &str| {
            let error = (f64::from(found) - expected).abs();
            assert!(error < tolerance, "{what} on {grid} in {instructions:?}: {found}, {expected}");
        };
        let workspace = &mut network.workspace(instructions, grid);
        run(
            &network,
            &Inputs { points: vec![!1 >> 10 & !1; grid.area()], ..inputs },
            workspace,
            &|| true,
        );
        let found = run(&network, &inputs, workspace, &|| true).expect("a prediction");
        let points = expected.points.iter().enumerate().map(|(point, it)| (Some(point), it));
        for (point, logits) in points.chain([(None, &expected.pass)]) {
            near(found.logit(point, 0.0), logits[0], "policy");
            near(found.logit(point, 1.0), *logits.get(1).unwrap_or(&logits[0]), "optimism");
        }
        for (point, logit) in expected.ownership.iter().enumerate() {
            near(found.ownership(point), logit.tanh(), "ownership");
        }
        let (all, decided) = (found.value_output(true), found.value_output(false));
        let odds = |index: usize| expected.outcome[index].exp();
        near(all.no_result, odds(2) / (odds(0) + odds(1) + odds(2)), "no result");
        near(decided.win, odds(0) / (odds(0) + odds(1)), "win");
        near(decided.score_mean / 20.0, expected.scores[0], "score");
        near(decided.lead / 20.0, expected.scores[2], "lead");
        assert_eq!(decided.uncertainty.is_some(), spec.version > 8);
    }
}

#[test]
fn every_version_gives_what_plain_arithmetic_does() {
    (8..=16).for_each(|version| check(&NetworkSpec::of_version(version), Size::square(9)));
}

#[test]
fn so_does_every_length_of_side() {
    let spec = NetworkSpec { blocks: vec![Block::Pooling], ..NetworkSpec::of_version(14) };
    (2..=25).for_each(|width| check(&spec, Size::new(width, 27 - width)));
    [2, 19, 25].into_iter().for_each(|side| check(&spec, Size::square(side)));
}

#[test]
fn so_does_every_width_window_activation_and_spelling() {
    let usual = NetworkSpec::of_version(15);
    let mut specs = vec![NetworkSpec { is_text: true, ..usual.clone() }];
    specs.extend([16, 33, 64, 112].map(|width| NetworkSpec { width, ..usual.clone() }));
    let windows = [[[3, 3], [1, 1]], [[1, 1], [5, 5]], [[7, 3], [1, 3]]];
    specs.extend(windows.map(|windows| NetworkSpec { windows, ..usual.clone() }));
    specs.extend(
        ["RELU", "SILU", "IDENTITY"].map(|activation| NetworkSpec { activation, ..usual.clone() }),
    );
    specs.iter().for_each(|spec| check(spec, Size::new(7, 6)));
}

#[test]
fn only_the_first_run_allocates_and_a_run_can_be_given_up() {
    let (network, grid) =
        (Network::read(&NetworkSpec::of_version(16).bytes()[..]).unwrap(), Size::square(9));
    let (workspace, inputs) =
        (&mut network.workspace(Instructions::best(), grid), random_inputs(grid));
    let first = network.run(&inputs, workspace, &|| true).unwrap().value_output(true);
    let allocations = allocation_counter::measure(|| {
        let layers = Cell::new(0);
        assert!(
            network.run(&inputs, workspace, &|| layers.replace(layers.get() + 1) < 3).is_none()
        );
        assert_eq!(layers.get(), 4);
        assert_eq!(network.run(&inputs, workspace, &|| true).unwrap().value_output(true), first);
    });
    assert_eq!((allocations.count_total, network.eval_count()), (0, 2));
}

fn refusal(bytes: &[u8]) -> String {
    Network::read(bytes).expect_err("a refusal").to_string()
}

fn tiny(version: u32) -> NetworkSpec {
    let blocks = vec![Block::Nested(vec![Block::Pooling])];
    NetworkSpec { width: 8, blocks, windows: [[1, 1]; 2], ..NetworkSpec::of_version(version) }
}

#[test]
fn a_file_that_is_cut_anywhere_is_called_truncated() {
    let plain = tiny(15).bytes();
    let packed = gzipped(&plain);
    for whole in [&plain[..plain.len() - 1], &packed] {
        for length in (2..whole.len()).filter(|it| it % 7 == 0 || whole.len() - it < 20) {
            assert!(refusal(&whole[..length]).contains("truncated"), "{length}");
        }
    }
}

#[test]
fn what_cannot_be_run_is_named() {
    let edited = |version, old: &str, new: &str| {
        let text =
            String::from_utf8(NetworkSpec { is_text: true, ..tiny(version) }.bytes()).unwrap();
        let (old, new) = (old.replace(' ', "\n"), new.replace(' ', "\n"));
        assert!(text.contains(&old), "{old}");
        text.replacen(&old, &new, 1).into_bytes()
    };
    let nest = |inner, _| vec![Block::Nested(inner)];
    let deep =
        NetworkSpec { width: 40, blocks: (0..9).fold(vec![Block::Ordinary], nest), ..tiny(15) };
    let mut corrupt = gzipped(&tiny(8).bytes());
    let checksum = corrupt.len() - 8;
    corrupt[checksum] ^= 1;
    for (bytes, cause) in [
        (edited(8, "random 8", "random 5"), "version 5, and only 8 to 16"),
        (edited(16, "random 16", "random 17"), "version 17"),
        (edited(16, "random 16", "random 99"), "version 99"),
        (edited(17, "nested_bottleneck_block", "transformer_attention_block"), "a transformer"),
        (edited(15, "30 0 0", "30 1 0"), "human-imitation"),
        (edited(15, "1 1 1 0 0", "1 1 1 1 0"), "a normalisation from a later KataGo"),
        (edited(8, "22 19", "22 14"), "inputs of another kind"),
        (edited(8, "trunk 1", "trunk 4000000000"), "blocks of trunk is 4000000000"),
        (edited(8, "trunk 1 8", "trunk 1 -8"), "width of trunk is -8, and must be from 1 to 4096"),
        (edited(8, "conv 1 1 8 5", "conv 1 1 8 99999999999"), "width of conv is 99999999999"),
        (edited(8, "conv 1 1 22", "conv 1001 1001 22"), "window of conv is 1001"),
        (edited(8, "conv 1 1 22", "conv 2 2 22"), "no centre"),
        (edited(8, "22 8 1 1", "22 8 2 2"), "dilated"),
        (edited(8, "dense 19 8", "dense 19 7"), "dense has 7 channels where 8 belong"),
        (edited(8, "norm 8 0.01", "norm 8 -9"), "variance"),
        (edited(8, "norm 8 0.01", "norm 8 NaN"), "not finite"),
        (edited(11, "ACTIVATION_MISH", "ACTIVATION_GELU"), "GELU\" where an activation belongs"),
        (deep.bytes(), "nested absurdly deep"),
        ([tiny(8).bytes(), b"more".to_vec()].concat(), "goes on after its last layer"),
        (corrupt, "checksum"),
        (gzipped(b"1\n0.25 -0.5 0.125\n"), "not a KataGo network"),
        (gzipped(b"hello"), "not a KataGo network"),
        (gzipped(&[b' '; 1 << 20]), "not a KataGo network"),
    ] {
        assert!(refusal(&bytes).contains(cause), "{cause}: {}", refusal(&bytes));
    }
}

#[test]
fn a_file_with_bytes_changed_is_refused_or_gives_finite_answers() {
    let (good, grid, mut rng) = (tiny(16).bytes(), Size::new(4, 3), Rng::new(1));
    let mut runs = 0;
    for _ in 0..2000 {
        let mut bytes = good.clone();
        (0..3).for_each(|_| bytes[rng.below(good.len())] = b"019-\n\x7e\xfe"[rng.below(7)]);
        let Ok(network) = Network::read(&bytes[..]) else { continue };
        let workspace = &mut network.workspace(Instructions::best(), grid);
        let found = network.run(&random_inputs(grid), workspace, &|| true).unwrap();
        let all = found.value_output(true);
        let sum =
            all.win + all.score_mean_sq + all.lead + found.logit(None, 0.2) + found.ownership(0);
        assert!(sum.is_finite(), "{all:?}");
        runs += 1;
    }
    assert!((100..1900).contains(&runs), "{runs}");
}
