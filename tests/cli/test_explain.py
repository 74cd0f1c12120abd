"""`explain`, on the public cases and on further messages."""

import gzip
import json
import subprocess

import pytest

from world import BUILD, REPOSITORY

CASES = REPOSITORY.parent / "shared/cases/logs.jsonl"
TF_MISSING = "W dso_loader.cc:64] Could not load dynamic library '{0}'; dlerror: {0}"
NO_WHEEL = "ERROR: Could not find a version that satisfies the requirement {} (from versions: {})"
WARNING = "GPU with CUDA capability sm_{} is not compatible with the current PyTorch installation.\n"
SUPPORTS = "The current PyTorch install supports CUDA capabilities "

# Each with its cause, and words that the answer must work out.
FURTHER = [
    (TF_MISSING.format("cudart64_110.dll") + " not found", "library-missing", "CUDA 11.0 to 11.8"),
    (TF_MISSING.format("cudart64_101.dll") + " not found", "library-missing", "CUDA 10.1,"),
    (TF_MISSING.format("cudnn64_8.dll") + " not found", "library-missing", "cuDNN 8.0 to 8.9"),
    (TF_MISSING.format("nvcuda.dll") + " not found", "driver-missing", ""),
    ("\n".join(map(TF_MISSING.format, ["libcudart.so.11.0", "libcusolver.so.10"])), "library-missing", "CUDA 11.0,"),
    (TF_MISSING.format("libnvinfer.so.7") + ": cannot open shared object file", "none", ""),
    ("ImportError: libcudart.so.10.0: cannot open shared object file: No such file", "library-missing", "CUDA 10.0,"),
    ("OSError: /a/b/libcudnn.so.9: cannot open shared object file", "library-missing", "cuDNN 9.0 to"),
    ("ImportError: libGL.so.1: cannot open shared object file", "system-library-missing", "libGL.so.1"),
    ("ImportError: libtorch_cuda_cu.so: cannot open shared object file", "python-package-conflict", ""),
    (
        "Could not load library libcudnn_cnn_infer.so.8. Error: libcuda.so: cannot open shared object file",
        "library-missing",
        "/usr/lib/wsl/lib",
    ),
    ("Could not load library cudnn_cnn_infer64_8.dll. Error code 126", "library-missing", "cuDNN 8"),
    (
        "Unable to load any of {libcudnn_ops.so.9.1.0, libcudnn_ops.so.9.1, libcudnn_ops.so.9, libcudnn_ops.so}",
        "library-missing",
        "cuDNN 9",
    ),
    (
        'Error loading "x.dll" which depends on "cublasLt64_12.dll" which is missing.',
        "library-missing",
        "CUDA 12.0 to 12.9",
    ),
    ("ImportError: DLL load failed while importing _pywrap_tensorflow_internal", "library-missing", ""),
    ("libstdc++.so.6: version `GLIBCXX_3.4.29' not found (required by x.so)", "system-library-missing", "3.4.29"),
    ("libc.so.6: version `GLIBC_2.28' not found (required by x.so)", "platform-unsupported", "glibc 2.28"),
    ("x.so: cannot enable executable stack as shared object requires: Invalid argument", "executable-stack", ""),
    ("flash_attn_2_cuda.so: undefined symbol: _ZN3c104cuda9SetDeviceEi", "python-package-conflict", ""),
    ("Status: CUDA driver version is insufficient for CUDA runtime version", "driver-too-old", ""),
    ("Driver Version: 470.57.02 \ncudaErrorInsufficientDriver", "driver-too-old", "CUDA 12 needs driver 525.60.13"),
    ("requirement error: unsatisfied condition: cuda>=12.6, please update", "driver-too-old", "needs driver 525"),
    (
        "kernel version 470.57.2 does not match DSO version 470.63.1 -- cannot find",
        "driver-library-mismatch",
        "470.63.1",
    ),
    ("Error 804: forward compatibility was attempted on non supported HW", "driver-library-mismatch", ""),
    ("CUDA error: CUDA driver is a stub library", "library-shadowed", ""),
    (WARNING.format(61) + SUPPORTS + "sm_75 sm_80 sm_86.", "gpu-too-old", "cuDNN up to 9.10"),
    (WARNING.format(89) + SUPPORTS + "sm_37 sm_80 sm_86.", "none", ""),
    (WARNING.format(86) + SUPPORTS + "sm_37 sm_70 compute_37.", "gpu-too-new", "only through PTX"),
    ("RuntimeError: CUDA error: no kernel image is available for execution on the device", "gpu-too-new", "--gpu"),
    ("compute capability: 3.5\nno kernel image is available for execution on the device", "gpu-too-old", "up to 11.8"),
    ("nvcc fatal   : Unsupported gpu architecture 'compute_89'", "gpu-too-new", "from CUDA 11.8 on"),
    ("nvcc fatal   : Unsupported gpu architecture 'compute_35'", "gpu-too-old", "CUDA 11.8 or older"),
    ("Could not create cudnn handle: CUDNN_STATUS_INTERNAL_ERROR", "out-of-memory", ""),
    ("cuDNN error: CUDNN_STATUS_NOT_INITIALIZED", "cudnn-mismatch", ""),
    ("CUDNN_STATUS_EXECUTION_FAILED\nCUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH", "cudnn-mismatch", ""),
    ("PyTorch was compiled  against (8, 9, 2) but found runtime version (8, 8, 0).", "cudnn-mismatch", "8, 8, 0"),
    ("Found cuSOLVER version 11405, but JAX was built against version 11502, which is newer", "cuda-mismatch", "11502"),
    ("libdevice not found at ./libdevice.10.bc", "compiler-missing", ""),
    ("Cannot use GPU because you have installed CPU version PaddlePaddle", "cpu-only-build", ""),
    ("Specified provider 'CUDAExecutionProvider' is not in available provider names.", "cpu-only-build", ""),
    ('catastrophic error: cannot open source file "vector_types.h"', "compiler-missing", ""),
    ("ncclInvalidUsage: ...\nNCCL WARN Duplicate GPU detected : rank 1 and rank 0", "nccl-config", "LOCAL_RANK"),
    (NO_WHEEL.format("torch==2.1.0+cu118", "2.0.0, 2.1.0"), "index-missing", "+cu118"),
    (NO_WHEEL.format("torch==1.12.1+cu118", "1.12.1+cu113"), "cuda-mismatch", "+cu113"),
    (NO_WHEEL.format("tensorflow==2.5.0", "2.16.1"), "python-mismatch", ">=3.6,<3.10"),
    ("Could not fetch URL x\n" + NO_WHEEL.format("torch", "none"), "network", ""),
    ("\x1b[31mTypeError\x1b[0m: Descriptors cannot be created directly.", "python-package-conflict", "protobuf<3.21"),
    (
        "Unable to register cuDNN factory: Attempting to register factory\nOOM when allocating tensor",
        "out-of-memory",
        "",
    ),
]


def explain(log, *flags, status=0):
    data = log.encode() if isinstance(log, str) else log
    command = [BUILD / "gpuenv", "explain", "-", "--json", *flags]
    result = subprocess.run(command, input=data, capture_output=True, check=False, env={"HOME": "/nonexistent"})
    assert result.returncode == status, result.stderr
    return json.loads(result.stdout)


def test_every_public_case_gets_its_cause():
    if not CASES.exists():
        pytest.skip("shared/cases is absent")
    cases = [json.loads(line) for line in CASES.read_text().splitlines()]
    assert cases
    for case in cases:
        first = explain(case["log"])["findings"][0]
        assert (case["id"], first["cause"]) == (case["id"], case["cause"])
        assert first["line"] in case["log"]


@pytest.mark.parametrize(("log", "cause", "words"), FURTHER)
def test_further_messages(log, cause, words):
    first = explain(log)["findings"][0]
    assert first["cause"] == cause
    assert first["meaning"]
    assert first["fix"]
    assert words in first["meaning"] + " " + first["fix"]


def test_a_gpu_on_the_command_line_settles_what_the_log_leaves_open():
    log = "site-packages/torch/x.py\nno kernel image is available for execution on the device"
    assert explain(log, "--gpu", "GTX 1080")["findings"][0]["cause"] == "gpu-too-old"
    assert "PyTorch has such builds from 2.7 on" in explain(log, "--gpu", "RTX 5090")["findings"][0]["fix"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings_and_line_ends(encoding):
    (finding,) = explain("caf\xe9\r\n10%\r20%\rCUDA out of memory\r\n".encode(encoding))["findings"]
    assert (finding["line"], finding["line_number"]) == ("CUDA out of memory", 2)


def test_a_pytorch_that_does_not_know_the_gpu():
    assert "Upgrade PyTorch" in explain("Unknown CUDA arch (8.9) or GPU not supported")["findings"][0]["fix"]


def test_a_log_copied_from_a_web_page():
    assert explain("CUDA\xa0out\xa0of\xa0memory".encode())["findings"][0]["cause"] == "out-of-memory"


def test_a_message_is_found_amid_noise_floods_and_endless_lines():
    noise = bytes(range(256)) * 9000
    flood = b"".join(b"OOM when allocating tensor %d: CUDA out of memory\n" % number for number in range(50_000))
    for filler in (noise, flood, b"x" * 3_000_000, b"libfoo" * 300_000 + b" "):
        findings = explain(filler + b" Driver/library version mismatch " + filler)["findings"]
        assert findings[0]["cause"] == "driver-library-mismatch"
        assert "Driver/library" in findings[0]["line"]
    assert explain("Epoch 1: loss 0.3\n")["findings"] == explain("")["findings"] == []


def test_of_a_huge_file_both_ends_are_read(world):
    with (world.project / "log").open("wb") as log:
        log.write(b"CUDA out of memory\n")
        log.seek(20 << 30)
        log.write(b"\nDriver/library version mismatch\n")
    result = world.json("explain", "log")
    assert not result["complete"]
    assert [finding["line_number"] for finding in result["findings"]] == [None, 1]


def test_what_is_no_log_is_refused(world):
    assert "not a log" in world.gpuenv("explain", BUILD / "gpuenv", status=2).stderr
    assert "zcat" in explain(gzip.compress(b"CUDA out of memory"), status=2)["error"]["hints"][0]
    for arguments in ([], ["missing.log"], ["."]):
        world.gpuenv("explain", *arguments, status=2)


def test_the_sample_framework_of_format_3_opens(world):
    world.manifest(f"recipes: {REPOSITORY / 'tests/formats/3/recipes'}\nframework: sample\n")
    assert world.json("plan")["stack"]["cuda"] == "11.2"


def test_a_team_adds_messages_of_its_own(world):
    directory = REPOSITORY / "tests/formats/3/recipes"
    (finding,) = explain("quota of project vision is used up: No space left on device", "--recipes", directory)[
        "findings"
    ]
    assert (finding["cause"], finding["fix"]) == ("quota", "Ask for more for vision.")
    (world.project / "bad.yaml").write_text(
        "format: 3\nkind: messages\nmessages:\n  - {match: 'a {b', cause: c, means: d, fix: e}"
    )
    assert "bad.yaml:4" in world.gpuenv("explain", "-", "--recipes", ".", status=2).stderr
