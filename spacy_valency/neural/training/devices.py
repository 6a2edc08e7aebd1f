"""Arrays on their way to where a network is."""

import numpy as np
import torch


def select_device() -> torch.device:
    """Return the GPU if there is one, with its faster products turned on, or else the CPU."""
    has_gpu = torch.cuda.is_available()
    torch.set_float32_matmul_precision("high" if has_gpu else "highest")
    # cuDNN's attention plans again for each shape of batch, which halves the speed.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return torch.device("cuda" if has_gpu else "cpu")


def supports_bfloat16() -> bool:
    """Whether bfloat16 is faster here. Without its instructions it is many times slower."""
    return torch.cuda.is_available() or torch.cpu._is_avx512_bf16_supported()


def to_device(array: np.ndarray, device: torch.device) -> torch.Tensor:
    """Return `array` on `device`. The copy is asynchronous, since a step makes over a hundred."""
    return torch.from_numpy(array).to(device, non_blocking=True)
