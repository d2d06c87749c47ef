"""A server syncs new files on several threads. Their event must still wait for every one."""

import errno
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from evolve.store.files import Files

CONTENTS = {"revisions/a/one/base.yaml": b"old", "revisions/a/one/candidate.yaml": b"new"}


@pytest.fixture(params=["in turn", "at once"])
def files(request, tmp_path):
    (tmp_path / "revisions" / "a").mkdir(parents=True)
    files = Files(tmp_path)
    with ThreadPoolExecutor(3) as threads:
        files.sync_threads = threads if request.param == "at once" else None
        yield files


def test_each_file_and_each_changed_folder_is_synced_before_the_event(files, monkeypatch):
    synced = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.add(os.fstat(descriptor).st_ino))
    with files.adding(1, CONTENTS):
        names = (*CONTENTS, "revisions/a/one", "revisions/a")
        assert synced == {(files.root / name).stat().st_ino for name in names}


def test_one_failed_sync_stops_the_event(files, monkeypatch):
    def sync(descriptor):
        if os.fstat(descriptor).st_ino == (files.root / "revisions/a/one/base.yaml").stat().st_ino:
            raise OSError(errno.EIO, "input/output error")

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(OSError, match="input/output"), files.adding(1, CONTENTS):
        pytest.fail("the event was appended")
    assert set(files.unnamed().files) == set(CONTENTS)
