import os
import signal
import subprocess
import sys

import pytest

import gcncore as gc
from gcncore.cli import COMMANDS


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help(cli, command):
    result = cli(f"{command} --help")
    assert (result.status, result.err) == (0, "")
    assert result.out.startswith(f"usage: gcncore {command}")


@pytest.mark.parametrize(
    "line",
    ["", "draw", "info", "info karate --js", "train karate --model x", "depth karate --depths two"],
)
def test_bad_usage_is_status_2(cli, line):
    result = cli(line)
    assert (result.status, result.out) == (2, "")
    assert "--help" in result.err


def test_control_characters_do_not_reach_the_terminal(cli):
    text = "a\x1b[2J\x9b\r\u202e"
    graph = gc.Graph([[0]], title=text, attributes={text: [text]}, label_column=text, notes=(text,))
    gc.save_workspace(gc.Workspace(graph), "odd.gcn")
    results = [cli("info odd.gcn"), cli("spectrum odd.gcn"), cli("info", text), cli("info odd.gcn", text)]
    for result in results:
        assert r"a\x1b[2J\x9b\r\u202e" in result.out + result.err
        assert (result.out + result.err).replace("\n", "").isprintable()
    result = cli("info odd.gcn --json")
    assert (result.json["title"], result.out.strip().isprintable()) == (text, True)


def test_ctrl_c_ends_quietly(cli, monkeypatch):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    monkeypatch.setattr("gcncore.cli.spectrum.spectrum", lambda *_, **__: signal.raise_signal(signal.SIGINT))
    try:
        assert cli("spectrum karate") == (130, "", "")
    finally:
        signal.signal(signal.SIGINT, previous)


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        command = [sys.executable, "-m", "gcncore", "info", "karate"]
        result = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, check=False)
    assert (result.returncode, result.stderr) == (141, b"")


def test_help_and_info_load_neither_torch_nor_streamlit_and_suit_any_terminal():
    code = (
        "import sys; from gcncore.cli import main; "
        "print(main(['train', '--help']), main(['info', 'les-miserables']), "
        "{'torch', 'streamlit'} & {*sys.modules})"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert rb"Les Mis\xe9rables" in output
    assert output.splitlines()[-1] == b"0 0 set()"
