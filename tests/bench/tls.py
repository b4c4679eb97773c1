"""TLS in front of a stand-in, with a certificate from an authority that is made for the run."""

import socket
import ssl
import threading
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from select import select
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

HOST = "127.0.0.1"
HANDSHAKE_TRIPS = 2
"""One for TCP and one for TLS 1.3."""


def certify(folder, bundle):
    """Adds a new authority to the file `bundle`, and gives the context of a server that it vouches for."""
    root_key, key = (rsa.generate_private_key(65537, 2048) for _ in range(2))
    signs_certificates = x509.KeyUsage(*[False] * 5, True, *[False] * 3)
    root = _signed(root_key, "authority", root_key, x509.BasicConstraints(True, 0), signs_certificates)
    own = _signed(root_key, "stand-in", key, x509.SubjectAlternativeName([x509.IPAddress(ip_address(HOST))]))
    bundle.write_bytes(bundle.read_bytes() + b"\n" + root)
    file = folder / "server.pem"
    file.write_bytes(own + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(file)
    return context


def _signed(root_key, name, key, *critical):
    now = datetime.now(UTC)
    draft = x509.CertificateBuilder(
        issuer_name=x509.Name.from_rfc4514_string("CN=authority"),
        subject_name=x509.Name.from_rfc4514_string(f"CN={name}"),
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=now - timedelta(days=1),
        not_valid_after=now + timedelta(days=1),
    )
    for extension in critical:
        draft = draft.add_extension(extension, critical=True)
    draft = draft.add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
    issuer = x509.AuthorityKeyIdentifier.from_issuer_public_key(root_key.public_key())
    return draft.add_extension(issuer, False).sign(root_key, hashes.SHA256()).public_bytes(Encoding.PEM)


@contextmanager
def in_front_of(url, context, round_trip=lambda: 0):
    """Yields an https URL for the server at `url`. A new connection waits out its handshakes' round trips."""

    class Handler(BaseRequestHandler):
        def handle(self):
            time.sleep(HANDSHAKE_TRIPS * round_trip())
            with (
                suppress(OSError),  # A function's process was stopped, or did not trust us.
                context.wrap_socket(self.request, server_side=True) as client,
                socket.create_connection((HOST, urlsplit(url).port)) as server,
            ):
                _relay({client: server, server: client})

    with ThreadingTCPServer((HOST, 0), Handler) as front:
        front.daemon_threads = True
        front.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        front.socket.listen(64)  # A reveal opens a connection for each player at once.
        threading.Thread(target=front.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"https://{HOST}:{front.server_address[1]}"
        finally:
            front.shutdown()


def _relay(other_end):
    for end in other_end:
        end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    while True:
        for end in select(list(other_end), [], [])[0]:
            if not (data := end.recv(2**16)):
                return
            other_end[end].sendall(data)
