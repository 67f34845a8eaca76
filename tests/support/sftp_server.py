"""An SFTP server on loopback that serves one folder, and admits one key."""

import os
import socket
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import wraps
from pathlib import Path

import paramiko
from paramiko import SFTPAttributes


def _with_status(method):
    @wraps(method)
    def answer(*arguments):
        try:
            result = method(*arguments)
        except OSError as error:
            return paramiko.SFTPServer.convert_errno(error.errno)
        return paramiko.SFTP_OK if result is None else result

    return answer


class _Files(paramiko.SFTPServerInterface):
    def __init__(self, server, root):
        super().__init__(server)
        self._root = root

    def _local(self, path):
        return self._root / self.canonicalize(path).lstrip("/")

    @_with_status
    def stat(self, path):
        return SFTPAttributes.from_stat(self._local(path).stat())

    @_with_status
    def list_folder(self, path):
        return [SFTPAttributes.from_stat(one.lstat(), one.name) for one in self._local(path).iterdir()]

    @_with_status
    def open(self, path, flags, attributes):
        handle = paramiko.SFTPHandle(flags)
        file = os.fdopen(os.open(self._local(path), flags, 0o644), "wb" if flags & os.O_WRONLY else "rb")
        handle.readfile = handle.writefile = file
        return handle

    @_with_status
    def mkdir(self, path, attributes):
        self._local(path).mkdir(0o755)

    @_with_status
    def chattr(self, path, attributes):
        self._local(path).chmod(attributes.st_mode)

    @_with_status
    def rmdir(self, path):
        self._local(path).rmdir()

    @_with_status
    def remove(self, path):
        self._local(path).unlink()

    @_with_status
    def posix_rename(self, old, new):
        self._local(old).replace(self._local(new))


@dataclass
class SftpServer(paramiko.ServerInterface):
    root: Path
    port: int
    host_key: paramiko.PKey
    user_key: paramiko.PKey
    logins: int = 0

    @property
    def address(self):
        return f"sftp://tester@127.0.0.1:{self.port}"

    def known_hosts_line(self, key):
        return f"[127.0.0.1]:{self.port} {key.get_name()} {key.get_base64()}\n"

    def get_allowed_auths(self, username):
        return "publickey"

    def check_auth_publickey(self, username, key):
        self.logins += 1
        return paramiko.AUTH_SUCCESSFUL if key == self.user_key else paramiko.AUTH_FAILED

    def check_channel_request(self, kind, channel):
        return paramiko.OPEN_SUCCEEDED


@contextmanager
def sftp_server(root):
    transports = []

    def serve():
        with suppress(OSError):
            while True:
                transports.append(transport := paramiko.Transport(listener.accept()[0]))
                transport.add_server_key(server.host_key)
                transport.set_subsystem_handler("sftp", paramiko.SFTPServer, _Files, root)
                transport.start_server(threading.Event(), server)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = SftpServer(root, listener.getsockname()[1], paramiko.ECDSAKey.generate(), paramiko.ECDSAKey.generate())
        (thread := threading.Thread(target=serve)).start()
        try:
            yield server
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            thread.join()
            for transport in transports:
                transport.close()
