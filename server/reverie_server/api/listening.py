"""Where the service listens: in plain on loopback, and anywhere else only with TLS."""

import ssl
from pathlib import Path

import grpc

from reverie.channel import is_loopback
from reverie_base.settings import Settings, SettingsError
from reverie_server.domain.errors import UnavailableError


class Listening:
    """Checks the settings, before anything is opened."""

    def __init__(self, settings: Settings) -> None:
        host = settings.text("grpc.host").strip("[]") or "127.0.0.1"
        self._host, self._port = f"[{host}]" if ":" in host else host, settings.number("grpc.port")
        cert, key = settings.path("tls.cert"), settings.path("tls.key")
        if bool(cert) != bool(key):
            raise SettingsError("TLS needs both tls.cert and tls.key")
        self._credentials = _credentials(cert, key) if cert and key else None
        if not (self._credentials or is_loopback(self._host)):
            raise SettingsError(
                f"grpc.host is {host}, which is not loopback, so tokens and memories would cross the network "
                "in plain text; set tls.cert and tls.key"
            )

    def bind(self, server: grpc.Server) -> tuple[str, str]:
        """The address for this machine's clients, and the one with TLS if there is one."""
        wanted = f"{self._host}:{self._port}"
        try:
            if self._credentials is None:
                return f"{self._host}:{server.add_insecure_port(wanted)}", ""
            secure = f"{self._host}:{server.add_secure_port(wanted, self._credentials)}"
            return f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}", secure
        except RuntimeError:
            raise UnavailableError(
                f"cannot listen on port {self._port} of {self._host}; change grpc.port, or set it to 0"
            ) from None


def _credentials(cert: Path, key: Path) -> grpc.ServerCredentials:
    try:
        # gRPC would only say that it cannot bind.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert, key, password="")
        key_pem, cert_pem = (path.read_text("utf-8-sig").encode() for path in (key, cert))
        return grpc.ssl_server_credentials([(key_pem, cert_pem)])
    except (OSError, UnicodeError) as error:
        raise SettingsError(
            f"{cert} and {key} must be a PEM certificate and its key, without a password: {error}"
        ) from None
