"""Redraws the app's pictures in docs/images. It is no test, and runs only when named: pytest Tests/App/pictures.py"""

import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile

from Tests.App import driver, jack_rig
from Tests.App.test_app import choose_the_rig
from Tests.Render import scenes
from Tests.Support import audio


def test_live(root, build, screen):
    choose_the_rig(screen)
    with jack_rig.rig(screen) as rig, driver.start(build, screen) as app:
        app.window("Lull")
        app.click(driver.MONITOR)
        speech = np.tile(audio.read(root / "Resources/sample.wav")[0], 4)
        rig.to_play = list(np.resize(speech, (len(speech) // jack_rig.BLOCK, jack_rig.BLOCK)))
        rig.record(300)
        app.photograph(root / "docs/images/app-live.png")
        app.quit()


def test_files(root, build, screen):
    with tempfile.TemporaryDirectory(prefix="interview-") as folder:
        path = audio.write(Path(folder) / "take.wav", audio.read(root / "Resources/sample.wav")[0])
        with jack_rig.server(screen), driver.start(build, screen, path) as app:
            time.sleep(4)
            app.photograph(root / "docs/images/app-files.png")
            app.quit()


def test_episode(root, build, screen):
    with tempfile.TemporaryDirectory(prefix="episode-") as folder:
        scene = scenes.converse(scenes.talkers(48000), 48000, noise_db=-20)
        paths = [*scene.write(Path(folder)), Path(folder) / "tune.wav"]
        soundfile.write(paths[1], scene.microphones[1, 2 * 48000 :], 48000)
        soundfile.write(paths[2], scenes.tune(48000, 4), 48000)
        with jack_rig.server(screen), driver.start(build, screen, paths[2], *paths[:2]) as app:
            app.window("tune.wav - Lull")
            for switch in (driver.TOGETHER, driver.BLEED, driver.MIX):
                app.click(switch)
            app.choose(driver.LOUDNESS, 5)
            app.choose(driver.PART, 1)
            app.click(driver.START)
            app.xdotool("sleep", 0.3, "type", "end-1")
            app.xdotool("key", "Return")
            time.sleep(6)
            app.photograph(root / "docs/images/app-episode.png")
            app.quit()
