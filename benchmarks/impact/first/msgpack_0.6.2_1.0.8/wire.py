"""Messages on the wire."""

import io

import msgpack
from msgpack import fallback

PACKED = b"\x81\xa1a\xa1b"


def decode(data, **options):
    return msgpack.unpackb(data, **options)  # ? forwarded


def check_forwarded():
    return decode(PACKED, raw=False)


def check_pack():
    return fallback.Packer().pack(b"a")  # ?


def check_pack_kept():
    return fallback.Packer(use_bin_type=False).pack(b"a")  # ?


def check_stream():
    return list(fallback.Unpacker(io.BytesIO(PACKED)))  # ?


def check_encoding():
    return fallback.Packer(encoding="utf-8", use_bin_type=True).pack("a")  # ?


def check_public_packer():
    return msgpack.Packer().pack(b"a")  # ?


def check_extension():
    return msgpack.ExtType(1, b"a").code  # ?
