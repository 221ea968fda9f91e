"""Encryption at rest, and TLS."""

import ipaddress
from datetime import UTC, datetime, timedelta

import keyring
import keyring.backends.fail
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from sqlcipher3 import dbapi2

from reverie import Client
from reverie_base.settings import SettingsError
from reverie_server import offline
from reverie_server.domain.errors import InvalidInputError, WrongKeyError, WrongStateError
from tests.server.running import refused, stored_bytes, texts

TEXT, KEY, OTHER = "The marmot burrow is deep.", "correct 'horse' 电池 staple", "another long passphrase"


class Keyring(keyring.backend.KeyringBackend):
    """Stands in for the desktop's, which a test must not write to."""

    priority = 0

    def __init__(self):
        super().__init__()
        self.keys = {}

    def get_password(self, service, username):
        return self.keys.get(username)

    def set_password(self, service, username, password):
        self.keys[username] = password

    def delete_password(self, service, username):
        del self.keys[username]


@pytest.fixture(autouse=True)
def no_keyring(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", keyring.backends.fail.Keyring())


@pytest.fixture
def stopped(service):
    service.start().remember(TEXT)
    service.stop()


def opens(service):
    """Whether the store is encrypted, once it has answered."""
    client = service.start()
    assert texts(client.recall("marmot")) == [TEXT]
    encrypted = client.status().encrypted
    assert (b"marmot" not in stored_bytes(service.home)) == encrypted
    service.stop()
    return encrypted


def test_on_rotate_and_off_with_a_key_from_the_environment(home, service, stopped, monkeypatch):
    monkeypatch.setenv("REVERIE_KEY", KEY)
    with pytest.raises(WrongKeyError, match="not encrypted"):
        service.start()
    offline.change_encryption(home, "on")
    assert opens(service)
    with pytest.raises(InvalidInputError, match="REVERIE_NEW_KEY"):
        offline.change_encryption(home, "rotate")
    monkeypatch.setenv("REVERIE_NEW_KEY", OTHER)
    offline.change_encryption(home, "rotate")

    before = home.database.read_bytes()
    for attempt in (
        service.start,
        lambda: offline.check(home),
        lambda: offline.change_encryption(home, "off"),
    ):
        with pytest.raises(WrongKeyError, match="not the key"):
            attempt()
    monkeypatch.delenv("REVERIE_KEY")
    with pytest.raises(WrongKeyError, match="set REVERIE_KEY"):
        service.start()
    assert home.database.read_bytes() == before

    monkeypatch.setenv("REVERIE_KEY", OTHER)
    assert opens(service)
    assert offline.check(home)["ok"]
    offline.change_encryption(home, "off")
    monkeypatch.delenv("REVERIE_KEY")
    assert not opens(service)


def test_the_keyring_holds_the_one_key_in_use(home, service, stopped, monkeypatch):
    with pytest.raises(WrongKeyError, match="no system keyring"):
        offline.change_encryption(home, "on")
    assert not opens(service)
    ring = Keyring()
    monkeypatch.setattr(keyring.core, "_keyring_backend", ring)
    used = set()
    for action in ("on", "rotate"):
        assert offline.change_encryption(home, action) == {"encrypted": True, "key": "keyring"}
        assert opens(service)
        [key] = ring.keys.values()
        used.add(key)
    with pytest.raises(WrongStateError, match="already"):
        offline.change_encryption(home, "on")
    offline.change_encryption(home, "off")
    assert (len(used), ring.keys, opens(service)) == (2, {}, False)


def test_a_new_store_with_a_key_is_never_plain_and_sqlcipher_s_own_passphrase_opens_it(
    home, service, monkeypatch
):
    monkeypatch.setenv("REVERIE_KEY", OTHER)
    client = service.start()
    client.remember(TEXT)
    client.delete(client.remember("Gone.").memory.id, erase=True)
    assert b"marmot" not in stored_bytes(home)
    assert opens(service)
    connection = dbapi2.connect(home.database)
    connection.execute(f"PRAGMA key = '{OTHER}'")
    assert connection.execute("SELECT count(*) FROM memories").fetchall() == [(2,)]
    connection.close()


@pytest.fixture
def tls(tmp_path):
    key = ec.generate_private_key(ec.SECP256R1())
    name, now = x509.Name.from_rfc4514_string("CN=test"), datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(
            x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), False
        )
        .sign(key, hashes.SHA256())
    )
    pem, files = serialization.Encoding.PEM, {name: tmp_path / name for name in ("tls.cert", "tls.key")}
    files["tls.cert"].write_bytes(b"\xef\xbb\xbf" + certificate.public_bytes(pem).replace(b"\n", b"\r\n"))
    files["tls.key"].write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    return files


def test_tls_serves_those_who_trust_the_certificate(home, service, tls):
    address, token = service.start(settings=tls).status().tls_address, home.token("agent")
    with Client(address, token=token, root_certificates=tls["tls.cert"].read_bytes()[3:]) as client:
        assert client.remember(TEXT).committed
    with refused("UNAVAILABLE"):
        Client(address, token=token).status()


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.7", "memory.invalid"])
def test_any_address_but_loopback_needs_tls(home, service, host):
    with pytest.raises(SettingsError, match=r"tls\.cert"):
        service.start(settings={"grpc.host": host})
    assert not home.database.exists()


def test_a_certificate_without_its_key_is_a_clear_error(service, tls):
    for key in ("", tls["tls.cert"], "missing.pem"):
        with pytest.raises(SettingsError, match="key"):
            service.start(settings=tls | {"tls.key": key})
