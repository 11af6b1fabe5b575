"""Compiles a lab's file into a library, and times calls on the device in the way that `gpulab bench` does."""

import ctypes
import functools
import random
import re
import statistics
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

ROOT = Path(__file__).resolve().parents[2]

Call = Callable[[], object]


class Library:
    """A file of a lab. Its arguments are tensors, which stand for their device memory, and whole numbers."""

    def __init__(self, source: Path, lab: Path, folder: Path) -> None:
        self.file = folder / f"{lab.name}-{source.stem}.so"
        includes = [f"-I{path}" for path in (ROOT / "src", ROOT / "backends/cuda/include", lab)]
        target = "-gencode=arch=compute_90a,code=sm_90a" if "hopper" in source.stem else "-arch=native"
        libraries = ["-lcublas"] if "cublas" in source.stem else []
        options = ["-std=c++17", "-O2", target, "--shared", "-Xcompiler", "-fPIC"]
        subprocess.run(["nvcc", *options, *includes, source, *libraries, "-o", self.file], check=True)

    @functools.cached_property
    def symbols(self) -> str:
        return subprocess.run(["nm", "-D", "--defined-only", self.file], capture_output=True, text=True).stdout

    def bind(self, name: str, arguments: Sequence[torch.Tensor | int]) -> Call:
        (symbol,) = re.findall(rf" T (_Z{len(name)}{name}[^I]\w*)", self.symbols)
        function = ctypes.CDLL(str(self.file))[symbol]
        words = [ctypes.c_void_p(each if isinstance(each, int) else each.data_ptr()) for each in arguments]
        return lambda: function(*words)


@functools.cache
def larger_than_cache() -> torch.Tensor:
    return torch.zeros(128 << 20, device="cuda")


def mean_of_middle_half(times: list[float]) -> float:
    quarter = len(times) // 4
    return statistics.fmean(sorted(times)[quarter : len(times) - quarter])


def device_times(calls: Sequence[Call], rounds: int = 60) -> list[float]:
    """The typical time of each call, in milliseconds.

    The calls take turns, so a change of the clock affects them alike. A place in a fixed order can add most of a
    microsecond to every time, so each round has another order.
    """
    for call in calls:
        call()
    events: list[list[tuple[torch.cuda.Event, torch.cuda.Event]]] = [[] for _ in calls]
    turns, shuffler = list(zip(calls, events, strict=True)), random.Random(0)
    for _ in range(rounds):
        shuffler.shuffle(turns)
        for call, own in turns:
            start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
            larger_than_cache().sum()
            torch.cuda._sleep(600_000)  # The host makes its launches meanwhile, so they then run with no gaps.
            start.record()
            call()
            stop.record()
            own.append((start, stop))
        torch.cuda.synchronize()
    return [mean_of_middle_half([start.elapsed_time(stop) for start, stop in own]) for own in events]
