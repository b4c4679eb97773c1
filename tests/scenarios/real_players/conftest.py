"""Here people take time to read and to tap, as real ones do, and the guards against double taps are on."""

import pytest


@pytest.fixture
def world(make_world):
    return make_world(reaction_time=1)
