import re
import shlex
from pathlib import Path

FILE = "Päivä;Vene;Tasoitettu aika\n13.5.2026;Tiira;1:03:45\n13.5.2026;Haahka;1:02:10\n"


def test_the_printed_options_settle_unknown_columns_for_good(run):
    Path("first.csv").write_text(FILE, "utf-8")
    stopped = run("import", "first.csv", "--yes", "--course", "Bay", fails=True)
    assert "--columns Vene=boat  (Vene: Tiira, Haahka)" in stopped
    printed = re.findall(r"--columns \S*(?:Vene=boat|Tasoitettu aika=time|Päivä=date)\S*", stopped)
    assert len(printed) == 3
    run("import", "first.csv", "--yes", "--course", "Bay", *shlex.split(" ".join(printed)))
    Path("second.csv").write_text(FILE.replace("13.5.", "20.5.").replace(":03:", ":01:"), "utf-8")
    run("import", "second.csv", "--yes")
    winner, _ = run("race", "--json")
    assert (winner["date"], winner["boat"]) == ("2026-05-20", "Tiira")
