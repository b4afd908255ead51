import json

import onnx
import pytest
import torch
from onnx.reference import ReferenceEvaluator

from . import fit as fitting
from .__main__ import NETWORKS, main
from .export import write
from .fit import fit, mean_loss
from .quantize import quantize
from .samples import Ragged, read_records

LAYOUT = {
    "vocabulary": 8192, "edit_measures": 4, "edit_tokens": 2, "window_lines": 12, "margin": 2, "line_measures": 6,
    "line_tokens": 2, "file_measures": 3, "window_edits": 2, "tie_measures": 1, "intent_tokens": 2, "invoker_edits": 2,
    "cue_measures": 4, "invoker": 2 * (4 + 4 + 4), "locator": 12 * 10 + 3 + 2 * 9 + 4,
    "words": 1536, "source_tokens": 8, "token_width": 12, "step_words": 1, "step_places": 2, "step_traits": 1,
    "agreements": 2, "facings": 2, "bearings": 2, "uses": 2, "styles": 2,
    "gaps": 2, "generator": 8 * 12, "typing_measures": 6, "typing_tokens": 2, "finish": 6 + 2 * 2,
}  # fmt: skip


def copying(network, count):
    """Return samples of one step, which is to copy the source token that has a mark."""
    marked = torch.randint(1, 8, (count,))
    tokens = torch.zeros(count, 8, 12, dtype=torch.uint8)
    tokens[..., 4:10:2] = torch.arange(8)[:, None]
    tokens[..., 10] = 1
    tokens[..., 11] = torch.arange(8) == marked[:, None]
    steps = torch.zeros(count, network.step_width, dtype=torch.uint8)
    steps[:, -8] = marked
    return Ragged(torch.cat([tokens.flatten(1), torch.tensor([[1, 0]], dtype=torch.uint8).expand(count, 2)], 1), steps)


def made_up(name, count=512, seed=0):
    """Return a network, and records whose labels follow from one measure."""
    torch.manual_seed(seed)
    network = NETWORKS[name](LAYOUT)
    network.batch = 32
    if name == "generator":
        return network, copying(network, count)
    rows = torch.randint(32, (count, network.width), dtype=torch.uint8)
    labels = torch.zeros(count, network.label_width, dtype=torch.uint8)
    if name == "locator":
        changed = (rows[:, 20:100:10] > 20).byte()
        labels[:, :-4] = torch.stack([1 + changed, 0 * changed, 2 * changed, changed], -1).flatten(1)
        labels[:, -4:] = torch.ones(count, 1).view(torch.uint8)
    else:
        labels[:, :3] = rows[:, :1] > 20
        rows[:, 0] = 128 * labels[:, 0]
    if name == "finish":
        labels[:, 2] = 4
    return network, torch.cat([rows, labels], 1)


@pytest.mark.parametrize("name", NETWORKS)
def test_training_lowers_the_loss(name, tmp_path):
    network, records = made_up(name)
    unseen = made_up(name, 64, seed=1)[1]
    before = mean_loss(network, unseen)
    fit(network, records, 2 if name == "generator" else 9, tmp_path / "state.pt", seed=1)
    assert mean_loss(network, unseen) < 0.6 * before


@pytest.mark.parametrize("name", NETWORKS)
def test_the_command_exports_and_reports(name, tmp_path, capsys):
    _, records = made_up(name)
    stored = records
    if name == "generator":
        records.steps.numpy().tofile(tmp_path / "some.steps")
        stored = torch.cat([records.heads, records.lengths.short().view(torch.uint8).view(-1, 2)], 1)
    stored.numpy().tofile(tmp_path / f"some.{name}")
    (tmp_path / "layout.json").write_text(json.dumps(LAYOUT))
    (tmp_path / "layout-hashes.json").write_text(json.dumps({name: "0123"}))
    main([name, "--train", str(tmp_path), "--dev", str(tmp_path), "--out", str(tmp_path), "--epochs", "1"])
    onnx.checker.check_model(tmp_path / f"{name}.onnx", full_check=True)
    assert [(entry.key, entry.value) for entry in onnx.load(tmp_path / f"{name}.onnx").metadata_props] == [("layout", "0123")]
    assert json.loads(capsys.readouterr().out)["train_samples"] == len(records)


def test_an_interrupted_run_ends_with_the_same_weights(tmp_path, monkeypatch):
    whole, records = made_up("finish")
    fit(whole, records, 2, tmp_path / "whole.pt", seed=1)

    monkeypatch.setattr(fitting, "CHECKPOINT_STEPS", 5)
    cut, _ = made_up("finish")
    losses, steps = cut.loss, iter(range(23))
    cut.loss = lambda batch: (next(steps), losses(batch))[1]
    with pytest.raises(StopIteration):
        fit(cut, records, 2, tmp_path / "cut.pt", seed=1)
    resumed, _ = made_up("finish")
    fit(resumed, records, 2, tmp_path / "cut.pt", seed=1)
    assert torch.equal(resumed.predict(records), whole.predict(records))

    with pytest.raises(ValueError, match="other samples or settings"):
        fit(resumed, records[:100], 2, tmp_path / "cut.pt", seed=1)


def test_a_time_limit_ends_a_run_for_good(tmp_path):
    network, records = made_up("finish")
    fit(network, records, 10_000, tmp_path / "state.pt", seed=1, limit=1e-6)
    resumed, _ = made_up("finish")
    resumed.loss = None
    fit(resumed, records, 10_000, tmp_path / "state.pt", seed=1)
    assert torch.equal(resumed.predict(records), network.predict(records))


def test_training_reads_a_short_source_as_serving_does():
    network, records = made_up("generator", 4)
    network.eval()
    network.tokens(records.heads)[:, 4:] = 0
    records.steps[:, -8] = 2
    served = torch.stack(
        [network(network.encode(records.heads[i]), records.steps[i : i + 1, :-10])[0, 2] for i in range(len(records))]
    )
    token, _ = network.surprises(records[torch.arange(4)])
    assert torch.allclose((-token[:, 0]).exp(), served, rtol=1e-3)


def test_the_drawn_steps_stand_for_all():
    network, _ = made_up("generator", 1)
    network.trained_steps = 4
    steps = torch.zeros(4000, 12, network.step_width, dtype=torch.uint8)
    steps[..., 0] = torch.arange(12)
    steps[:, ::3, -8] = 1
    is_real = (torch.arange(12) < 10).float().expand(4000, -1)
    drawn, weights = network.some_steps(steps, is_real, torch.zeros(4000, 8, dtype=torch.long))
    assert (drawn[:, 0, 0] == 0).all()
    means = torch.bincount(drawn[..., 0].flatten(), weights.flatten(), minlength=12) / 4000
    assert torch.allclose(means, is_real[0], atol=0.25)


def test_a_quantized_network_is_smaller_and_says_nearly_the_same(tmp_path):
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Embedding(128, 128), torch.nn.Linear(128, 128))
    rows = torch.arange(12).view(2, 6)
    file = tmp_path / "network.onnx"
    write(network, {"rows": rows}, "chances", file, "0123")
    size = file.stat().st_size
    quantize(file)
    (got,) = ReferenceEvaluator(str(file)).run(None, {"rows": rows.numpy()})
    assert file.stat().st_size < size / 3
    assert torch.allclose(torch.from_numpy(got), network(rows), atol=0.05)


def test_a_file_of_another_layout_is_refused(tmp_path):
    (tmp_path / "some.finish").write_bytes(bytes(25))
    with pytest.raises(ValueError, match="mine it again"):
        read_records([tmp_path], "finish", 24)
