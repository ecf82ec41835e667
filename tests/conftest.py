import functools

import pytest
from hypothesis import settings
from support import REPO, Project

from claimdiff._runner import run_study
from claimdiff._study import Root, load_study

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "論文 root")


@pytest.fixture(scope="session")
def fresh():
    """One set of fresh results for each of the repository's studies, computed on demand."""
    return functools.cache(lambda name: run_study(load_study(Root(REPO), name)))
