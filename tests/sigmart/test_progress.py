"""Progress as a CI log shows it."""

from sigmart.cli.output.terminal import progress_bar


def test_progress_counts_the_item_under_way_and_never_beyond_the_total(capsys):
    with progress_bar() as progress:
        progress("Loading", 0, 0)
        for done in range(3):
            progress("Comparing", done, 2)
    assert capsys.readouterr().err.splitlines() == ["Loading", "Comparing (1/2)", "Comparing (2/2)"]
