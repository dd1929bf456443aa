"""Where the networks train, and in what precision."""

import torch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# bfloat16 halves a processor's time with hardware support, and is far slower without.
HAS_BFLOAT16 = DEVICE == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def in_low_precision() -> torch.autocast:
    return torch.autocast("cpu", enabled=HAS_BFLOAT16)
