//! Reading KataGo's networks, and the kernels that run them.

mod networks;

use std::cell::Cell;
use std::slice;

use plyboard_core::{Rng, Size};
use plyboard_nn::katago::{Inputs, Network, Prediction, SPATIAL_FEATURES};
use plyboard_nn::{Instructions, Precision};

use crate::networks::{Block, Heads, LastNorm, NetworkSpec, Outputs, Rope, gzipped};

fn random_inputs(grid: Size, seed: u64) -> Inputs {
    let mut rng = Rng::numbered(seed, grid.area() as u64);
    let mut bits = || rng.below(1 << SPATIAL_FEATURES) as u32;
    let points = (0..grid.area()).map(|_| bits() & bits() & !1).collect();
    let mut number = |_| (bits() % 5) as f32 / 2.0 - 1.0;
    let globals = std::array::from_fn(&mut number);
    Inputs { points, globals, metadata: Some(Box::new(std::array::from_fn(number))) }
}

/// Every output that is checked, from a prediction.
fn outputs(found: &Prediction, grid: Size) -> Vec<f32> {
    let moves = (0..grid.area()).map(Some).chain([None]);
    let logits = moves.flat_map(|mv| [found.logit(mv, 0.0), found.logit(mv, 1.0)]);
    let (all, decided) = (found.value_output(true), found.value_output(false));
    let values = [all.no_result, decided.win, decided.score_mean / 20.0, decided.lead / 20.0];
    logits.chain((0..grid.area()).map(|it| found.ownership(it))).chain(values).collect()
}

/// The same, from plain arithmetic.
fn expected_outputs(
    Outputs { points, pass, outcome, scores, ownership }: Outputs,
    spec: &NetworkSpec,
) -> Vec<f64> {
    let optimistic = usize::from(spec.version >= 12 && !spec.imitates_humans);
    let logits = points.iter().chain([&pass]).flat_map(|it| [it[0], it[optimistic]]);
    let [win, loss, cycle] = [0, 1, 2].map(|index| outcome[index].exp());
    let values = [cycle / (win + loss + cycle), win / (win + loss), scores[0], scores[2]];
    logits.chain(ownership.iter().map(|it| it.tanh())).chain(values).collect()
}

/// In every instruction set and precision, and in buffers that another input has been through.
#[track_caller]
fn check(spec: &NetworkSpec, grid: Size) {
    let inputs = random_inputs(grid, 1);
    let (bytes, expected) = spec.apply(&inputs, grid);
    let expected = expected_outputs(expected, spec);
    let network = Network::read(&gzipped(&bytes)[..]).expect("a network");
    assert_eq!(network.reports_uncertainty(), spec.version > 8);
    let rms = |all: &[f64]| (all.iter().map(|it| it * it).sum::<f64>() / all.len() as f64).sqrt();
    let mut sets = Instructions::all();
    sets.dedup_by_key(|set| format!("{set:?}"));
    for (set, precision) in sets.into_iter().flat_map(|set| Precision::ALL.map(|it| (set, it))) {
        let workspace = &mut network.workspace(set, grid);
        let full = Inputs { points: vec![!1 >> 10 & !1; grid.area()], ..inputs.clone() };
        network.run(&[full], precision, workspace, &|| true);
        let found = network.run(slice::from_ref(&inputs), precision, workspace, &|| true);
        let found = outputs(&found.expect("a prediction")[0], grid);
        let errors: Vec<_> =
            found.iter().zip(&expected).map(|(&a, b)| (f64::from(a) - b).abs()).collect();
        let largest = errors.iter().copied().fold(0.0, f64::max);
        let (error, tolerance) = match precision {
            Precision::Float32 => (largest, 2e-4),
            Precision::Int16 => (largest, 1e-2),
            Precision::Int8 => (rms(&errors) / rms(&expected), 0.15),
        };
        assert!(error < tolerance, "{error} on {grid} in {set:?} and {precision:?}");
    }
}

#[test]
fn every_version_gives_what_plain_arithmetic_does() {
    (8..=17).for_each(|version| check(&NetworkSpec::of_version(version), Size::square(9)));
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
fn so_does_every_kind_of_attention_and_a_human_imitation_network() {
    for spec in NetworkSpec::transformers().into_iter().chain([NetworkSpec::human_imitation()]) {
        [(2, 2), (4, 4), (7, 5), (12, 13)]
            .into_iter()
            .for_each(|(x, y)| check(&spec, Size::new(x, y)));
    }
    check(&NetworkSpec::transformers()[1], Size::square(25));
}

#[test]
fn neither_batches_nor_threads_change_any_output() {
    let grid = Size::new(9, 7);
    let batch: Vec<_> = (0..5).map(|seed| random_inputs(grid, seed)).collect();
    let wide =
        NetworkSpec { width: 70, windows: [[3, 3], [5, 5]], ..NetworkSpec::human_imitation() };
    for spec in NetworkSpec::transformers().into_iter().chain([wide]) {
        let network = Network::read(&spec.bytes()[..]).unwrap();
        let sets = Instructions::all().into_iter();
        for (instructions, precision) in sets.flat_map(|set| Precision::ALL.map(|it| (set, it))) {
            let workspace = &mut network.workspace(instructions, grid);
            let mut run = |size: usize, threads: usize| {
                workspace.set_threads(threads.try_into().unwrap());
                let run = |part: &[Inputs]| {
                    let found = network.run(part, precision, workspace, &|| true).unwrap();
                    found.iter().map(|it| outputs(it, grid)).collect::<Vec<_>>()
                };
                batch.chunks(size).flat_map(run).collect::<Vec<_>>()
            };
            let alone = run(1, 1);
            for (size, threads) in [(3, 1), (1, 3), (5, 2)] {
                assert!(
                    run(size, threads) == alone,
                    "{instructions:?} {precision:?} {size} {threads}"
                );
            }
        }
    }
}

#[test]
fn only_the_first_run_allocates_and_a_run_can_be_given_up() {
    let grid = Size::square(9);
    let inputs = [random_inputs(grid, 1)];
    for precision in Precision::ALL {
        let network = Network::read(&NetworkSpec::transformers()[1].bytes()[..]).unwrap();
        let workspace = &mut network.workspace(Instructions::best(), grid);
        let mut run = |should_continue: &dyn Fn() -> bool| {
            let found = network.run(&inputs, precision, workspace, should_continue);
            found.map(|it| it[0].value_output(true))
        };
        let first = run(&|| true);
        let allocations = allocation_counter::measure(|| {
            let layers = Cell::new(0);
            assert!(run(&|| layers.replace(layers.get() + 1) < 3).is_none());
            assert_eq!((layers.get(), run(&|| true)), (4, first));
        });
        assert_eq!((allocations.count_total, network.eval_count()), (0, 2));
    }
}

fn refusal(bytes: &[u8]) -> String {
    Network::read(bytes).expect_err("a refusal").to_string()
}

fn tiny(version: u32) -> NetworkSpec {
    let blocks = vec![Block::Nested(vec![Block::Pooling])];
    let spec =
        NetworkSpec { width: 8, blocks, windows: [[1, 1]; 2], ..NetworkSpec::of_version(version) };
    if version < 17 {
        return spec;
    }
    let heads = |rope| Block::Attention(Heads { counts: [4, 2], widths: [2, 3], rope });
    let blocks = vec![heads(Rope::Fixed), heads(Rope::Learned), Block::FeedForward];
    NetworkSpec { blocks, last_norm: LastNorm::RmsOfBoard, ..spec }
}

#[test]
fn a_file_that_is_cut_anywhere_is_called_truncated() {
    let [old, new] = [15, 17].map(|version| tiny(version).bytes());
    for whole in [&old[..old.len() - 1], &new[..new.len() - 1], &gzipped(&old)] {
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
        (edited(8, "random 8", "random 5"), "version 5, and only 8 to 17"),
        (edited(16, "random 16", "random 99"), "version 99"),
        (edited(15, "30 0 0", "30 2 0"), "a setting from a later KataGo"),
        (edited(15, "1 1 1 0 0", "1 1 1 2 0"), "a setting from a later KataGo"),
        (edited(17, "value 0 0", "value 0 1"), "a setting from a later KataGo"),
        (edited(17, "policy 2", "policy 1"), "outputs of policy is 1"),
        (edited(17, "policy 2", "policy 3"), "3 outputs where 2 or 4 belong"),
        (edited(17, "ffn_block", "moe_block"), "where a kind of block belongs"),
        (edited(17, "block 4 2 2 3", "block 4000 2 2 3"), "heads of block is 4000"),
        (edited(17, "block 4 2 2 3", "block 4 0 2 3"), "key heads of block is 0"),
        (edited(17, "block 4 2 2 3", "block 4 3 2 3"), "do not divide"),
        (edited(17, "block 4 2 2 3", "block 4 2 3 3"), "odd number of channels"),
        (edited(17, "block 4 2 2 3", "block 4 2 2 2000"), "head width of block is 2000"),
        (edited(17, "block 4 2 2 3", "block 4 2 2 4"), "dense has 6 channels where 8 belong"),
        (edited(17, "theta 100", "theta 0"), "theta is not positive"),
        (edited(17, "frequencies 2 1 2", "frequencies 2 9 2"), "frequencies has 9"),
        (edited(17, "8 27 1", "8 27 0"), "without SwiGLU"),
        (edited(17, "rms 8 0.01", "rms 8 0"), "epsilon"),
        (edited(17, "rms 8 0.01 1 0", "rms 8 0.01 1 4"), "groups of channels"),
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
    let (grid, mut rng) = (Size::new(4, 3), Rng::new(1));
    let files = [16, 17].map(|version| tiny(version).bytes());
    let mut runs = 0;
    for (good, precision) in files.iter().cycle().zip(Precision::ALL.repeat(700)) {
        let mut bytes = good.clone();
        (0..3).for_each(|_| bytes[rng.below(good.len())] = b"019-\n\x7e\xfe"[rng.below(7)]);
        let Ok(network) = Network::read(&bytes[..]) else { continue };
        let workspace = &mut network.workspace(Instructions::best(), grid);
        let found =
            &network.run(&[random_inputs(grid, 1)], precision, workspace, &|| true).unwrap()[0];
        let all = found.value_output(true);
        let sum =
            all.win + all.score_mean_sq + all.lead + found.logit(None, 0.2) + found.ownership(0);
        assert!(sum.is_finite(), "{all:?}");
        runs += 1;
    }
    assert!((100..1900).contains(&runs), "{runs}");
}
