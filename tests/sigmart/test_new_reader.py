"""The reader in docs/internals/extending.md, whose source no other code knows of."""

import sigmart
from sigmart_pipelines.readers.registry import READERS
from tests.support import ROOT, write_files


def test_its_snapshots_can_be_chosen_and_compared(home, tmp_path, monkeypatch):
    example = {}
    page = (ROOT / "docs/internals/extending.md").read_text()
    exec(page.split("```python\n")[1].split("```")[0], example)
    monkeypatch.setitem(READERS, "names", example["READER"])
    write_files(tmp_path, {"1.txt": "#names shop pay refund", "2.txt": "#names shop pay"})
    for version in "12":
        assert sigmart.run(f"{version}.txt", version=version, workers=1, home=home).changed
    changes = sigmart.diff("shop", "1", "2", source="names", home=home)
    assert changes["change", "name"].rows() == [("name_removed", "shop.refund")]
