import tarfile

from sigmart_warehouse.lake.manifest_format import decode_manifest, encode_manifest
from tests.support import ROOT


def test_released_manifests_are_written_back_byte_for_byte():
    with tarfile.open(ROOT / "tests/operations/homes/format-1.tar.gz") as archive:
        members = [member for member in archive if "/manifests/" in member.name]
        stored = [archive.extractfile(member).read() for member in members]
    assert len(stored) > 1
    assert [encode_manifest(decode_manifest(data, "fixture")) for data in stored] == stored
