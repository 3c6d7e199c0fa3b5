"""A short experiment, the real server around it, and simulated participants who speak HTTP."""

import http.client
import json
import subprocess
import sys
import time
from io import BytesIO
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import parselmouth
import soundfile

HEAD = """
[listeners]
l1 = "nl"

[study]
simulated = true

[stimuli.step]
f1 = { from = 576, to = 884, steps = 8 }
f2 = 1575
duration = 100
category = ["ɛ", "ɛ", "ɛ", "ɛ", "a", "a", "a", "a"]
"""
CONSENT = """
[phases.consent]
task = "consent"
text = "May we?"
"""
CLASSROOM = """
[phases.{}]
task = "classroom"
stimuli = ["step-1", "step-4", "step-8"]
prototypes = ["step-2", "step-7"]
pause = 0
"""
GAME = """
[phases.game]
task = "game"
stimuli = ["step-2", "step-5", "step-7"]
frequencies.bimodal = [2, 0, 2]
frequencies.unimodal = [1, 2, 1]
levels = 2
"""
LABELS = """
[phases.labels]
task = "identification"
stimuli = ["step-1", "step-8"]
options = ["ɛ", "a", "ɪ"]
pause = 0
"""
SHORT = HEAD + CONSENT + CLASSROOM.format("pre") + GAME + CLASSROOM.format("post") + LABELS
PATIENCE = 120  # seconds, after which a test gives up


def formants(sound):
    """F1 and F2 by Praat's standard analysis of a man's voice, as medians over the vowel."""
    track = sound.to_formant_burg(maximum_formant=5000)
    return [np.nanmedian([track.get_value_at_time(n, t) for t in track.ts()]) for n in (1, 2)]


def step_heard(samples, rate):
    """Which step of the continuum in HEAD a sound is, by ear."""
    f1 = formants(parselmouth.Sound(np.array(samples, float), rate))[0]
    return round((f1 - 576) / 44) + 1


def read_csv(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


class Server:
    """`l2bench experiment serve` on a loopback port, which it keeps over restarts."""

    def __init__(self, folder, *arguments):
        self.folder, self.arguments, self.port = folder, arguments, 0
        self.database = folder / "experiment.sqlite"
        self.start()

    def start(self):
        command = ["experiment", "serve", *self.arguments, "--port", str(self.port)]
        with (self.folder / "server.log").open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "l2bench", *command],
                cwd=self.folder,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self.address = self.process.stdout.readline().strip()
        assert self.address.startswith("http://127.0.0.1:"), self.log
        self.port = urlsplit(self.address).port

    def kill(self):
        self.process.kill()
        self.process.communicate()

    @property
    def log(self):
        return (self.folder / "server.log").read_text()

    def send(self, method, path, body=None, token=""):
        """Like the page, tries again while the server is away."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
            try:
                connection.request(method, path, body, {"Authorization": f"Bearer {token}"})
                response = connection.getresponse()
                return response.status, response.read()
            except (OSError, http.client.HTTPException):
                time.sleep(0.3)
            finally:
                connection.close()
        raise TimeoutError(path)


class InProcess:
    """The same requests, to the app without a socket."""

    def __init__(self, app):
        self.client = app.test_client()

    def send(self, method, path, body=None, token=""):
        headers = {"Authorization": f"Bearer {token}"}
        response = self.client.open(path, method=method, data=body, headers=headers)
        return response.status_code, response.get_data()


class SimulatedParticipant:
    def __init__(self, server):
        self.server = server
        experiment = json.loads(server.send("GET", "/api/experiment")[1])
        self.token = experiment["token"]
        self.phases = {phase["name"]: phase for phase in experiment["phases"]}
        progress = self.progress()
        self.listener, self.steps = progress["listener"], progress["steps"]

    def progress(self):
        return json.loads(self.server.send("PUT", "/api/participant", token=self.token)[1])

    def answer(self, step, choice=None, **more):
        body = json.dumps({"step": step, "choice": choice, **more})
        return self.server.send("POST", "/api/answers", body, self.token)[0]

    def offered(self, step):
        phase = self.phases[self.steps[step]["phase"]]
        fixed = {"consent": ["agreed"], "classroom": ["left", "right"]}
        return phase.get("options") or fixed.get(phase["task"], [None])

    def hear(self, address):
        return step_heard(*soundfile.read(BytesIO(self.server.send("GET", f"/{address}")[1])))

    def finish(self, until=None):
        for step in range(len(self.steps))[:until]:
            assert self.answer(step, self.offered(step)[0]) == 200
