"""PyTorch, the training kernels and the engine all compute the same network."""

from pathlib import Path

import pytest
import torch

from gonet import katago_reader, katago_writer, losses, student
from gonet.dataset import Dataset, ReplayBuffer, crop, transform
from gonet.hardware import NATIVE, TORCH_CPU
from gonet.labels import SIDE, load_shard, shards_in
from gonet.teacher import Teacher

SEEDS = Path(__file__).parents[2] / "tests/data/seeds"


@pytest.fixture
def labels(folders):
    """Boards of every class, some of them rectangles."""
    shard = load_shard(shards_in(folders[0])[0]).select(slice(48, 96))
    assert len(shard.sizes().unique(dim=0)) > 4
    return shard


def assert_agree(ours, theirs):
    torch.testing.assert_close(ours.logits.exp(), theirs.logits.exp(), atol=2e-3, rtol=0)
    torch.testing.assert_close(ours.values, theirs.values, atol=2e-2, rtol=1e-3)
    torch.testing.assert_close(ours.ownership, theirs.ownership, atol=1, rtol=0)


@pytest.mark.parametrize("name", [None, "katago-15.bin", "katago-8.text"])
def test_pytorch_labels_as_the_engine_does(name, built_in, labels):
    path = SEEDS / name if name else built_in
    teachers = Teacher(path, TORCH_CPU), Teacher(path, NATIVE)
    assert_agree(*(teacher.label(labels.points, labels.globals) for teacher in teachers))


def test_16_bit_labels_are_those_of_floats(built_in, labels):
    teachers = Teacher(built_in, NATIVE, "int16"), Teacher(built_in, NATIVE, "float32")
    rounded, exact = (teacher.label(labels.points, labels.globals) for teacher in teachers)
    assert not rounded.values.equal(exact.values)
    torch.testing.assert_close(rounded.logits.exp(), exact.logits.exp(), atol=0.01, rtol=0)
    torch.testing.assert_close(rounded.values, exact.values, atol=0.1, rtol=0.01)


def test_a_transformer_teaches_only_on_the_engines_kernels(labels):
    path = SEEDS / "katago-17.bin"
    assert Teacher(path, NATIVE).label(labels.points, labels.globals).values.isfinite().all()
    with pytest.raises(ValueError, match="--device cpu"):
        Teacher(path, TORCH_CPU)


def test_the_kernels_give_pytorchs_gradients_on_a_padded_board(labels):
    torch.manual_seed(1)
    network = student.create(student.Shape(2, 48, 32))

    def gradients(batch, hardware):
        outputs = network(batch.globals, hardware.backend(batch.points))
        loss = losses.total(losses.measure(outputs, batch, network.header)).mean()
        return torch.autograd.grad(loss, list(network.parameters()))

    for size in labels.sizes().unique(dim=0):
        batch = labels.select((labels.sizes() == size).all(1))
        pairs = gradients(crop(batch, *size.tolist()), NATIVE), gradients(batch, TORCH_CPU)
        for ours, theirs in zip(*pairs, strict=True):
            assert (ours - theirs).norm() < 1e-3 * theirs.norm()


def test_a_file_holds_all_that_is_needed_to_go_on_with_more_blocks(built_in, labels, tmp_path):
    paths = tmp_path / "first.bin.gz", tmp_path / "deeper.bin.gz"
    katago_writer.write(katago_reader.read(built_in), "first", paths[0])
    network = katago_reader.read(paths[0])
    student.add_soft_policy(network)
    student.deepen(network, len(network.blocks) + 2)
    katago_writer.write(network, "deeper", paths[1])
    assert len(katago_reader.read(paths[1]).blocks) == len(network.blocks)
    first, deeper = (Teacher(it, NATIVE).label(labels.points, labels.globals) for it in paths)
    assert_agree(deeper, first)
    # Writing rounds the weights, which moves the answers a little.
    torch.testing.assert_close(first.logits.exp(), labels.logits.exp(), atol=0.05, rtol=0)


def test_a_symmetry_moves_the_labels_with_the_stones(folders):
    batch = Dataset([folders[0]], NATIVE).batch(SIDE, SIDE * SIDE).labels
    marks = torch.arange(batch.points.numel())
    marked = batch._replace(
        points=marks.view_as(batch.points),
        logits=torch.cat([marks, torch.tensor([-1])]).expand(1, 2, -1),
        ownership=marks[None],
    )
    turned = [transform(marked, symmetry) for symmetry in range(8)]
    assert len({tuple(it.points.flatten().tolist()) for it in turned}) == 8
    for it in turned:
        assert it.logits[0, 1].tolist() == [*it.points.flatten().tolist(), -1]
        assert it.ownership[0].tolist() == it.points.flatten().tolist()


def test_labels_with_a_higher_loss_are_drawn_more_often(folders):
    torch.manual_seed(1)
    buffer = ReplayBuffer(NATIVE.device)
    buffer.add(load_shard(shards_in(folders[0])[0]))
    rows = torch.arange(buffer.rows)
    buffer.update_priorities(rows, torch.where(rows % 2 == 0, 4.0, 1.0))
    share = (buffer.draw(50 * buffer.rows) % 2 == 0).float().mean()
    assert 0.74 < share < 0.83
