import pytest

from tests.racing.helper import BEND, LANE


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, which holds bend.txt and lane.txt."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bend.txt").write_text(BEND)
    (tmp_path / "lane.txt").write_text(LANE)
    return tmp_path
