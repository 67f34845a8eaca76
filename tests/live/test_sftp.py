"""Runs from and to an SFTP server."""

import paramiko
import pytest

from leakgauge.errors import InputError, SettingsError, UsageError
from support.jobs import write_records
from support.nights import night, published_ids, run
from support.sftp_server import sftp_server

pytestmark = pytest.mark.live


@pytest.fixture
def ssh(tmp_path, monkeypatch, own_home):
    """The user's ~/.ssh. No agent is asked."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    (folder := tmp_path / ".ssh").mkdir()
    return folder


@pytest.fixture
def server(tmp_path, ssh):
    (exports := tmp_path / "served/exports").mkdir(parents=True)
    for number in range(6):
        write_records(exports / f"{number}.jsonl", [{"id": number, "text": "Mail nora@example.org."}])
    with sftp_server(exports.parent) as server:
        server.user_key.write_private_key_file(str(ssh / "id_ecdsa"))
        (ssh / "known_hosts").write_text(server.known_hosts_line(server.host_key))
        yield server


def test_nights_go_from_a_known_host_to_a_known_host(server):
    given, out = f"{server.address}/exports/*.jsonl", f"{server.address}/clean"
    night(given, out, private_out=f"{server.address}/vault")
    assert "example.org" not in (server.root / "clean/anonymized.jsonl").read_text()
    write_records(server.root / "exports/new.jsonl", [{"id": 9, "text": "Hello."}])
    night(given, out, private_out=f"{server.address}/vault")
    (earlier,) = (server.root / "clean/earlier").iterdir()
    assert (published_ids(earlier), published_ids(server.root / "clean")) == ([0, 1, 2, 3, 4, 5], [9])
    assert not list((server.root / "clean").rglob("private"))
    assert (server.root / "vault/private").stat().st_mode & 0o077 == 0
    with pytest.raises(InputError, match="does not exist"):
        run(f"{server.address}/absent.csv", out)


@pytest.mark.parametrize("scheme", ["sftp", "ssh"])
@pytest.mark.parametrize("listed", ["no file", "no key", "another key"])
def test_a_host_without_its_known_key_gets_no_login_and_no_data(server, ssh, out, scheme, listed):
    (ssh / "known_hosts").write_text(server.known_hosts_line(paramiko.ECDSAKey.generate()) * (listed != "no key"))
    if listed == "no file":
        (ssh / "known_hosts").unlink()
    address = server.address.replace("sftp", scheme)
    for given, target in ((f"{address}/exports", out), ("sample", f"{address}/clean")):
        with pytest.raises(SettingsError, match="known_hosts"):
            run(given, target)
    assert server.logins == 0


def test_a_chained_address_does_not_get_round_the_host_key(server, ssh, out):
    (ssh / "known_hosts").unlink()
    with pytest.raises(UsageError, match="chained"):
        run(f"simplecache::{server.address}/exports/0.jsonl", out)
    assert server.logins == 0


def test_a_rejected_or_missing_user_key_is_named(server, ssh, out):
    paramiko.ECDSAKey.generate().write_private_key_file(str(ssh / "id_ecdsa"))
    with pytest.raises(SettingsError, match="admits none of your SSH keys"):
        run(f"{server.address}/exports", out)
    (ssh / "id_ecdsa").unlink()
    with pytest.raises(SettingsError, match="admits none of your SSH keys"):
        run(f"{server.address}/exports", out)
