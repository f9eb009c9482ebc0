from pathlib import Path

PROJECT = Path(__file__).parents[1]


def test_the_license_is_the_repositorys():
    """It is a copy, as a wheel can hold only files of its own folder."""
    assert (PROJECT / "LICENSE").read_text() == (PROJECT.parents[1] / "LICENSE").read_text()
