import json

import numpy as np
import onnx
import pytest
from onnx.reference import ReferenceEvaluator
from ranker_onnx import average, forest_of, model_of, predict, probe, read_forest
from ranker_samples import COMMIT, EARLIER_SCORE, LABEL_WIDTH, Layout, read

from ranker import main, train

WIDTH = 12
LAYOUT = Layout(WIDTH, source_measures=4, hash="0123")


def write_samples(folder, repositories=1, count=3000):
    """Write records whose first label follows from one measure, and whose last from another."""
    random = np.random.default_rng(0)
    for number in range(repositories):
        records = np.zeros((count, WIDTH + LABEL_WIDTH), np.uint8)
        records[:, :WIDTH] = random.integers(32, size=(count, WIDTH))
        records[:, WIDTH] = records[:, 7] > 24
        records[:, WIDTH + 2] = records[:, 6] > 28
        records[:, WIDTH + COMMIT] = np.arange(count) // 100
        records[::2, WIDTH + EARLIER_SCORE] = 255
        records.tofile(folder / f"repository{number}.ranker")
    (folder / "layout.json").write_text(json.dumps({"ranker": WIDTH, "source_measures": 4}))
    (folder / "layout-hashes.json").write_text(json.dumps({"ranker": "0123"}))


def test_the_exported_trees_have_learned_and_give_what_the_probe_says(tmp_path, capsys):
    write_samples(tmp_path, repositories=12)
    main(["--train", str(tmp_path), "--out", str(tmp_path)])
    model = onnx.load(tmp_path / "ranker.onnx")
    assert [(entry.key, entry.value) for entry in model.metadata_props] == [("layout", "0123")]

    def chances(rows):
        return ReferenceEvaluator(model).run(None, {"rows": rows})[0]

    expected = json.loads((tmp_path / "ranker.probe.json").read_text())
    assert chances(probe(WIDTH)).flatten() == pytest.approx(expected, rel=1e-3, abs=1e-6)
    rows = np.zeros((2, WIDTH), np.uint8)
    rows[0, 7], rows[1, 6] = 30, 30
    assert (chances(rows) > 0.5).tolist() == [[True, False, False], [False, False, True]]
    assert json.loads(capsys.readouterr().out)["expected_error"] < 0.15


def test_an_average_of_two_files_has_the_mean_of_lightgbms_log_odds(tmp_path):
    write_samples(tmp_path, repositories=2)
    random = np.random.default_rng(1)
    halves = [read([tmp_path / f"repository{number}.ranker"], LAYOUT, random) for number in range(2)]
    first, second = (train(samples, LAYOUT, 20) for samples in halves)
    onnx.save(model_of(forest_of(first), LAYOUT), tmp_path / "first.onnx")
    forest = average(read_forest(tmp_path / "first.onnx", LAYOUT), forest_of(second))

    rows = halves[0].rows[:50]
    logits = np.mean([[b.predict(rows, raw_score=True) for b in boosters] for boosters in (first, second)], axis=0)
    assert predict(forest, rows) == pytest.approx(1 / (1 + np.exp(-logits.T)), rel=1e-3, abs=1e-6)
    with pytest.raises(ValueError, match="other features"):
        read_forest(tmp_path / "first.onnx", Layout(WIDTH, 4, "4567"))


def test_thinned_rows_stand_for_all(tmp_path):
    write_samples(tmp_path, count=20_000)
    samples = read([tmp_path / "repository0.ranker"], LAYOUT, np.random.default_rng(1))
    assert len(samples.rows) < 15_000
    assert samples.weights.sum() == pytest.approx(20_000, rel=0.05)


def test_a_file_of_another_layout_is_refused(tmp_path):
    (tmp_path / "some.ranker").write_bytes(bytes(25))
    with pytest.raises(ValueError, match="mine it again"):
        read([tmp_path / "some.ranker"], LAYOUT, np.random.default_rng(1))
