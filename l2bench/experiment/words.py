"""Every word on the page that is not a phase's own, so that a config can translate it."""

from typing import Annotated

from pydantic import Field

from l2bench.study.config import Section

Text = Annotated[str, Field(min_length=1, max_length=50_000)]


class Words(Section):
    language: Text = "en"
    welcome: Text = "Find a quiet place, and keep your headphones at hand."
    welcome_back: Text = "Welcome back. You will go on where you left off."
    start: Text = "Start"
    resume: Text = "Continue"
    someone_else: Text = "New participant"
    someone_else_warning: Text = "The last participant will not be able to go on. Start anew?"
    agree: Text = "I agree"
    decline: Text = "No, thanks"
    declined: Text = "You are not taking part. You can close this page."
    loading: Text = "Loading the sounds…"
    play_beeps: Text = "Play the beeps"
    count_beeps: Text = "How many beeps did you hear?"
    wrong_count: Text = "That is not right. Check your volume, and play them again."
    listen: Text = "Listen…"
    who_was_better: Text = "Who did it better?"
    left_pupil: Text = "The pupil on the left"
    right_pupil: Text = "The pupil on the right"
    which_sound: Text = "Which sound was it?"
    level: Text = "Level"
    score: Text = "Score"
    launch: Text = "Tap, click or press space"
    paused: Text = "Paused"
    well_played: Text = "Well played!"
    offline: Text = "No connection. Keep this page open: it will go on by itself."
    failed: Text = "Something went wrong. Reload the page, or tell the researcher."
    thanks: Text = "Thank you!"
    finished: Text = "All your answers are saved. Your participant code is"
