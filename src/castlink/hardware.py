"""What this machine offers for heavy work."""

import os
import sys
from contextlib import redirect_stdout
from functools import cache
from typing import Any

# ONNX Runtime lists these only in its GPU builds. Several threads may run one session on them.
GPU_PROVIDERS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "ROCMExecutionProvider")


def cores() -> int:
    """Those that this process may use, which on a shared server are fewer than it has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def onnx_providers() -> list[str]:
    """Where ONNX Runtime should run a network, best first."""
    import onnxruntime

    installed = onnxruntime.get_available_providers()
    if "CUDAExecutionProvider" in installed:
        with redirect_stdout(sys.stderr):  # It prints what is missing, and standard output may be JSON.
            onnxruntime.preload_dlls()  # CUDA's libraries, as pip installs them, are on no search path.
    return [*(name for name in GPU_PROVIDERS if name in installed), "CPUExecutionProvider"]


def onnx_session(model: bytes, threads: int = 1) -> Any:
    """Pictures run side by side wherever they can, which wastes less than splitting one among threads."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, onnx_providers())
