"""Shows a student's code at work: replays, figures and the debugger. No test run imports it."""

SCENES_FILE = "scenes.py"
