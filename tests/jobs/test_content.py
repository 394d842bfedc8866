import os
import shutil

from nonet.jobs import content
from nonet.jobs.content import Checksums


def test_a_folder_counts_by_its_visible_files_at_any_depth(tmp_path):
    folder, checksums = tmp_path / "structures", Checksums(tmp_path / "cache.json")
    (folder / "ab").mkdir(parents=True)
    (folder / "ab/1abc.cif").write_text("one")
    before = checksums.of(folder)
    (folder / ".DS_Store").write_text("clutter")
    (folder / "ab/up").symlink_to(folder)
    assert (
        checksums.of(shutil.copytree(folder, tmp_path / "copy", ignore=lambda *_: ["up"])) == before
    )
    assert checksums.of(folder) == before
    (folder / "ab/1abc.cif").write_text("two")
    edited = checksums.of(folder)
    (folder / "ab/1abc.cif").rename(folder / "ab/2abc.cif")
    assert len({before, edited, checksums.of(folder)}) == 3


def test_the_cache_sees_a_replacement_of_the_same_size_and_time(tmp_path, monkeypatch):
    monkeypatch.setattr(content, "_SETTLING_SECONDS", -1)
    for name in ("labels", "others"):
        (tmp_path / name).write_text(name)
        os.utime(tmp_path / name, (1e9, 1e9))
    before = Checksums(tmp_path / "cache.json").of(tmp_path / "labels")
    assert before in (tmp_path / "cache.json").read_text()
    (tmp_path / "others").replace(tmp_path / "labels")
    assert Checksums(tmp_path / "cache.json").of(tmp_path / "labels") != before
