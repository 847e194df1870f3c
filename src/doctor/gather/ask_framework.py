"""Run by `datavet doctor` in the user's Python: python -c THIS FRAMEWORK DESCRIPTOR.

Each answer is a line with a key and a value, and is written at once, so that a crash loses none before it.
"""

import sys

# A module in the current folder may be a dataset's, and must not be run.
sys.path = [folder for folder in sys.path if folder]

import importlib.util  # noqa: E402
import os  # noqa: E402
import warnings  # noqa: E402
from collections.abc import Callable  # noqa: E402
from typing import Any  # noqa: E402

SIDE = 128


def say(key: str, value: object) -> None:
    os.write(int(sys.argv[2]), f"{key} {' '.join(str(value).split())[:300]}\n".encode(errors="replace"))


def try_device(uuid: str, wanted: str, multiply: "Callable[[], Any]") -> None:
    say("device", uuid)
    try:
        place, corner = multiply()
        if not place.endswith(wanted):
            say("failure", f"it ran on {place}")
        elif corner != 6 * SIDE:
            say("failure", f"its result is wrong: {corner} in place of {6 * SIDE}")
    except Exception as error:
        say("failure", str(error).split("\n")[0])


def ask_torch(torch: Any) -> None:
    say("cuda", torch.version.cuda or "")
    if not torch.version.cuda:
        return
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        available = torch.cuda.is_available()
    if not available:
        say("why_no_device", caught[0].message if caught else "torch.cuda.is_available() is False")
        return
    say("kernels", " ".join(torch.cuda.get_arch_list()))
    for number in range(torch.cuda.device_count()):

        def multiply(device: str = f"cuda:{number}") -> Any:
            product = torch.full((SIDE, SIDE), 2.0, device=device) @ torch.full((SIDE, SIDE), 3.0, device=device)
            return str(product.device), product[0, 0].item()

        try_device(f"GPU-{getattr(torch.cuda.get_device_properties(number), 'uuid', '')}", f"cuda:{number}", multiply)


def ask_tensorflow(tf: Any) -> None:
    build = tf.sysconfig.get_build_info()
    say("cuda", build.get("cuda_version", "") if build.get("is_cuda_build") else "")
    say("kernels", " ".join(build.get("cuda_compute_capabilities", [])))
    for number, _ in enumerate(tf.config.list_physical_devices("GPU")):

        def multiply(device: str = f"/GPU:{number}") -> Any:
            with tf.device(device):
                product = tf.matmul(tf.fill((SIDE, SIDE), 2.0), tf.fill((SIDE, SIDE), 3.0))
            return product.device, float(product[0, 0])

        try_device("", f"GPU:{number}", multiply)


def main() -> None:
    name = sys.argv[1]
    # Otherwise asking would take all the memory of cards that others are using.
    os.environ["TF_FORCE_GPU_ALLOW_GROWTH"] = "true"
    if importlib.util.find_spec(name) is None:
        say("absent", "")
        return
    try:
        module = importlib.import_module(name)
        say("version", module.__version__)
        {"torch": ask_torch, "tensorflow": ask_tensorflow}[name](module)
    except Exception as error:
        say("raised", f"{type(error).__name__}: {error}")


main()
