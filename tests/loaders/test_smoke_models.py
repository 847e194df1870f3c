"""What `smoke --model` says about the files that today's PyTorch saves."""

from pathlib import Path

import torch
import torchvision

DEMO = Path(__file__).parents[2] / "testdata/demo"
IMAGES = torch.zeros(2, 3, 32, 32)


class Deformed(torch.nn.Module):
    def forward(self, images):
        offsets = torch.zeros_like(images[:, :2])
        return torchvision.ops.deform_conv2d(images, offsets, torch.ones(4, 3, 1, 1)).mean((2, 3))


class OnAnotherDevice(torch.nn.Module):
    """Raises what PyTorch does on a GPU for a model that was traced on the CPU."""

    def forward(self, images):
        if images.numel() > 0:
            raise RuntimeError("Expected all tensors to be on the same device, but found at least two devices")
        return images


def refusal(datavet, model):
    status, report = datavet.run("smoke", DEMO, "--size", "32", "--model", model)
    assert status == 2, report
    return " ".join(report.split())


def test_a_file_of_torch_export_is_not_called_corrupt(datavet):
    torch.export.save(torch.export.export(torch.nn.Flatten(), (IMAGES,)), "model.pt2")
    report = refusal(datavet, "model.pt2")
    assert "torch.export" in report
    assert "corrupt" not in report


def test_an_operator_of_torchvision_is_named(datavet):
    torch.jit.trace(Deformed(), IMAGES).save("model.pt")
    assert "operator of torchvision" in refusal(datavet, "model.pt")


def test_a_model_that_is_tied_to_a_device_gets_the_cure(datavet):
    torch.jit.script(OnAnotherDevice()).save("model.pt")
    assert "--device cpu" in refusal(datavet, "model.pt")
