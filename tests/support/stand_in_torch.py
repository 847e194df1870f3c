"""As much of a PyTorch with two devices as the doctor asks for. STAND_IN says what is wrong with it."""

import os
from types import SimpleNamespace

STATE = os.environ["STAND_IN"]
DEVICES = ["cuda:0", "cuda:1"]


class Tensor:
    """One whose values are all the same."""

    def __init__(self, shape, value, device, requires_grad=False):
        if device not in DEVICES:
            raise RuntimeError("CUDA error: invalid device ordinal")
        self.shape, self.value, self.device = shape, value, device

    def __matmul__(self, other):
        return Tensor(self.shape, self.value * other.value * self.shape[1], self.device)

    def __getitem__(self, place):
        return self

    def item(self):
        return self.value

    def sum(self):
        return self

    def backward(self):
        if STATE == "cudnn-aborts":
            os.abort()


def conv2d(pictures, weights):
    _, channels, height, width = weights.shape
    value = 0 if STATE == "wrong-convolution" else pictures.value * weights.value * channels * height * width
    return Tensor(pictures.shape, value, pictures.device)


def cudnn_version():
    if STATE == "foreign-cudnn":
        raise RuntimeError("cuDNN version incompatibility")
    return 90000


__version__ = "2.7.0"
version = SimpleNamespace(cuda="12.4")
full = Tensor
nn = SimpleNamespace(functional=SimpleNamespace(conv2d=conv2d))
backends = SimpleNamespace(cudnn=SimpleNamespace(version=cudnn_version))
_C = SimpleNamespace(_cuda_getDeviceCount=lambda: len(DEVICES))
cuda = SimpleNamespace(
    is_available=lambda: True,
    get_arch_list=lambda: ["sm_86"],
    device_count=lambda: 4 if STATE == "more-in-nvml" else len(DEVICES),
)
