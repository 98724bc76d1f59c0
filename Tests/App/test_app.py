import json
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import soundfile

from Tests.App import driver, jack_rig
from Tests.Cli import riff
from Tests.Mic.private_pipewire import running_pipewire
from Tests.Render import scenes
from Tests.Repair import damage
from Tests.Support import audio
from Tests.Support.desktop import private_environment, wait_for
from Tests.Support.measures import level_db, snr_db


def remember(environment, **settings):
    file = driver.settings_file(environment)
    file.parent.mkdir(parents=True)
    file.write_text(json.dumps({"format": "lull-app", "version": 1} | settings))


def choose_the_rig(environment):
    remember(environment, device={"system": "JACK", "input": "microphone", "output": "speakers"})


def heard_part(heard, played):
    start = audio.offset(heard, played)
    return heard[start : start + len(played)]


def test_cleans_live_audio_once_monitoring_is_on(build, lull, screen, tmp_path):
    noisy = audio.noisy_speech(2)
    expected = audio.cleaned_by(lull, audio.write(tmp_path / "noisy.wav", noisy), "--model", "live")[0]
    hiss = audio.noise(8192)
    choose_the_rig(screen)
    with jack_rig.rig(screen) as rig, driver.start(build, screen) as app:
        app.window("Lull")
        assert not rig.speak(hiss).any()

        app.click(driver.MONITOR)
        wait_for(lambda: rig.speak(hiss).any(), "monitoring")
        left, right = rig.speak(noisy[0])
        assert np.array_equal(left, right)
        # Live, the network's hops fall elsewhere in the audio than they do in the file.
        heard = heard_part(left, expected)
        assert snr_db(heard, expected) > max(15, snr_db(noisy[0], expected) + 6)

        app.press("m")
        wait_for(lambda: not rig.speak(hiss).any(), "silence")

        # Past the tabs, the devices, Monitor, Lull Microphone, the model and the knobs, to the first switch.
        app.press(*["Tab"] * 13, "space")
        app.quit()
        assert app.setting("noise_only")


def test_carries_on_without_a_device_and_takes_it_back(build, screen):
    with driver.start(build, screen) as app:
        for _ in range(2):
            app.window("No audio input - Lull")
            with jack_rig.server(screen):
                app.window("Lull")
        app.window("No audio input - Lull")
        app.quit()


def test_opens_a_file_and_exports_the_command_lines_samples(build, lull, screen, tmp_path):
    folder = tmp_path / "takes"
    folder.mkdir()
    remember(screen, folder=str(folder))
    take = audio.write(folder / "prise é.wav", audio.noisy_speech(2, channels=2, rate=44100), 44100, "PCM_24")
    original = take.read_bytes()
    exported = folder / "exported.wav"
    with driver.start(build, screen) as app:
        app.click(driver.FILES_TAB)
        app.click(driver.OPEN)
        app.pick_first_file()
        app.window("prise .*wav - Lull")
        app.click(driver.KNOB_ON_FILES)
        app.press("1", "2", "period", "5", "Return")
        app.click(driver.EXPORT)
        app.save_as(exported.name)
        wait_for(exported.exists, "the export")
        app.quit()
    assert np.array_equal(audio.read(exported), audio.cleaned_by(lull, take, "--reduction", "12.5"))
    assert take.read_bytes() == original

    # The setting is remembered, Export all uses it, and a file that is in the way is kept.
    first = audio.write(tmp_path / "first.wav", audio.noisy_speech(0.2))
    (folder / "first-clean.wav").write_text("mine")
    with driver.start(build, screen, first, take) as app:
        app.window("first.wav - Lull")
        app.export_all_to(folder)
        wait_for((folder / "prise é-clean.wav").exists, "the exports")
        wait_for(lambda: app.click(driver.KNOB_ON_FILES, times=2) or app.setting("reduction") == 30, "the reset")
    assert np.array_equal(audio.read(folder / "prise é-clean.wav"), audio.read(exported))
    assert (folder / "first-clean.wav").read_text() == "mine"


def test_exports_an_episode_with_the_command_lines_samples(build, lull, screen, tmp_path):
    paths = scenes.converse(scenes.talkers(), 16000).write(tmp_path)
    options = ["--together", "--bleed", "--mix", "--loudness", "-16", "--quiet"]
    subprocess.run([lull, *paths, *options, "-o", tmp_path / "expected.mp3"], check=True)
    remember(screen)
    with driver.start(build, screen, *paths) as app:
        app.window("host.wav - Lull")
        for switch in (driver.TOGETHER, driver.BLEED, driver.MIX):
            app.click(switch)
        app.choose(driver.LOUDNESS, 2)
        wait_for(lambda: app.settings().get("episode", {}).get("loudness") == -16, "the loudness")
        app.press("ctrl+e")
        app.save_as("episode.mp3")
        wait_for((tmp_path / "episode.mp3").exists, "the export")
        app.quit()
    assert (tmp_path / "episode.mp3").read_bytes() == (tmp_path / "expected.mp3").read_bytes()


def test_an_episode_is_arranged_and_saved_and_the_command_renders_it(build, lull, screen, tmp_path):
    host, guest = scenes.take_turns(scenes.talkers(), 16000, 8)[0]
    for name, samples, rate in (
        ("host", host, 16000),
        ("guest", guest[::2], 8000),
        ("tune", scenes.tune(16000, 2), 16000),
    ):
        soundfile.write(tmp_path / f"{name}.wav", samples, rate)
    tracks = [{"file": "guest.wav"}, {"file": "host.wav"}, {"file": "tune.wav", "music": True, "start": "end"}]
    first = {"format": "lull-episode", "version": 1, "tracks": tracks, "preset": "podcast", "tags": {"title": "Pilot"}}
    (tmp_path / "first.json").write_text(json.dumps(first | {"reduction": 18}))
    remember(screen)
    with driver.start(build, screen, tmp_path / "first.json") as app:
        app.window("guest.wav - Lull")

        def dragged():
            """The lanes are there once the files have been read."""
            app.click(driver.LEVEL)
            app.drag(driver.FIRST_NAME, 70)
            app.press("ctrl+s")
            app.save_as(name := f"saved{len(list(tmp_path.glob('*.json')))}.json", "Save episode")
            wait_for((tmp_path / name).exists, "the episode's file")
            return "start" in json.loads((tmp_path / name).read_text())["tracks"][0] and tmp_path / name

        saved = wait_for(dragged, "a track to be moved")
        app.press("ctrl+e")
        app.save_as("exported.mp3")
        wait_for((tmp_path / "exported.mp3").exists, "the export")
        app.quit()
    episode = json.loads(saved.read_text())
    moved, stayed, music = episode["tracks"]
    assert 0.5 < moved["start"] < 1.5
    assert moved["gain"] > 0
    assert (stayed, music) == ({"file": "host.wav", "start": 0}, tracks[2])
    assert (episode["preset"], episode["tags"], episode["reduction"]) == ("podcast", first["tags"], 18)
    subprocess.run([lull, saved, "--quiet"], check=True)
    assert saved.with_suffix(".mp3").read_bytes() == (tmp_path / "exported.mp3").read_bytes()


def test_repairs_with_the_command_lines_samples(build, lull, screen, tmp_path):
    take = audio.write(tmp_path / "take.wav", damage.clipped(audio.noisy_speech(2), 0.03))
    remember(screen)
    with driver.start(build, screen, take) as app:
        app.click(driver.REPAIR)
        app.click(driver.CLICKS)
        steps = {"clipping": True, "plosives": True, "clicks": False}
        wait_for(lambda: app.settings().get("repair") == steps, "the choice of steps")
        app.press("ctrl+e")
        app.save_as("repaired.wav")
        wait_for((tmp_path / "repaired.wav").exists, "the export")
        app.quit()
    expected = audio.cleaned_by(lull, take, "--repair-only", "clipping,plosives")
    assert np.array_equal(audio.read(tmp_path / "repaired.wav"), expected)


def test_cancel_leaves_nothing(build, screen, tmp_path):
    folder = tmp_path / "takes"
    folder.mkdir()
    # Hours of silence that take no room, and far longer to export than the test waits.
    with (folder / "long.wav").open("wb") as file:
        file.write(riff.wave(riff.fmt(8000, bits=8), riff.chunk(b"data", b"", size=10**9), size=10**9 + 36))
        file.truncate(10**9 + 44)
    with driver.start(build, screen, folder / "long.wav") as app:

        def is_writing():
            files = []
            for descriptor in Path(f"/proc/{app.process.pid}/fd").iterdir():
                with suppress(FileNotFoundError):  # closed meanwhile
                    files.append(str(descriptor.readlink()))
            return any(file.startswith(str(folder)) and "long.wav" not in file for file in files)

        app.press("ctrl+e")
        app.save_as("out.wav")
        wait_for(is_writing, "the export")
        wait_for(lambda: app.click(driver.CANCEL) or not is_writing(), "the cancelling")
        app.quit()
    assert [file.name for file in folder.iterdir()] == ["long.wav"]


def test_noise_only_starts_off_and_is_exported_under_its_own_name(build, screen, tmp_path):
    remember(screen, controls={"parameters": {"noise_only": True}}, export_format="flac")
    take = audio.write(tmp_path / "take.wav", audio.noisy_speech(1))
    with driver.start(build, screen, take) as app:
        app.export_all_to(tmp_path)
        wait_for((tmp_path / "take-clean.flac").exists, "the voice")
        app.click(driver.NOISE_ONLY)
        wait_for(lambda: app.settings()["version"] == 3 and app.setting("noise_only"), "the switch")
        app.export_all_to(tmp_path)
        wait_for((tmp_path / "take-noise.flac").exists, "the noise")
    assert (
        snr_db(audio.read(tmp_path / "take-clean.flac") + audio.read(tmp_path / "take-noise.flac"), audio.read(take))
        > 60
    )


def test_plays_a_file_before_and_after(build, screen, tmp_path):
    hiss = audio.noise((1, 60 * audio.RATE), rms=0.03)
    choose_the_rig(screen)
    with jack_rig.rig(screen) as rig, driver.start(build, screen, audio.write(tmp_path / "hiss.wav", hiss)) as app:

        def level():
            return level_db(rig.record(8)) - level_db(hiss)

        app.click(driver.PLAY)
        wait_for(lambda: -60 < level() < -10, "cleaned hiss")
        app.press("b")
        wait_for(lambda: abs(level()) < 0.5, "the original")
        app.press("space")
        wait_for(lambda: level() < -100, "the pause")
        app.quit()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [([], 1, "no display"), (["--help"], 0, "Usage: lull-app"), (["--gate"], 2, "no option --gate")],
)
def test_answers_without_a_display(build, tmp_path, arguments, status, message):
    command = [build / "bin/lull-app", *arguments]
    result = subprocess.run(command, env=private_environment(tmp_path), capture_output=True, text=True, timeout=120)
    assert result.returncode == status
    assert message in result.stdout + result.stderr


def test_the_microphone_follows_the_switch_and_the_knob_and_keeps_its_source(build, lull, screen):
    with running_pipewire() as pipewire:
        for tool in ("pipewire", "pw-dump", "pw-cli", "setsid", "sh"):  # only the home folder is on the app's PATH
            (pipewire.folder / tool).symlink_to(shutil.which(tool))
        pipewire.plug_in("desk")
        pipewire.run(lull, "mic", "on", "--source", "desk")
        with driver.start(build, screen | pipewire.environment) as app:

            def status():
                return pipewire.run(lull, "mic", "status").stdout

            app.click(driver.KNOB_ON_LIVE)
            app.press("1", "2", "Return")
            wait_for(lambda: "12.0 dB" in status(), "the knob")
            app.click(driver.MICROPHONE)
            wait_for(lambda: "lull_microphone" not in pipewire.nodes(), "off")
            wait_for(lambda: "is off" in status(), "off")
            app.click(driver.MICROPHONE)
            wait_for(lambda: "source     desk" in status(), "on")
