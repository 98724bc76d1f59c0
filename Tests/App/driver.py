"""Drives the built app as a person would: by its window, with clicks and keys."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

from Tests.Support.desktop import run, running, wait_for

# Where the controls are in a window of the default size.
FILES_TAB = (610, 28)
MONITOR = (130, 139)
MICROPHONE = (1000, 139)
KNOB_ON_LIVE = (124, 383)
OPEN, FORMAT, EXPORT_ALL, EXPORT = (406, 84), (768, 84), (904, 84), (1032, 84)
KNOB_ON_FILES = (124, 215)
NOISE_ONLY, TOGETHER, BLEED, MIX, LOUDNESS = (300, 350), (300, 506), (300, 538), (300, 570), (220, 605)
REPAIR, CLICKS = (450, 260), (900, 260)
MORE, PART, START, LEVEL, MUTE = (282, 473), (470, 298), (646, 298), (860, 298), (1066, 298)
FIRST_NAME = (440, 411)
PLAY = (406, 648)
CANCEL = (1058, 698)


def settings_file(environment):
    return Path(environment["HOME"]) / ".config/lull/app.json"


class App:
    def __init__(self, process, environment):
        self.process = process
        self.environment = environment

    def xdotool(self, *arguments):
        return run(["xdotool", *map(str, arguments)], self.environment)

    def find(self, title):
        assert self.process.poll() is None, f"the app ended with {self.process.returncode}"
        search = ["xdotool", "search", "--onlyvisible", "--name", f"^{title}$"]
        found = subprocess.run(search, env=self.environment, capture_output=True, text=True).stdout.split()
        return found[0] if found else None

    def window(self, title=".*Lull"):
        """Waits for a window, and for it to have the keyboard."""
        window = wait_for(lambda: self.find(title), f"a window called {title}")
        self.xdotool("windowactivate", "--sync", window)
        return window

    def click(self, place, times=1):
        self.xdotool("mousemove", "--window", self.window(), *place, "click", "--repeat", times, "--delay", 0, 1)

    def drag(self, place, pixels):
        self.xdotool("mousemove", "--window", self.window(), *place, "mousedown", 1, "sleep", 0.1)
        self.xdotool("mousemove_relative", "--", pixels, 0, "sleep", 0.1, "mouseup", 1)

    def press(self, *keys):
        self.window()
        self.xdotool("key", *keys)

    def pick_first_file(self):
        """The dialog lists its folder in the background, so the first tries may find nothing to pick."""
        window = self.window("Open recordings")
        place = self.geometry(window)

        def picked():
            self.xdotool("mousemove", place["X"] + 300, place["Y"] + 94, "click", "--repeat", 2, "--delay", 0, 1)
            return not self.find("Open recordings")

        wait_for(picked, "a file to be picked")

    def geometry(self, window):
        lines = self.xdotool("getwindowgeometry", "--shell", window).split()
        return {name: int(value) for name, value in (line.split("=") for line in lines)}

    def choose(self, menu, steps_down):
        self.click(menu)
        self.xdotool("sleep", 0.3, "key", "Escape", "sleep", 0.1, *["key", "Down"] * steps_down)

    def save_as(self, name, title="Export"):
        window = self.window(title)
        self.xdotool("mousemove", "--window", window, 300, self.geometry(window)["HEIGHT"] - 62, "click", 1)
        self.xdotool("key", "ctrl+a")
        self.xdotool("type", "--delay", 2, name)
        self.xdotool("key", "Return")

    def export_all_to(self, folder):
        self.click(EXPORT_ALL)
        self.save_as(folder, title := "Export all to this folder")  # which only goes there
        window = self.window(title)
        size = self.geometry(window)
        self.xdotool("mousemove", "--window", window, size["WIDTH"] - 50, size["HEIGHT"] - 24, "click", 1)

    def photograph(self, path):
        window = self.window()
        self.xdotool("mousemove", "--window", window, 300, 28, "sleep", 0.3)
        grab = ["-f", "x11grab", "-draw_mouse", "0", "-window_id", window, "-i", self.environment["DISPLAY"]]
        run(["ffmpeg", "-v", "error", "-y", *grab, "-frames:v", "1", path], self.environment)

    def settings(self):
        return json.loads(settings_file(self.environment).read_text())

    def setting(self, name):
        return self.settings()["controls"]["parameters"][name]

    def quit(self):
        self.press("ctrl+q")
        wait_for(lambda: self.process.poll() is not None, "the app to end")
        assert self.process.returncode == 0


@contextmanager
def start(build, environment, *files):
    # With no zenity or kdialog to be found, the app uses its own file dialogs, which are the same everywhere.
    with running([build / "bin/lull-app", *files], environment | {"PATH": environment["HOME"]}) as process:
        app = App(process, environment)
        app.window()
        if files:  # They open in the background, and until one names the window, most buttons ignore a click.
            app.window(r".+\..+ - Lull")
        yield app
