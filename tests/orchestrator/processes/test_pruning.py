import os

from orchestrator.processes.toolchain.pruning import use_and_prune


def test_only_copies_that_are_old_and_unused_are_deleted(tmp_path):
    for name in ("aaaa", "bbbb", "cccc", "dddd", "mine"):
        (tmp_path / name).mkdir()
        (tmp_path / name / ".complete").touch()
    use_and_prune(tmp_path / "aaaa")
    for name in ("aaaa", "bbbb", "dddd", "mine"):
        os.utime(tmp_path / name / ".complete", (0, 0))

    use_and_prune(tmp_path / "dddd")

    assert sorted(each.name for each in tmp_path.iterdir()) == ["aaaa", "cccc", "dddd", "mine"]
