import gcncore as gc
from gcncore.learning.controls import CONTROLS
from gcncore.nn.controls import gather_evidence

LINE = "depth block-model --model sgc --depths 2,64 --epochs 30 --seeds 2 --device cpu --diagnose"


def test_the_verdict_is_on_the_greatest_depth_and_comes_with_the_librarys_figures(cli):
    found = cli(LINE, "--json").json["diagnosis"]
    assert (found["verdict"], found["depth"], found["scored_on"]) == ("over-smoothing", 64, "validation")
    config = gc.TrainConfig(model="sgc", depth=64, epochs=30)
    *_, evidence = gather_evidence(gc.example("block-model"), config, 2, "cpu")
    assert {name: each["accuracy"] for name, each in found["controls"].items()} == {
        name: evidence.outcomes[name].held_out.mean for name in CONTROLS
    }


def test_the_verdict_is_printed_with_its_controls_and_reasons(cli):
    words = cli(LINE).out
    assert "Without weight decay" in words
    assert "Depth 64. Over-smoothing." in words
    assert "Propagation alone loses the classes" in words
