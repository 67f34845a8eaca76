"""SFTP to hosts whose key is known. fsspec's own driver reads no known_hosts, and trusts whoever answers."""

import logging
from pathlib import Path
from typing import Any, Self

import paramiko
from fsspec.implementations.sftp import SFTPFileSystem

from leakgauge.errors import SettingsError

_KNOWN_HOSTS = ("/etc/ssh/ssh_known_hosts", "~/.ssh/known_hosts")
_TIMEOUT = 60

logging.getLogger("paramiko").setLevel(logging.CRITICAL)  # it prints tracebacks, and names files


class _RefuseUnknownHost(paramiko.MissingHostKeyPolicy):  # type: ignore[misc]
    def missing_host_key(self, *_: Any) -> None:
        raise SettingsError("The SFTP server's host key is not in ~/.ssh/known_hosts: check the key, and add it there.")


class KnownHostFileSystem(SFTPFileSystem):  # type: ignore[misc]
    cachable = False

    @classmethod
    def at(cls, address: str) -> tuple[Self, str]:
        """With the address's path."""
        return cls(**cls._get_kwargs_from_urls(address)), cls._strip_protocol(address)

    def _connect(self) -> None:
        self.client = paramiko.SSHClient()
        self.client.set_missing_host_key_policy(_RefuseUnknownHost())
        try:
            self._log_in()
            self.ftp = self.client.open_sftp()
        except BaseException:
            self.close()
            raise
        self.ftp.get_channel().settimeout(_TIMEOUT)

    def _log_in(self) -> None:
        try:
            for file in filter(Path.is_file, (Path(name).expanduser() for name in _KNOWN_HOSTS)):
                self.client.load_system_host_keys(str(file))
            self.client.connect(self.host, timeout=_TIMEOUT, **self.ssh_kwargs)
            return
        except paramiko.hostkeys.InvalidHostKey:
            problem = "known_hosts has a line that is no plain host key, such as one that starts with @."
        except paramiko.BadHostKeyException:
            problem = "The SFTP server's host key differs from the one in known_hosts, so nothing was sent to it."
        except paramiko.SSHException:
            transport = self.client.get_transport()
            if not (transport and transport.is_active()):  # the connection broke, which may pass
                raise
            problem = "The SFTP server admits none of your SSH keys: check the user's name, ~/.ssh and the agent."
        raise SettingsError(problem)

    def chmod(self, path: str, mode: int) -> None:
        self.ftp.chmod(path, mode)

    def close(self) -> None:
        self.client.close()
