"""Penumbra beside the rest of a program: threads, signals and other processes."""

import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import penumbra

# It would take hours, so these tests end only if it is stopped.
ENDLESS = {"size": (1024, 1024), "samples": 65536}


@pytest.fixture
def cube():
    return penumbra.Scene("cube.obj", adapter="software", size=(16, 16), samples=1)


def test_ctrl_c_stops_a_render_while_other_threads_run(cube):
    before, drawing = cube.render().color, threading.Event()

    def press():
        drawing.wait()
        time.sleep(0.05)
        os.kill(os.getpid(), signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=press).start()
    with pytest.raises(KeyboardInterrupt):
        cube.render(progress=lambda _: drawing.set(), **ENDLESS)
    signal.signal(signal.SIGINT, previous)
    assert np.array_equal(cube.render().color, before)


def test_progress_stops_a_render_by_raising(cube):
    with pytest.raises(ZeroDivisionError):
        cube.render(progress=lambda _: 1 / 0, **ENDLESS)


def test_timeout_stops_a_render(cube):
    with pytest.raises(TimeoutError):
        cube.render(timeout=0.05, **ENDLESS)
    with pytest.raises(TimeoutError):
        penumbra.render("cube.obj", adapter="software", timeout=0.05, **ENDLESS)


def test_progress_cannot_reach_into_the_library(cube):
    with pytest.raises(penumbra.InUseError):
        cube.render(progress=lambda _: cube.close(), **ENDLESS)
    with pytest.raises(penumbra.InUseError):
        cube.render(progress=lambda _: cube.render(), **ENDLESS)


def view(azimuth):
    return penumbra.render("cube.obj", adapter="software", size=(24, 24), orbit=(azimuth, 20))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_give_the_parents_pictures(method):
    expected = [view(azimuth).color for azimuth in (0, 30)]
    with multiprocessing.get_context(method).Pool(2) as pool:
        frames = pool.map_async(view, (0, 30)).get(120)
    assert np.array_equal([frame.color for frame in frames], expected)


def test_threads_may_share_a_scene_and_a_renderer(cube):
    with penumbra.Renderer("software") as renderer, ThreadPoolExecutor(4) as pool:
        assert renderer.adapter.kind == "software"

        def draw(side):
            return cube.render(renderer=renderer, size=(side, side)).color

        sides = range(8, 24)
        for side, picture in zip(sides, pool.map(draw, sides), strict=True):
            assert np.array_equal(picture, draw(side))
    with pytest.raises(penumbra.StaleError):
        draw(8)
