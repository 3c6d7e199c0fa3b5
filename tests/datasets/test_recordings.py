import shutil
from hashlib import sha256

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

import l2bench
from l2bench import InputError
from l2bench.exposure.languages import Languages
from l2bench.exposure.space import FrameSpace
from l2bench.plugin.registry import Registry
from l2bench.sounds.textgrids import read_tiers
from l2bench_datasets import geomphon, millet2019
from l2bench_datasets.replays import espeak, gong2011
from l2bench_datasets.replays.gong2011_claims import claims
from l2bench_plugins.hmm import PhoneModels
from tests.oracles.markov import random_model, vcv_corpus

needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs eSpeak NG")


@pytest.fixture(scope="module")
def millet(mirror):
    return l2bench.load_study("millet2019")


def trials(study):
    """With the sound that matches X, the other one, and whether the answer was right."""
    rows = study.responses.astype(dict.fromkeys(["stimulus", "a", "b", "group"], str))
    category = dict(zip(study.stimuli["stimulus"], study.stimuli["category"], strict=True))
    first = rows["a"].map(category) == rows["stimulus"].map(category)
    return rows.assign(
        file_X=rows["stimulus"],
        file_TGT=rows["a"].where(first, rows["b"]),
        file_OTH=rows["b"].where(first, rows["a"]),
        category=rows["stimulus"].map(category),
        right=first == (rows["response"] == "a"),
    )


def test_millet2019_gives_the_published_figures(millet, mirror):
    rows = trials(millet)
    assert rows.groupby("group")["listener"].nunique().tolist() == [50, 26]
    assert rows.groupby("group")["right"].mean().round(3).tolist() == [0.695, 0.722]
    assert (len(millet.stimuli), len(millet.exposure)) == (299, 1926 - 299)
    assert not set(millet.stimuli["features"]) & set(millet.exposure["features"])
    keys = ["file_X", "file_TGT", "file_OTH"]
    humans = rows.pivot_table("right", keys, "group").reset_index()
    both = pd.read_csv(mirror / millet2019.ROOT / "data/English_1501_vtln_kl_div_final.csv").merge(
        humans
    )
    delta = both["distance_OTH"] - both["distance_TGT"]
    assert [round(spearmanr(delta, both[g])[0], 2) for g in ("english", "french")] == [0.37, 0.38]


@pytest.mark.parametrize(("name", "language"), [("Maureen", "fr"), ("Jeremy", "eng")])
def test_millet2019_frames_last_as_long_as_their_words(millet, mirror, name, language):
    root = mirror / millet2019.ROOT
    grid = root / f"Stimuli/textgrids/{name}_ABX_{language.upper()}_corrected.TextGrid"
    known = set(pd.read_csv(mirror / millet2019.TOKENS[0])["int_name"])
    words = [word for word in read_tiers(grid, None)["word"] if word.text in known]
    frames = [len(millet.arrays[f"{name.lower()}_{language}_{i + 1}"]) for i in range(len(words))]
    seconds = [word.end - word.start for word in words]
    assert len(words) > 200 and np.array(frames) * millet2019.STEP == pytest.approx(
        seconds, abs=0.06
    )


def test_millet2019_vowels_of_held_out_talkers(millet):
    languages = Languages(millet, Registry(()))
    rows, x = languages.recorded["en"], FrameSpace(languages, per_talker=True).recorded("en")
    y, phones, said = (
        rows["category"].to_numpy(str),
        rows["phones"].str.split().to_numpy(),
        x.copy(),
    )
    for talker in rows["talker"].unique():
        test = (rows["talker"] == talker).to_numpy()
        hmm = l2bench.make_learner("hmm").fit(x[~test], y[~test], phones=phones[~test])
        said[test] = hmm.classes_[hmm.predict_proba(x[test]).argmax(axis=1)]
    right = pd.Series(said == y)
    assert right.mean() > 0.83 and right.groupby(y).mean().mean() > 0.85


def test_hmm_keeps_its_documented_rank_correlations(millet):
    scores = l2bench.compare(millet, "hmm").scores.query("learner == 'hmm'")
    assert scores["rank_correlation"].tolist() == pytest.approx([0.38, 0.45], abs=0.02)
    assert (scores["fitted"] == 4).all()


def test_geomphon(mirror):
    study = l2bench.load_study("geomphon-vcv")
    rows = trials(study)
    assert rows.groupby("group")["listener"].nunique().tolist() == [22, 19]
    consonants = rows[rows["category"].isin(geomphon.CONSONANTS.values())]
    assert consonants.groupby("group")["right"].mean().round(3).tolist() == [0.741, 0.826]
    assert not set(study.stimuli["audio"]) & set(study.exposure["audio"])
    scores = l2bench.compare(study, "dtw").scores.query("learner == 'dtw'")
    assert (scores["accuracy"] > 0.6).all()


@pytest.mark.parametrize(
    ("folder", "expected"),
    [
        (millet2019.CEPSTRA, millet2019.CEPSTRA_HASH),
        (geomphon.RECORDINGS, geomphon.RECORDINGS_HASH),
    ],
)
def test_a_folders_hash_is_that_of_the_published_files(mirror, folder, expected):
    paths = sorted(p for p in (mirror / folder).iterdir() if p.name != "maureen_fr_205.csv")
    lines = "".join(f"{sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in paths)
    assert sha256(lines.encode()).hexdigest() == expected


@needs_espeak
def test_synthetic_tokens_are_repeatable_and_carry_their_labels(tmp_path):
    study = espeak.study(tmp_path, talkers=3)
    before, rows, x = study.hashes(), study.exposure, study.frames["exposure"]
    assert study.config.simulated and "Synthetic" in study.config.description
    assert espeak.study(tmp_path, talkers=3).hashes() == before
    assert set(rows.groupby(["language", "category"], observed=True).size()) == {27}
    for _, own in rows.reset_index().groupby("language", observed=True):
        test = own["talker"] == own["talker"].iloc[0]
        heard, new = own[~test], own[test]
        hmm = l2bench.make_learner("hmm")
        hmm.fit(x[heard.index], heard["category"], phones=list(heard["phones"].str.split()))
        assert (
            hmm.classes_[hmm.predict_proba(x[new.index]).argmax(1)] == new["category"]
        ).mean() > 0.5


@needs_espeak
def test_an_unknown_voice_is_refused(tmp_path, monkeypatch):
    monkeypatch.setitem(
        espeak.LANGUAGES, "cmn", espeak.LANGUAGES["cmn"]._replace(talkers=["nobody"])
    )
    with pytest.raises(InputError, match="lacks the voice nobody"):
        espeak.study(tmp_path)


def test_without_espeak(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="Install eSpeak NG"):
        l2bench.replay("gong2011")


def planted(talkers="st"):
    """Two languages with the same labels and unrelated sounds."""
    rng, arrays, rows = np.random.default_rng(0), {}, []
    for language in "ab":
        x, y, phones, _ = vcv_corpus(
            rng, 3, 16, frames=(18, 24), model=random_model(rng, 18, 1, 12)
        )
        for i, frames in enumerate(x):
            arrays[f"{language}{i}"] = frames
            talker = talkers[i % len(talkers)]
            rows.append((language, y[i], " ".join(map(str, phones[i])), talker, f"{language}{i}"))
    table = pd.DataFrame(rows, columns=["language", "category", "phones", "talker", "features"])
    settings = {"name": "planted", "simulated": True, "groups": {x: {"l1": x} for x in "ab"}}
    return l2bench.make_study(settings, arrays, exposure=table)


def test_the_replay_never_tests_on_a_training_talker(monkeypatch):
    study, learn, predict = planted(), PhoneModels.partial_fit, PhoneModels.predict_log_proba
    rows, overlaps = study.exposure, []
    talker = {
        study.arrays[k][0, 0]: t for k, t in zip(rows["features"], rows["talker"], strict=True)
    }

    def partial_fit(self, X, y, sample_weight=None, phones=None):
        self.talkers = getattr(self, "talkers", set()) | {talker[x[0, 0]] for x in X}
        return learn(self, X, y, sample_weight, phones)

    def predict_log_proba(self, X):
        overlaps.append(bool(self.talkers & {talker[x[0, 0]] for x in X}))
        return predict(self, X)

    monkeypatch.setattr(PhoneModels, "partial_fit", partial_fit)
    monkeypatch.setattr(PhoneModels, "predict_log_proba", predict_log_proba)
    # The pipeline also asks monolinguals about the other language's exposure, for mappings only.
    monkeypatch.setattr("l2bench.learning.questions.Assimilate.__call__", lambda *_: np.zeros(1))
    result = l2bench.replay("gong2011", study, simulated_listeners=2)
    assert len(overlaps) > 100 and not any(overlaps)

    curves = result.tables["curves"]
    added = curves.query("design == 'separate' and amount == 8 and test == 'l2'").set_index("ratio")
    assert added.loc[[0, 1 / 4, 1, 4], ["l1_tokens", "l2_tokens"]].to_numpy().tolist() == [
        [8, 0],
        [8, 2],
        [8, 8],
        [2, 8],
    ]
    assert added["accuracy"][0] < 0.7 < 0.9 < added["accuracy"][1]
    assert len(result.figures()) == 4 and "claims are reproduced" in result.format()


def test_the_replay_says_what_a_study_lacks():
    with pytest.raises(InputError, match="at least two"):
        l2bench.replay("gong2011", planted("s"))
    with pytest.raises(InputError, match="needs recordings"):
        l2bench.replay("gong2011", "cutler2004")


def test_claims_hold_on_curves_like_the_papers_and_not_on_flat_ones():
    index = [["blended", "fixed total", "separate"], ["l2", "l1"], [25, 50, 100], gong2011.RATIOS]
    c = pd.MultiIndex.from_product(index, names=["design", "test", "amount", "ratio"]).to_frame(
        False
    )
    l1, l2 = c["amount"] / np.maximum(c["ratio"], 1), c["amount"] * np.minimum(c["ratio"], 1)
    learned = 0.4 + 0.5 * l2 / (l2 + np.where(c["design"] == "blended", 4, 12)) + 0.05 * (l1 > 0)
    kept = 0.9 - 0.1 * (c["design"] == "blended") * l2 / c["amount"]
    paper = c.assign(accuracy=learned.where(c["test"] == "l2", kept), right_l1=0.2, right_l2=0.2)
    assert all(claim.reproduced for claim in claims(paper))
    flat = c.assign(accuracy=0.5, right_l1=0.0, right_l2=np.nan)
    assert not any(claim.reproduced for claim in claims(flat))
