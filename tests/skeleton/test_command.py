import csv
import json

import numpy as np
import pytest

from gcncore.cli import main

QUICK = ["--hidden", "4", "--device", "cpu", "--epochs"]


@pytest.fixture
def file(tmp_path, packed, arrays):
    path = tmp_path / "arm.npz"
    path.write_bytes(packed(labels=["", *arrays["labels"][1:]], names=[f"={n}" for n in range(24)]))
    return str(path)


def test_json_holds_the_mean_over_seeds(file, capsys):
    assert main(["skeleton", file, *QUICK, "4", "--seeds", "2", "--partition", "distance", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert [run["seed"] for run in result["runs"]] == [0, 1]
    assert result["test_accuracy"] == pytest.approx(np.mean([run["test_accuracy"] for run in result["runs"]]))
    assert (result["device"], result["config"]["partition"]) == ("cpu", "distance")


def test_predictions_are_saved_with_names_as_text(file, tmp_path, capsys):
    assert main(["skeleton", file, *QUICK, "25", "-o", str(tmp_path / "out.csv")]) == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as table:
        first, *rest = csv.DictReader(table)
    assert (first["name"], first["label"], first["prediction"], len(rest)) == ("'=0", "", "up", 23)
    assert "Test accuracy 100.0%" in " ".join(capsys.readouterr().out.split())


def test_generated_motions_are_called_generated(capsys):
    assert main(["skeleton", "generated", *QUICK, "1"]) == 0
    output = capsys.readouterr()
    assert output.out.startswith("Generated motions: 144 sequences")
    assert "not recorded from people" in output.err


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--seeds", "0"], 1, "seeds must be"),
        (["--device", "abacus"], 1, "no device called"),
        (["-o", "out.txt"], 1, ".csv or .xlsx"),
        (["--partition", "radial"], 2, "radial"),
    ],
)
def test_bad_options_get_one_message(file, capsys, options, status, message):
    assert main(["skeleton", file, *options]) == status
    output = capsys.readouterr()
    assert message in output.err
    assert not output.out
