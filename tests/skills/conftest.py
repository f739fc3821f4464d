import pytest

from deskhand.settings.home import Home
from deskhand.skills.library import Library


@pytest.fixture
def home():
    return Home.locate()


@pytest.fixture
def library(home):
    return Library(home)
