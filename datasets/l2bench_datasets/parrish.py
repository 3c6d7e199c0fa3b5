"""English-Spanish bilinguals label a continuum from /i/ to /u/."""

import pandas as pd

from l2bench import Study, fetch, make_study

ROOT = "kparrish92/qp_exp/2280407ff3a90a883c123de20012baa2786347fa/data/tidy"
TRIALS = f"{ROOT}/all_2afc.csv", "698534c000205a1ef6a48333c2400f27b0cee5899d33f66714027676213235ef"
SCORES = (
    f"{ROOT}/co_df_prof.csv",
    "9d8aa056d9c86deb3a4b3ea807ba8b1584f2e367b91470ac43e0052a40332bef",
)
# Of the author's eleven recordings, measured with Praat. F1 hardly varies (268-305 Hz).
F2 = [2222, 2130, 2030, 1898, 1785, 1660, 1542, 1463, 1399, 1295, 1200]
CODES = {"english": "en", "spanish": "es"}


def study() -> Study:
    """A group for each first language, and each language that listeners were told they heard."""
    columns = ["participant", "exp", "language", "step_cont", "response", "l1"]
    trials = pd.read_csv(fetch(*TRIALS), encoding="utf-8", usecols=columns)
    trials = trials[(trials["exp"] == "vowels") & trials["language"].isin(CODES)]
    listener, names = pd.factorize(trials["participant"])
    scores = pd.read_csv(fetch(*SCORES), encoding="utf-8", usecols=["participant", "score"])
    # One listener has two scores.
    lextale = scores.drop_duplicates().groupby("participant")["score"].mean().reindex(names)
    settings = {
        "name": "parrish-continuum",
        "description": "Bilinguals label an /i/-/u/ continuum, told that it is English or Spanish.",
        "citation": "Parrish, The categorization of L3 sounds in Spanish/English bilinguals during "
        "the initial stage of L3 acquisition (manuscript).",
        "licence": "None stated; the data are fetched from their author's repository.",
        "cues": ["f2"],
        "options": ["i", "u"],
        "languages": {code: {"inventory": f"{code}-men"} for code in CODES.values()},
        "groups": {
            f"{l1} told {told}": {"l1": l1, "l2": l2, "answers": "l1" if told == l1 else "l2"}
            for l1, l2 in (("en", "es"), ("es", "en"))
            for told in (l1, l2)
        },
    }
    responses = {
        "group": trials["l1"].str.lower().map(CODES) + " told " + trials["language"].map(CODES),
        "listener": listener + 1,
        "stimulus": trials["step_cont"].astype(int),
        "response": trials["response"].map({0: "i", 1: "u"}),
    }
    return make_study(
        settings,
        stimuli=pd.DataFrame({"stimulus": range(1, len(F2) + 1), "f2": F2}),
        responses=pd.DataFrame(responses),
        listeners=pd.DataFrame(
            {"listener": range(1, len(names) + 1), "proficiency": lextale.to_numpy()}
        ),
    )
