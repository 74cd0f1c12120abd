"""Host detection, against the test doubles of the driver's libraries."""

import pytest

from world import BUILD


def capabilities(host):
    return [gpu["capability"] for gpu in host["gpus"]]


def test_it_reports_the_driver_and_each_gpu(world):
    assert world.json("host")["gpus"] == []
    world.plug_in("86 120")
    host = world.json("host")
    assert (host["driver"], host["driver_cuda"], host["problem"]) == ("535.104.05", "12.2", None)
    assert capabilities(host) == ["8.6", "12.0"]


def test_a_driver_that_hangs_is_given_up_on(world):
    world.plug_in("86", fault="hang-at-start")
    world.env["GPUENV_VERIFY_TIMEOUT"] = "1"
    assert "did not finish" in world.json("host")["problem"]


@pytest.mark.parametrize(
    ("visible", "expected"),
    [(None, ["6.1", "8.6"]), ("", []), ("1", ["8.6"]), ("1,7,0", ["8.6"]), ("GPU-61", ["6.1"]), ("-1", [])],
)
def test_when_cuda_does_not_start_nvml_lists_the_visible_gpus(world, visible, expected):
    world.plug_in("61 86", fault="broken")
    del world.env["CUDA_VISIBLE_DEVICES"]
    world.env.update({} if visible is None else {"CUDA_VISIBLE_DEVICES": visible})
    host = world.json("host")
    assert host["problem"].startswith("cuInit failed with CUDA_ERROR_SYSTEM_DRIVER_MISMATCH (803): ")
    assert host["problem"].endswith("reboot")
    assert capabilities(host) == expected


def test_a_broken_driver_still_guides_a_plan_but_is_no_gpu_to_verify_on(world):
    world.add_gpu_stack()
    world.plug_in("61", driver="580.65.06", fault="broken")
    world.env["CUDA_VISIBLE_DEVICES"] = "0"
    assert world.json("plan", "pytorch")["stack"]["cuda"] == "12.6"
    world.manifest("cuda: 11.2")
    assert "does not work" in world.gpuenv("create", "--require-gpu", status=7).stderr


def test_a_driver_without_its_cuda_library_is_named(world):
    if world.json("host")["driver"]:
        pytest.skip("this machine has a real libcuda")
    world.env["LD_LIBRARY_PATH"] = str(BUILD / "tests/doubles/nvml")
    assert world.json("host")["problem"].startswith("libcuda.so.1 is missing")
