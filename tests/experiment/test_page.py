"""The page in real Chromium. The simulated participant listens to what Web Audio plays."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import l2bench
from tests.experiment.lab import (
    CLASSROOM,
    CONSENT,
    GAME,
    HEAD,
    LABELS,
    PATIENCE,
    step_heard,
)

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
MARKUP = "<img src=x onerror=alert(1)> & <b>bold</b>"
CHECK = '[phases.check]\ntask = "sound-check"\n'
EAR = """
window.heard = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function () {
  const speaker = document.querySelector(".speaking")?.getAttribute("class");
  heard.push({ speaker, buffer: this.buffer });
  start.call(this);
};
"""
# Follows the ball once a frame, so that it never misses, however slow the machine is.
AUTOPILOT = """(hits) => new Promise(function follow(resolve) {
  const pause = () => dispatchEvent(new KeyboardEvent("keydown", { code: "Escape" }));
  if (heard.length >= hits) return resolve(pause());
  const { x, width } = document.querySelector(".ball").getBoundingClientRect();
  dispatchEvent(new PointerEvent("pointermove", { clientX: x + width / 2 }));
  dispatchEvent(new PointerEvent("pointerup"));
  requestAnimationFrame(() => follow(resolve));
})"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    visitors = []

    def open_page(server, **device):
        visitors.append(Visitor(browser.new_context(**device), server))
        return visitors[-1]

    yield open_page
    for visitor in visitors:
        visitor.page.context.close()
        assert not visitor.faults


class Visitor:
    def __init__(self, context, server):
        context.set_default_timeout(1000 * PATIENCE)
        context.add_init_script(EAR)
        self.page, self.faults = context.new_page(), []
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on("request", lambda r: r.url.startswith(server.address) or self.faults.append(r))
        self.page.goto(server.address)

    def press(self, card, label):
        self.page.locator(f".card.{card}").get_by_role("button", name=label, exact=True).click()

    def resume(self):
        self.page.reload()
        self.press("welcome", "Continue")
        self.press("intro", "Continue")

    def until(self, condition):
        self.page.wait_for_function(f"() => {condition}")

    def at(self, done):
        self.until(f"document.querySelector('.stage progress')?.value === {done}")

    def sounds(self):
        """Those played since the last call, each as who spoke, samples and rate."""
        return self.page.evaluate(
            """heard.splice(0).map(({ speaker, buffer }) =>
                 [speaker, buffer.getChannelData(0).join(), buffer.sampleRate])"""
        )

    def steps(self):
        return [(who, step_heard(samples.split(","), rate)) for who, samples, rate in self.sounds()]

    def trial(self, done):
        self.at(done)
        self.until("document.querySelector('.stage [aria-disabled=false]')")
        return self.steps()

    def judge(self, done):
        """The better pupil's side, and the row that the export should get."""
        (teacher, x), *pupils = self.trial(done)
        assert "teacher" in teacher
        said = {who.split()[1]: step for who, step in pupils}
        side = min(said, key=lambda side: abs(said[side] - x))
        side_of_a = min(said, key=said.get)
        return side, [f"step-{x}", f"step-{said[side]}", side_of_a, next(iter(said))]


def trials(rows):
    return rows[["stimulus", "response", "side_of_a", "first_side"]].to_numpy().tolist()


def test_a_whole_experiment_is_played_exported_and_scored(serve, visit, export, tmp_path):
    consent = CONSENT.replace("May we?", MARKUP)
    phases = consent + CHECK + CLASSROOM.format("pre") + GAME + CLASSROOM.format("post") + LABELS
    visitor, expected = visit(serve(f'title = "{MARKUP}"' + HEAD + phases)), []
    page = visitor.page

    assert page.inner_text("h1") == page.title() == MARKUP
    visitor.press("welcome", "Start")
    assert page.inner_text(".consent p") == MARKUP
    second_click = "agree => agree.dispatchEvent(new MouseEvent('click', { detail: 2 }))"
    page.get_by_text("I agree").evaluate(second_click)  # of a double click on Start
    assert page.is_visible(".consent")
    visitor.press("consent", "I agree")

    for is_right in (False, True):
        visitor.press("sound-check", "Play the beeps")
        page.wait_for_selector("text=How many beeps")
        ((_, samples, rate),) = visitor.sounds()
        beeps = count_beeps(samples.split(","), rate)
        visitor.press("sound-check", str(beeps if is_right else beeps - 1))

    visitor.press("intro", "Start")
    for done in range(3):
        side, row = visitor.judge(done)
        page.click(f".pupil.{side}")
        expected.append(row)

    visitor.press("intro", "Start")
    page.mouse.move(0, 300)
    visitor.until("document.querySelector('.bat').x.baseVal.value === 0")
    page.keyboard.down("ArrowRight")
    visitor.until("document.querySelector('.bat').x.baseVal.value > 50")
    page.keyboard.up("ArrowRight")
    for done in (2, 4):
        page.evaluate(AUTOPILOT, 2)
        expected += [[f"step-{step}", "", "", ""] for _, step in visitor.steps()]
        if done == 2:
            visitor.at(2)
            visitor.resume()
            assert page.text_content(".level") == "Level 2"

    visitor.press("intro", "Start")
    for done in range(3):
        side, row = visitor.judge(done)
        page.keyboard.press(f"Arrow{side.title()}")
        expected.append(row)

    visitor.press("intro", "Start")
    for done in range(2):
        ((_, step),) = visitor.trial(done)
        page.keyboard.press("1") if step == 1 else page.click(".label:has-text('a')")
        expected.append([f"step-{step}", "ɛ" if step == 1 else "a", "", ""])

    code = page.inner_text(".finished code")
    rows = export()
    assert trials(rows) == expected and set(rows["listener"]) == {code}
    scores = l2bench.compare(tmp_path / "study", ["nb"]).scores.query("learner == 'nb'")
    assert sorted(scores.groupby("group")["responses"].max()) == [2, 6]  # labels, and classroom
    assert np.isfinite(scores["log_likelihood"]).all()

    visitor.press("finished", "New participant")
    visitor.press("welcome", "Start")
    visitor.press("consent", "No, thanks")
    page.wait_for_selector(".declined")
    again = l2bench.export_experiment(tmp_path / "experiment.sqlite", tmp_path / "again")
    assert len(again.listeners) == 1 and not again.notes


def count_beeps(samples, rate):
    loud = np.flatnonzero(np.abs(np.array(samples, float)) > 0.01)
    return 1 + int((np.diff(loud) > rate / 10).sum())


def test_a_phone_loses_and_repeats_nothing_through_reloads_outages_and_a_kill(serve, visit, export):
    server = serve(HEAD + CLASSROOM.format("pre") + "repeats = 2" + GAME)
    visitor, expected = visit(server, **PHONE), []
    page = visitor.page

    def answer(done):
        side, row = visitor.judge(done)
        page.tap(f".pupil.{side}")
        expected.append(row)

    def lose_reply(route):
        route.fetch()
        route.abort()

    visitor.press("welcome", "Start")
    visitor.press("intro", "Start")
    answer(0)

    before = visitor.trial(1)
    visitor.resume()  # in the middle of a trial
    assert visitor.judge(1)[1][0] == f"step-{before[0][1]}"
    visitor.resume()

    page.route("**/api/answers", lose_reply, times=1)  # stored, but the page does not know
    answer(1)

    visitor.at(2)
    page.route("**/api/answers", lambda route: route.abort())  # not stored, and the page is closed
    answer(2)
    page.wait_for_selector("#offline:visible")
    page.goto("about:blank")
    page.unroute("**/api/answers")
    page.goto(server.address)
    visitor.resume()

    visitor.at(3)
    server.kill()
    answer(3)
    page.wait_for_selector("#offline:visible")
    server.start()
    answer(4)

    visitor.at(5)
    other = page.context.new_page()  # a second tab takes over, and the first steps back
    other.goto(server.address)
    other.get_by_role("button", name="Continue").click()
    page.wait_for_selector(".welcome")
    other.close()
    visitor.resume()
    answer(5)

    visitor.press("intro", "Start")
    page.touchscreen.tap(1, 400)
    visitor.until("document.querySelector('.bat').x.baseVal.value === 0")
    visitor.until("document.querySelector('.ball').cy.baseVal.value < 500")
    assert page.evaluate("document.documentElement.scrollWidth <= 360")
    assert trials(export())[:6] == expected


RULES = """async () => {
  const { Arena } = await import("/arena.js");
  let seed = 1;
  Math.random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
  return [0, 1, 2, 3].map((level) => {
    const arena = new Arena(level, 4);
    const strength = arena.bricks.reduce((most, brick) => Math.max(most, brick.strength), 0);
    let [hits, seconds, misses, fire, inside] = [0, 0, -1, false, true];
    for (; hits < 128 && seconds < 3600; seconds += 0.05) {
      misses += arena.waiting;
      arena.launch();
      arena.moveBat(arena.ball.x + 20 * (Math.random() - 0.5));
      hits += arena.advance(0.05);
      fire ||= arena.fire > 0;
      inside &&= arena.ball.x > 0 && arena.ball.x < 480 && arena.ball.y > 0;
    }
    return { hits, seconds, misses, fire, inside, strength, speed: arena.speed, bat: arena.bat.width };
  });
}"""


def test_every_level_can_be_played_out_and_is_harder_than_the_last(browser):
    static = Path(l2bench.__file__).parent / "experiment" / "static"
    page = browser.new_page()
    page.route("**/*", lambda route: route.fulfill(path=static / route.request.url.split("/")[-1]))
    page.goto("http://localhost/page.css")  # answered by the route, without a socket
    levels = pd.DataFrame(page.evaluate(RULES))
    assert (levels["hits"] == 128).all() and (levels["seconds"] < 420).all()
    assert levels["inside"].all() and levels["fire"].all() and not levels["misses"].any()
    assert (levels["speed"].diff()[1:] > 0).all() and (levels["bat"].diff()[1:] < 0).all()
    assert list(levels["strength"]) == [1, 2, 2, 2]
