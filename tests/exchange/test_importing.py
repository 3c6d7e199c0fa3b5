"""Files as each program writes them, around one planted set of trials."""

import csv
import json
from unicodedata import normalize

import openpyxl
import pandas as pd
import parselmouth
import pytest
from hypothesis import given
from hypothesis import strategies as st
from parselmouth.praat import call

import l2bench
from l2bench import InputError
from l2bench.cli.assignments import parse_assignments
from l2bench.exchange.trigraphs import SYMBOLS
from tests.oracles import praat

F1 = {"s1": 300.5, "s2": 450.0, "s3": 1200.0}
HEARD = {
    "ann": [("s1", "i"), ("s2", "ɛ"), ("s3", "ɛ")],
    "bob": [("s2", "i"), ("s1", "i"), ("s3", "ɛ")],
}
TRUTH = [(who, F1[sound], said) for who in HEARD for sound, said in HEARD[who]]
ROWS = [(who, sound, said) for who in HEARD for sound, said in HEARD[who]]
KEY, PLACE = {"i": "f", "ɛ": "j"}, {"i": 0, "ɛ": 1}
KEYS = {"f": "i", "j": "ɛ"}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("formants.csv", ["file", "F1"], *((f"{sound}.wav", f1) for sound, f1 in F1.items()))


def write(name, *rows, **dialect):
    with open(name, "w", newline="", encoding="utf-8") as file:  # noqa: PTH123
        csv.writer(file, **dialect).writerows(rows)
    return name


def records(name, rows, **dialect):
    pd.DataFrame(rows, dtype=object).to_csv(name, index=False, **dialect)
    return name


def run(files, **options):
    return l2bench.import_study(files, "study", **{"stimuli": "formants.csv", **options})


def trials(result, columns=("listener", "f1", "response")):
    rows = result.study.responses.merge(result.study.stimuli, on="stimulus")
    return list(rows[list(columns)].itertuples(index=False, name=None))


def skipped(result):
    return result.skipped.groupby("reason")["rows"].sum().to_dict()


def refused(message, files, **options):
    with pytest.raises(InputError, match=message):
        run(files, **options)


def test_one_table_with_other_names(tmp_path):
    rows = [*ROWS, ("bob", "s1", ""), ("bob", "", "space")]
    name = write("t.csv", ["Subject", "Sound", "Answer", "RT"], *((*r, "0,5") for r in rows))
    result = run(name, rename={"answer": "response"})
    assert trials(result) == TRUTH and set(result.study.responses["rt"].astype(float)) == {0.5}
    assert skipped(result) == {"no response": 1, "no stimulus": 1}
    assert "Answer" in repr(result) and "no response" in repr(result)
    refused("exists already", name, rename={"answer": "response"})


def test_a_file_per_listener_each_with_its_own_decimal_mark(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/ann.csv").write_text("f1;response\n300,5;i\n450;ɛ\n1.200;ɛ\n", "utf-16")
    write("data/bob.tsv", ["f1", "response"], [450, "i"], [300.5, "i"], [1200, "ɛ"], delimiter="\t")
    assert trials(run("data", stimuli=None)) == TRUTH


def test_a_workbook_with_a_title_and_numbers_as_labels():
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("trials")
    for row in [["Vowels"], [], ["listener", "stimulus", "response"]]:
        sheet.append(row)
    for who, sound, said in ROWS:
        sheet.append([who, sound, PLACE[said]])
    book.save("t.xlsx")
    assert trials(run("t.xlsx", codes={0: "i", 1: "ɛ"})) == TRUTH


def psychopy(who, wrap=str, practice=False):
    about = {"participant": who, "psychopyVersion": "2024.2.4", "": None}
    rows = [{"welcome.keys": "space"}]
    rows += [{"practice.thisN": 0, "wav": "s1.wav", "key.keys": "j"}] * practice
    rows += [
        {"trials.thisN": n, "wav": f"sounds\\{sound}.wav", "key.keys": wrap(KEY[said]), "key.rt": 1}
        for n, (sound, said) in enumerate(HEARD[who])
    ]
    rows += [{"trials.thisN": 3, "wav": "sounds\\s1.wav", "key.keys": "None"}]
    return records(f"{who}_vowels.csv", [row | about for row in rows], encoding="utf-8-sig")


def test_psychopy_with_a_session_that_ended_in_the_instructions():
    records("cy_vowels.csv", [{"welcome.keys": "space", "participant": "cy", "expName": "x"}])
    psychopy("ann"), psychopy("bob", lambda key: str([key]))
    result = run("*_vowels.csv", codes=KEYS, keep="key.rt", rename={"key.keys": "response"})
    assert trials(result) == TRUTH and "key.rt" in result.study.responses
    assert "cy_vowels.csv has no trials." in result.notes
    assert skipped(result) == {"no stimulus": 2, "no response": 3}


def test_psychopys_response_is_found_and_practice_is_pointed_out():
    files = [psychopy(who, practice=True) for who in HEARD]
    kept = l2bench.import_study(files, "all", stimuli="formants.csv", skip={"wav": "sounds*s1.wav"})
    assert any("practice, trials" in note for note in kept.notes)
    assert trials(run(files, codes=KEYS, skip={"practice.thisN": "*"})) == TRUTH


def test_psychopy_mistakes():
    refused("several responses", psychopy("ann", lambda key: str([key, "f"])))
    refused(
        r"row 4 \(and 1 more\), column 'key.keys': 'j' is none", psychopy("ann"), codes={"f": "i"}
    )
    refused("Unknown column 'practise.thisN'", psychopy("ann"), skip={"practise.thisN": "*"})


def jspsych(who, response="response", shuffled=False):
    rows = [{"trial_type": "html-button-response", "stimulus": "<p>Hello,\n go</p>", response: 0}]
    for n, (sound, said) in enumerate(HEARD[who]):
        buttons = ["<b>i</b>", "ɛ"][:: -1 if shuffled and n % 2 else 1]
        row = {"trial_type": "audio-button-response", "stimulus": f"audio/{sound}.mp3"}
        rows.append(row | {response: buttons.index("ɛ" if said == "ɛ" else "<b>i</b>")})
        rows[-1] |= {"choices": buttons} if shuffled else {}
    rows.append({"trial_type": "audio-button-response", "stimulus": "audio/s1.mp3", response: None})
    return [row | {"trial_index": i, "time_elapsed": 900 * i} for i, row in enumerate(rows)]


@pytest.mark.parametrize("response", ["response", "button_pressed"])
def test_jspsych_buttons_count_from_zero(response):
    for who in HEARD:
        records(f"{who}.csv", jspsych(who, response), na_rep="null", quoting=csv.QUOTE_ALL)
    files = ["ann.csv", "bob.csv"]
    refused("counted from 0", files)
    refused("counted from 0", files, codes={1: "i", 2: "ɛ"})
    result = run(files, codes={0: "i", 1: "ɛ"})
    assert trials(result) == TRUTH and skipped(result) == {"not a trial": 2, "no response": 2}


def test_jspsych_places_that_pandas_saved_as_decimals():
    pd.DataFrame(jspsych("ann")).assign(subject="ann").to_csv("t.csv")
    assert trials(run("t.csv", codes={0: "i", 1: "ɛ"})) == TRUTH[:3]


def test_jspsych_json_with_shuffled_buttons(tmp_path):
    for who in HEARD:
        (tmp_path / f"{who}.json").write_text(json.dumps(jspsych(who, shuffled=True)))
    assert trials(run("*.json")) == TRUTH


def test_a_second_question_about_a_sound_is_not_taken_for_a_response():
    rows = jspsych("ann")
    rows = [row | {"id": "s1"} for row in rows]
    refused("several trial types", records("t.csv", rows), rename={"id": "stimulus"})


def gorilla(version):
    def row(kind, response, **more):
        zones = {"response": "response_button_text", "info": "content_web_audio"}
        if version == 1:
            how = {"Zone Type": zones.get(kind, ""), "Timed Out": 1 if kind == "timedOut" else ""}
        else:
            how = {"Response Type": kind}
        return {"Event Index": 1, "Response": response, "Screen Name": "ask", **how, **more}

    rows, column = [], "audio" if version == 1 else "Spreadsheet: audio"
    for who, heard in HEARD.items():
        me = {"Participant Private ID": who, "Participant Public ID": "secret"}
        rows.append(row("continue", "", **me, **{"Trial Number": "BEGIN TASK"}))
        for n, (sound, said) in enumerate([*heard, ("s1", None)]):
            trial = me | {"Trial Number": n, column: f"{sound}.mp3"}
            rows.append(row("info", "AUDIO PLAY REQUESTED", **trial))
            rows.append(row("response" if said else "timedOut", said or "", **trial))
            rows += [row("response", "i", **trial)] * (n == 2)
    return [*rows, {"Event Index": "END OF FILE"}]


@pytest.mark.parametrize("version", [1, 2])
def test_gorilla(version, tmp_path):
    rows = gorilla(version)
    rated = [rows[2] | {"Screen Name": "rate", "Response": 5}, *rows]
    refused("several questions.*Screen Name", records("rated.csv", rated))
    result = run(records("t.csv", rows))
    assert trials(result) == TRUTH
    assert skipped(result) == {"not a trial": 11, "a later attempt": 2, "no response": 2}
    assert "secret" not in (tmp_path / "study/responses.csv").read_text("utf-8")


def results_mfc(who, heard):
    lines = [f'"{sound}" "{said.replace("ɛ", chr(92) + "ef")}" 4 0.7' for sound, said in heard]
    results = praat.read(f'"ooTextFile"\n"ResultsMFC 2"\n{len(lines)}\n' + "\n".join(lines) + "\n")
    results.name = who
    return results


@pytest.mark.parametrize("how", ["TEXT", "SHORT_TEXT", "collection", "table", "tabs", "commas"])
def test_praats_own_files_of_an_unfinished_experiment(how, tmp_path):
    objects = [results_mfc(who, [*heard, ("s1", "")]) for who, heard in HEARD.items()]
    name, options = tmp_path / "all.txt", {}
    if how.endswith("TEXT"):
        for thing in objects:
            thing.save(f"{thing.name}.ResultsMFC", how)
        name = "*.ResultsMFC"
    elif how == "collection":
        parselmouth.praat.run(objects, f'Save as text file: "{name}"')
    else:
        save = {"table": "text", "tabs": "tab-separated", "commas": "comma-separated"}[how]
        call(call(objects, "Collect to Table"), f"Save as {save} file...", str(name))
    if how == "tabs":
        refused("also a SAMPA label", name)
        options = {"missing": "?"}
    result = run(name, **options)
    assert trials(result) == TRUTH and skipped(result) == {"no response": 2}
    assert set(result.study.responses["rating"]) == {4}


def test_a_question_mark_can_be_a_label():
    name = write("t.tsv", ["stimulus", "response"], ["s1", "?"], ["s2", "t"], delimiter="\t")
    assert trials(run(name, options="?,t"), ["response"]) == [("?",), ("t",)]


def test_triplets_of_experiment_mfc():
    results_mfc("ann", [("s1,s2,s3", "a"), ("s3,s2,s1", "b")]).save("t.txt", "TEXT")
    found = trials(run("t.txt", triplet="axb"), ["a", "stimulus", "b", "response"])
    assert found == [("s1.wav", "s2.wav", "s3.wav", "a"), ("s3.wav", "s2.wav", "s1.wav", "b")]


def test_every_trigraph_is_praats():
    text = " ".join(SYMBOLS).replace('"', '""')
    script = f'writeInfo: backslashTrigraphsToUnicode$("{text}")'
    assert parselmouth.praat.run(script, capture_output=True)[1].split() == list(SYMBOLS.values())


def test_arff_with_weights_comments_and_missing_values(tmp_path):
    (tmp_path / "t.arff").write_text(
        "% vowels\n@RELATION v\n@ATTRIBUTE 'F1' NUMERIC\n@attribute vowel {A, a, '?'}\n@DATA\n"
        "300, A, {3}\n400,a % sure\n500,'?'\n500,?\n"
    )
    found = trials(run("t.arff", stimuli=None), ["f1", "response", "count"])
    assert found == [(300, "A", 3), (400, "a", 1), (500, "?", 1)]


def test_a_wide_table_keeps_case_and_unused_labels():
    rows = [["s1", 3, "", 1, 0, 4], ["s2", "-", 2, 0, 0, 2], ["Total", 3, 2, 1, 0, 6]]
    result = run(write("t.csv", ["", "A", "a", "b", "n", "Total"], *rows), wide=True)
    found = trials(result, ["f1", "response", "count"])
    assert found == [(300.5, "A", 3), (300.5, "b", 1), (450, "a", 2)]
    assert result.study.config.options == ("A", "a", "b", "n")


def test_groups_of_a_wide_table_have_their_own_labels():
    rows = [["es", 300, 3, 1, ""], ["es", 500, 1, "", ""], ["nl", 300, 1, "", 2]]
    study = run(write("t.csv", ["group", "f1", *"ieI"], *rows), wide=True, stimuli=None).study
    assert [s.options for s in study.option_sets] == [("e", "i"), ("I", "i")]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["s1", 0.25, 0.75, 0]], r"row 2, column 'i': '0.25' is not a whole number"),
        ([["s1", 1, -1, 0]], "row 2, column 'e': '-1' is negative"),
        ([["s1", 1, 2, 3], ["s2", 4, 1, 5]], "'N' is the sum of the others"),
    ],
)
def test_a_wide_table_needs_counts(rows, message):
    refused(message, write("t.csv", ["stimulus", "i", "e", "N"], *rows), wide=True)


def test_keys_that_were_counterbalanced():
    rows = [["s1", "f", "i", "ɛ"], ["s2", "f", "ɛ", "i"], ["s3", "j", "ɛ", "i"]]
    name = write("t.csv", ["stimulus", "response", "Left", "Right"], *rows)
    result = run(name, codes={"f": "{left}", "j": "{right}"})
    assert trials(result, ["response"]) == [("i",), ("ɛ",), ("i",)]


def test_composed_and_decomposed_spellings_are_one():
    write("formants.csv", ["stimulus", "f1"], [normalize("NFD", "é"), 300])
    rows = [["é", "ã"], ["é", normalize("NFD", "ã")], ["é", "a"]]
    found = trials(run(write("t.csv", ["stimulus", "response"], *rows)), ["response"])
    assert found == [("ã",), ("ã",), ("a",)]


def test_seconds_and_milliseconds_are_not_mixed(tmp_path):
    header = ["f1", "duration", "response"]
    name = write("a.csv", header, [300, 0.1, "i"], [700, 0.2, "a"])
    refused("different units.*--units", name, stimuli=None, l1="es", l2="nl")
    other = write("b.csv", header, [300, 100, "i"], [700, 200, "a"])
    refused("different units.*a.csv.*b.csv", [name, other], stimuli=None)
    assert not (tmp_path / "study").exists()
    result = run(name, stimuli=None, l1="es", l2="nl", units={"duration": "s"})
    assert list(result.summary.languages["learned_from"]) == ["inventory es", "inventory nl"]


def test_groups_exposure_and_listeners():
    rows = [(*row, "L2" if row[0] == "bob" else "L1") for row in ROWS]
    tokens = [["xx", "i", 300], ["xx", "\\ef", 600]]
    result = run(
        write("t.csv", ["listener", "stimulus", "response", "group"], *rows),
        exposure=write("e.csv", ["Language", "Vowel", "F1"], *tokens),
        listeners=write("l.csv", ["participant", "years"], ["ann", 0], ["bob", 3]),
        rename={"vowel": "category"},
        groups={"L1": "xx", "L2": "es,xx"},
    )
    assert result.study.config.groups["L2"].languages == ("es", "xx")
    assert list(result.summary.languages.iloc[0]) == ["xx", "2 exposure rows", "i ɛ"]
    assert list(result.study.listeners["years"]) == ["0", "3"]


@pytest.mark.parametrize(
    ("formants", "played", "message"),
    [
        ([["s1", 300]], ["s1", "s9"], "row 3, column 'stimulus': 's9' is not in formants.csv"),
        ([["a", 300]], ["m/a.wav", "f/a.wav"], "is not in formants.csv"),
        ([["m/a.wav", 300]], ["f/a.wav", "f/a.wav"], "is not in formants.csv"),
        ([["s1", 300], ["s1", 310]], ["s1", "s1"], "row 3, column 'file': 's1' is listed twice"),
        ([["s1", "--undefined--"]], ["s1", "s1"], "formants.csv, row 2.*number is missing"),
    ],
)
def test_a_doubtful_join_is_refused(formants, played, message):
    write("formants.csv", ["file", "f1"], *formants)
    refused(message, write("t.csv", ["stimulus", "response"], *zip(played, "ie", strict=True)))


def test_a_missing_cue_is_an_error_and_not_a_skipped_row():
    name = write("t.csv", ["f1", "response"], [300, "i"], ["", "e"], [500, "e"])
    refused("row 3, column 'f1': the number is missing", name, stimuli=None)


def test_doubts_become_notes():
    header = ["listener", "stimulus", "response"]
    write("a.csv", header, ["p1", "s1", "i"]), write("b.csv", header, ["p1", "s2", "NA"])
    notes = " ".join(run(".", skip={"stimulus": "practise*"}).notes)
    assert "several files is one person: p1" in notes and "matched no row" in notes
    assert "'NA' counts as a response" in notes


def test_remarks_and_x_sampa_in_a_wide_table():
    rows = [["s1", "noisy", 1, 2, 0], ["s2", "", 3, 1, 1]]
    study = run(write("t.csv", ["stimulus", "notes", "r\\", "v", "\\sh"], *rows), wide=True).study
    assert study.config.options == ("r\\", "v", "ʃ")


def test_a_copy_of_a_file_is_not_counted_twice():
    files = [
        write(name, ["listener", "stimulus", "response"], *ROWS) for name in ("a.csv", "b.csv")
    ]
    refused("the same trials", files)


def test_an_error_names_the_file_among_many():
    files = [write(f"{x}.csv", ["stimulus", "response"], ["s1", "i"], ["s2", x]) for x in "ex"]
    refused("row 3 of x.csv", files, options="i,e")


LABEL = st.text("aAɛ2@?{}:;'\"=+-0 ,", min_size=1, max_size=3).map(str.strip).filter(len)


@given(
    st.lists(LABEL, min_size=2, max_size=4, unique=True),
    st.lists(
        st.floats(-3000, 3000).map(lambda x: round(x, 3)), min_size=4, max_size=4, unique=True
    ),
)
def test_any_labels_and_cues_survive_an_import(tmp_path_factory, labels, cues):
    folder = tmp_path_factory.mktemp("trip")
    rows = [
        {"stimulus": x, "vot": cue, "response": x} for x, cue in zip(labels, cues, strict=False)
    ]
    (folder / "t.json").write_text(json.dumps(rows))
    result = l2bench.import_study(folder / "t.json", folder / "study")
    assert trials(result, rows[0]) == [tuple(row.values()) for row in rows]
    cells = csv.reader((folder / "study/responses.csv").read_text("utf-8-sig").splitlines())
    assert not any(len(cell) > 1 and cell[0] in "=+-@" for row in cells for cell in row)


def test_assignments_on_the_command_line():
    assert parse_assignments(["f=i,j=e", ",=a", "==@,x="], "--code") == {
        **{"f": "i", "j": "e", ",": "a", "=": "@", "x": ""}
    }
    assert parse_assignments(["a=1,2,b=3", "a=4"], "--only", lists=True) == {"a": "1,2,4", "b": "3"}
    for wrong in (["f"], ["f=i,j"], ["f=i", "f=e"]):
        with pytest.raises(InputError):
            parse_assignments(wrong, "--code")
