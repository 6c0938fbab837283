from contextlib import nullcontext
from pathlib import PurePosixPath, PureWindowsPath
from types import SimpleNamespace

import psutil
from django.core.management import call_command

from modesurvey.management.commands import serve
from modesurvey.server.network import is_on_a_network

MOUNTS = [
    ("/", "ext4", "rw"),
    ("/home", "autofs", "rw"),
    ("/home", "nfs4", "rw"),
    ("/home/ana/disk", "ext4", "rw"),
    ("/mnt/lab", "fuse.sshfs", "rw"),
    ("/Volumes/share", "smbfs", "rw,nosuid"),
    ("C:\\", "NTFS", "rw,fixed"),
    ("H:\\", "NTFS", "rw,remote"),
]


def mount(monkeypatch, mounts):
    found = [SimpleNamespace(mountpoint=at, fstype=kind, opts=opts) for at, kind, opts in mounts]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: found)


def test_the_nearest_mount_decides(monkeypatch):
    mount(monkeypatch, MOUNTS)
    remote = [*map(PurePosixPath, ["/home/ana/data", "/mnt/lab", "/Volumes/share/data"])]
    remote += map(PureWindowsPath, [r"h:\data", r"\\files\ana\data"])
    local = [*map(PurePosixPath, ["/homework", "/home/ana/disk/data"]), PureWindowsPath(r"C:\data")]
    assert [folder for folder in remote + local if is_on_a_network(folder)] == remote


def test_serve_warns_of_it_on_sqlite(db, monkeypatch, settings, capsys):
    mount(monkeypatch, [(str(settings.DATA_FOLDER), "nfs", "rw")])
    stopped = SimpleNamespace(keep_alive=lambda: None)
    monkeypatch.setattr(
        serve, "running", lambda listener, _: nullcontext(listener.close() or stopped)
    )
    monkeypatch.setattr(serve.signal, "signal", lambda *_: None)
    call_command("serve", "--port", "0")
    said = capsys.readouterr().err
    assert ("network file system" in said) == (serve.connection.vendor == "sqlite")
    assert "Ctrl+C" in said.splitlines()[-1]
