"""The hardware and the libraries, and the rates that no code here can pass."""

import os
import platform
import re
import sys
from functools import partial
from importlib import metadata
from pathlib import Path

import psutil
import torch

from benchmarks.measure import best_seconds
from benchmarks.speed._bench import Bench
from benchmarks.speed._processes import command_cost, isolated
from benchmarks.speed._report import seconds_cell
from benchmarks.tables import print_header, print_row
from gadmore_core.numerics.products import linear

PRECISIONS = {"float32": torch.float32, "bfloat16": torch.bfloat16}

_LIBRARIES = ("torch", "numpy", "scipy", "numba", "pandas", "pyarrow", "prefect", "mlflow")
_PRODUCT_SIZE = 2048
_COPIED_BYTES = 2**30  # far more than any cache holds


def report(bench: Bench) -> None:
    print_header("Property", "Value")
    print_row("Processor", f"{_processor()} ({torch.backends.cpu.get_cpu_capability()})")
    print_row("Cores", f"{os.cpu_count()}, and {torch.get_num_threads()} threads in torch")
    print_row("Memory", f"{psutil.virtual_memory().total / 2**30:.1f} GiB")
    print_row("System", f"{platform.system()}, Python {platform.python_version()}")
    print_row("Libraries", ", ".join(f"{name} {metadata.version(name)}" for name in _LIBRARIES))
    for name, dtype in PRECISIONS.items():
        print_row(f"Matrix product, {name}", f"{product_rate(dtype) / 1e9:.0f} GFLOP/s")
    print_row("Memory copy, read plus written", f"{isolated(_copy_rate) / 1e9:.1f} GB/s")
    imports = (command_cost(sys.executable, "-c", "import torch") for _ in range(bench.repeats(3)))
    print_row("`import torch`", seconds_cell(min(imports).seconds))


def product_rate(dtype: torch.dtype) -> float:
    """FLOP/s on the processor, by the faster of torch's own product and gadmore's."""
    x, weight = torch.randn(2, _PRODUCT_SIZE, _PRODUCT_SIZE).to(dtype)
    products = (partial(torch.mm, x, weight.T), partial(linear, x, weight))
    return 2 * _PRODUCT_SIZE**3 / min(best_seconds(product, repeats=8) for product in products)


def _copy_rate() -> float:
    source, target = torch.ones(2, _COPIED_BYTES // 4)
    return 2 * _COPIED_BYTES / best_seconds(partial(target.copy_, source), repeats=5)


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    name = info.exists() and re.search(r"model name\s*: (.*)", info.read_text(encoding="utf-8"))
    return name[1] if name else platform.processor()
