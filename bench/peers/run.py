"""Times the labs' tuned files beside the strongest of cuBLAS, cuDNN and PyTorch, at shapes from real models.

It needs an NVIDIA GPU, nvcc and PyTorch. Nothing else may use the GPU meanwhile.
"""

import argparse
import functools
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import torch

import workloads
from timing import ROOT, Library, device_times

Shape = tuple[int, ...]

# m x n x k: squares, odd sizes, training and prefill of language models, decoding, and convolutions as products.
PRODUCTS = [
    (4096, 4096, 4096), (1024, 1024, 1024), (4095, 4097, 4093), (128, 8192, 8192), (8192, 768, 3072),
    (512, 512, 512), (2048, 2048, 2048), (8192, 3072, 768), (2048, 11008, 4096), (512, 4096, 11008),
    (2048, 5120, 5120), (1024, 50257, 768), (768, 3072, 8192), (1500, 1280, 5120), (197, 768, 768),
    (1, 4096, 4096), (16, 4096, 4096), (64, 4096, 14336), (256, 4096, 4096), (3136, 256, 1152),
    (4096, 14336, 4096), (4096, 4096, 14336), (1024, 4096, 4096), (384, 5120, 13824), (300, 3584, 18944),
    (8, 28672, 8192), (2048, 768, 3072), (577, 4096, 1024), (784, 512, 4608), (1000, 1000, 1000),
]  # fmt: skip
INT8_PRODUCTS = [shape for shape in PRODUCTS if shape[1] % 4 == shape[2] % 4 == 0]  # cuBLAS refuses the others.
HEADS_AND_TOKENS = [(32, 4096), (8, 512), (30, 3901), (96, 1024), (192, 512), (384, 197), (20, 1500), (16, 16384)]
SIZES = [(n,) for n in (2**20, 1_500_001, 2**21, 3_000_017, 2**22, 6_000_011, 2**23, 2**24, 50_000_017, 2**26, 2**28)]
LOGITS = [(8192, 50257), (8192, 32000), (2048, 128256), (1024, 256000), (65536, 1000)]
MATRICES = [(1024, 1024), (1224, 1226), (1732, 1733), (2048, 2048), (4001, 3907), (512, 65536), (16384, 16384)]


@dataclass
class Contest:
    lab: str
    function: str
    make: Callable[..., workloads.Case]
    shapes: Sequence[Shape]
    baseline: str = ""  # The library that the lab's own baseline file calls.
    file: str = "tuned.cu"
    only_peer: str = ""  # Portable code cannot use the instructions that make cuDNN's attention faster.


CAUSAL = functools.partial(workloads.attention, causal=True)
CONTESTS = [
    Contest("fast-matmul", "multiply", workloads.float_product, PRODUCTS, "cuBLAS"),
    Contest("tensor-cores", "matmul", workloads.half_product, PRODUCTS, "cuBLAS"),
    Contest("tensor-cores", "matmul", workloads.half_product, PRODUCTS, "cuBLAS", "hopper.cu"),
    Contest("int8-matmul", "quantizedMatmul", workloads.int8_product, INT8_PRODUCTS, "cuBLAS"),
    Contest("attention", "attention", workloads.attention, HEADS_AND_TOKENS, only_peer="FlashAttention 2"),
    Contest("causal-attention", "causalAttention", CAUSAL, HEADS_AND_TOKENS, only_peer="FlashAttention 2"),
    Contest("attention", "attention", workloads.attention, HEADS_AND_TOKENS, file="hopper.cu"),
    Contest("rms-norm", "rmsNorm", workloads.rms_norm, [(32768, 4096), (8192, 8192), (16384, 768), (4096, 5120)]),
    Contest("cross-entropy", "crossEntropy", workloads.cross_entropy, LOGITS),
    Contest("int4-matvec", "int4Matvec", workloads.int4_product, [(28672, 8192), (14336, 4096), (4096, 14336)]),
    Contest("kv-cache", "decodeAttention", workloads.decoding, [(32, 32768), (256, 4001), (1024, 1024), (32, 4096)]),
    Contest("transpose", "transpose", workloads.transposition, MATRICES, "cuBLAS"),
    Contest("reduction", "reduceSum", workloads.reduction, SIZES, "CUB"),
    Contest("histogram", "histogram", workloads.histogram, SIZES, "CUB"),
    Contest("scan", "prefixSum", workloads.scan, SIZES, "CUB"),
    Contest("radix-sort", "sortKeys", workloads.sort, SIZES, "CUB"),
]


@dataclass
class Result:
    shape: str
    milliseconds: float
    peer: str
    speed: float  # The peer's time over ours.
    share_of_copy: float | None


def require_right(case: workloads.Case, call: Callable[[], object]) -> None:
    case.output.view(torch.uint8).fill_(255)
    call()
    actual, expected = case.output.flatten(), case.expected.flatten()
    is_exact = not actual.is_floating_point()
    tolerance = 0 if is_exact else 4e-3 * expected.abs().max().item()
    torch.testing.assert_close(actual, expected.to(actual.dtype), rtol=0, atol=tolerance)


def measure(contest: Contest, shape: Shape, ours: Library, baseline: Library | None) -> Result:
    case = contest.make(*shape)
    call = ours.bind(contest.function, case.arguments)
    require_right(case, call)
    peers = {name: peer for name, peer in case.peers.items() if contest.only_peer in name}
    if baseline:
        peers[contest.baseline] = baseline.bind(contest.function, case.arguments)
    source, destination = workloads.empty(case.moved_bytes // 8), workloads.empty(case.moved_bytes // 8)
    own, copy, *others = device_times([call, lambda: destination.copy_(source), *peers.values()])
    fastest, name = min(zip(others, peers, strict=True))
    return Result(" × ".join(map(str, shape)), own, name, fastest / own, copy / own if case.moved_bytes else None)


def summary(contest: Contest, results: list[Result]) -> str:
    worst = min(results, key=lambda result: result.speed)
    shares = [result.share_of_copy for result in results if result.share_of_copy]
    cells = [
        f"`{contest.lab}`" + ("" if contest.file == "tuned.cu" else f", `{contest.file}`"),
        " or ".join(sorted({result.peer for result in results})),
        str(len(results)),
        f"{statistics.geometric_mean(result.speed for result in results):.2f}×",
        f"{worst.speed:.2f}× at {worst.shape}",
        f"{min(shares):.0%} to {max(shares):.0%}" if shares else "",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="*", help="default: all that have a tuned file and a peer")
    chosen = parser.parse_args().labs
    if unknown := set(chosen) - {contest.lab for contest in CONTESTS}:
        parser.error(f"there is no comparison for {', '.join(unknown)}")
    if not torch.cuda.is_available():
        sys.exit("This needs an NVIDIA GPU, and a build of PyTorch for CUDA.")
    is_hopper = torch.cuda.get_device_capability() == (9, 0)
    contests = [c for c in CONTESTS if (not chosen or c.lab in chosen) and (is_hopper or c.file == "tuned.cu")]

    rows = []
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        files = [(c.lab, file) for c in contests for file in (c.file, f"baseline_{c.baseline.lower()}.cu")]
        sources = {(lab, name): file for lab, name in files for file in ROOT.glob(f"labs/*/{lab}/{name}")}
        built = {key: pool.submit(Library, file, file.parent, Path(folder)) for key, file in sources.items()}
        libraries = {key: future.result() for key, future in built.items()}
        for contest in contests:
            ours = libraries[contest.lab, contest.file]
            baseline = libraries.get((contest.lab, f"baseline_{contest.baseline.lower()}.cu"))
            results = [measure(contest, shape, ours, baseline) for shape in contest.shapes]
            for each in results:
                figures = f"{each.milliseconds:9.4f} ms  {each.speed:.2f}× {each.peer}"
                print(f"{contest.lab:17}{contest.file:11}{each.shape:>22}{figures}", file=sys.stderr)
            rows.append(summary(contest, results))
    print(f"{torch.cuda.get_device_name()}, CUDA {torch.version.cuda}, PyTorch {torch.__version__}\n")
    print("| lab | fastest peer | shapes | geometric mean | worst shape | share of a copy's bandwidth |")
    print("| --- | --- | ---: | ---: | --- | --- |", *rows, sep="\n")


if __name__ == "__main__":
    main()
