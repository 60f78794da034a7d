"""Decides which certificate authorities to trust, in the same way as pip."""

import ssl
from functools import cached_property
from typing import Any

import requests
import truststore
from requests.adapters import HTTPAdapter
from requests.utils import DEFAULT_CA_BUNDLE_PATH
from urllib3.util import create_urllib3_context


class TrustStoreAdapter(HTTPAdapter):
    """Trusts the CA file that the user names, or else the system's trust store and certifi."""

    @cached_property
    def _system_context(self) -> ssl.SSLContext:
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_verify_locations(DEFAULT_CA_BUNDLE_PATH)
        return context

    @cached_property
    def _ca_file_context(self) -> ssl.SSLContext:
        context = create_urllib3_context()  # requests loads the named file into it
        # From Python 3.13 urllib3 turns on strict checks. They reject some corporate authorities
        # that pip accepts, such as those whose Basic Constraints are not marked critical.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        return context

    def build_connection_pool_key_attributes(
        self, request: requests.PreparedRequest, verify: Any, cert: Any = None
    ) -> Any:
        """Add the SSL context to the connection pool's options, unless verification is off."""
        host, pool = super().build_connection_pool_key_attributes(request, verify, cert)
        if not verify:
            return host, pool
        context = self._system_context if verify is True else self._ca_file_context
        return host, {**pool, "ssl_context": context}
