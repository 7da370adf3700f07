from pathlib import Path

import pytest

from gonet.__main__ import main

PROJECT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def built_in():
    return PROJECT / "engines/go/weights/network.bin.gz"


@pytest.fixture(scope="session")
def gonet():
    return lambda *words: main([str(word) for word in words])


@pytest.fixture(scope="session")
def folders(tmp_path_factory, built_in, gonet):
    """Labels by the built-in network: for training, and held out."""
    root = tmp_path_factory.mktemp("labels")
    common = ["label", built_in, "--mix", "10,1,1", "--threads", 1, "--device", "cpu"]
    gonet(*common, "--out", root / "training", "--count", 1500)
    gonet(*common, "--out", root / "held-out", "--count", 200, "--held-out", "--actor", built_in)
    return root / "training", root / "held-out"
