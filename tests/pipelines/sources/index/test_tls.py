import ssl
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from packaging.requirements import Requirement

from sigmart_pipelines.sources.index import transport
from sigmart_pipelines.sources.index.client import Index
from sigmart_pipelines.sources.index.errors import IndexUnreachable
from tests.pipelines.sources.index.indexes import FakeIndex, serving


def certificate(name, key, ca_key, extension):
    now = datetime.now(UTC)
    builder = x509.CertificateBuilder(
        issuer_name=x509.Name.from_rfc4514_string("CN=Company CA"),
        subject_name=x509.Name.from_rfc4514_string(f"CN={name}"),
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=now - timedelta(days=1),
        not_valid_after=now + timedelta(days=1),
    )
    signed = builder.add_extension(extension, critical=False).sign(ca_key, hashes.SHA256())
    return signed.public_bytes(serialization.Encoding.PEM)


@pytest.fixture
def ca_file(monkeypatch, tmp_path):
    """Serve an HTTPS index whose authority's Basic Constraints are not marked critical."""
    ca_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    constraints = x509.BasicConstraints(ca=True, path_length=None)
    (tmp_path / "ca.pem").write_bytes(certificate("Company CA", ca_key, ca_key, constraints))
    host = x509.SubjectAlternativeName([x509.DNSName("localhost")])
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (tmp_path / "server.pem").write_bytes(certificate("localhost", key, ca_key, host) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "server.pem")
    server = FakeIndex()
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.release("kit", "1.0")
    monkeypatch.setenv("PIP_INDEX_URL", f"https://localhost:{server.server_port}/simple")
    for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"):
        monkeypatch.delenv(name, raising=False)
    with serving(server):
        yield str(tmp_path / "ca.pem")


def is_reachable():
    return bool(Index().pins(Requirement("kit")))


def test_an_unknown_authority_is_refused_with_openssls_reason(ca_file):
    with pytest.raises(IndexUnreachable, match=r"not accepted \(unable to get local issuer"):
        is_reachable()


def test_an_authority_in_the_system_trust_store_is_accepted(ca_file, monkeypatch):
    def install(context):
        context.load_verify_locations(ca_file)

    monkeypatch.setattr(ssl.SSLContext, "set_default_verify_paths", install)
    assert is_reachable()


def test_a_named_authority_is_accepted_with_the_defaults_of_python_3_13(ca_file, monkeypatch):
    strict = partial(transport.create_urllib3_context, verify_flags=ssl.VERIFY_X509_STRICT)
    monkeypatch.setattr(transport, "create_urllib3_context", strict)
    monkeypatch.setenv("PIP_CERT", ca_file)
    assert is_reachable()


def test_a_trusted_host_is_not_verified(ca_file, monkeypatch):
    monkeypatch.setenv("PIP_TRUSTED_HOST", "localhost")
    assert is_reachable()
