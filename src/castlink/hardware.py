"""What this machine offers for heavy work."""

import os

# ONNX Runtime lists these only in its GPU builds. Several threads may run one session on them.
GPU_PROVIDERS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "ROCMExecutionProvider")


def cores() -> int:
    """Those that this process may use, which on a shared server are fewer than it has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def onnx_providers() -> list[str]:
    """Where ONNX Runtime should run a network, best first."""
    import onnxruntime

    installed = onnxruntime.get_available_providers()
    return [*(name for name in GPU_PROVIDERS if name in installed), "CPUExecutionProvider"]
