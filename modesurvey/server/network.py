"""Recognising a folder on a network file system, where SQLite's write-ahead log is unsafe."""

from pathlib import PurePath

import psutil

# As Linux and macOS name them, without the prefix "fuse.". Windows marks a drive as remote.
NETWORK_TYPES = {
    *("nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "afs", "ncpfs", "9p"),
    *("webdav", "davfs", "sshfs", "rclone", "s3fs", "gcsfuse"),
    *("beegfs", "ceph", "ceph-fuse", "glusterfs", "gpfs", "lustre", "panfs"),
}


def is_on_a_network(folder: PurePath) -> bool:
    if folder.drive.startswith("\\\\"):  # a Windows share, to which a mapped drive resolves too
        return True
    try:
        mounts = psutil.disk_partitions(all=True)
    except OSError:  # as in a sandbox without /proc
        return False
    above = [mount for mount in mounts if folder.is_relative_to(mount.mountpoint)]
    # The nearest counts, and of several in one place the last, as with autofs.
    mount = max(reversed(above), key=lambda each: len(each.mountpoint), default=None)
    return mount is not None and (
        mount.fstype.removeprefix("fuse.") in NETWORK_TYPES or "remote" in mount.opts.split(",")
    )
