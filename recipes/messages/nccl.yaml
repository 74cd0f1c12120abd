# yaml-language-server: $schema=../../schemas/recipe.schema.json
# These messages come from NCCL.
format: 3
kind: messages
messages:
  - match:
      - "NCCL WARN Call to posix_fallocate failed"
      - "Error while creating shared memory segment"
      - "Error while attaching to shared memory segment"
      - "failed to extend /dev/shm/nccl"
    cause: nccl-config
    rank: root
    means: NCCL has too little shared memory. Docker gives a container 64 MB.
    fix: Start the container with --shm-size=1g or --ipc=host.
  - match: "Duplicate GPU detected"
    cause: nccl-config
    rank: root
    means: Two ranks use one GPU.
    fix: Give each process the GPU of its LOCAL_RANK before it joins the group, and start no more processes than there are GPUs.
  - match:
      - "no socket interface found"
      - "NCCL WARN * Connection refused"
      - "NCCL WARN * No route to host"
      - "NCCL WARN * Connection timed out"
      - "socketStartConnect: Connect to"
      - "NCCL WARN Connect to"
    cause: nccl-config
    rank: root
    means: NCCL chose a network interface on which the ranks do not reach each other.
    fix: Set NCCL_SOCKET_IFNAME to the interface that joins the machines, or to lo for one machine, and open the firewall.
  - match: ["NCCL WARN Call to ibv_", "NET/IB : Got completion", "NET/IB: Got completion"]
    cause: nccl-config
    rank: root
    means: InfiniBand failed, often for a low limit on locked memory.
    fix: Raise it with 'ulimit -l unlimited', and check NCCL_IB_HCA. NCCL_IB_DISABLE=1 falls back to sockets.
  - match:
      - "peer access is not supported between these two devices"
      - "peer mapping resources exhausted"
      - "doesn't support faster communication broadband via P2P or IB"
      - "failed to open CUDA IPC handle"
    cause: nccl-config
    rank: root
    means: These GPUs cannot reach each other's memory directly.
    fix: Set NCCL_P2P_DISABLE=1.
  - match: ["Distributed package doesn't have NCCL built in", "not compiled with NCCL support"]
    cause: platform-unsupported
    rank: root
    means: This build has no NCCL. There is none for Windows, nor in builds for the CPU.
    fix: Use the gloo backend, or a CUDA build on Linux or WSL 2.
  - match: ["Watchdog caught collective operation timeout", "Some NCCL operations have failed or timed out"]
    cause: nccl-config
    rank: symptom
    means: A rank never joined a collective operation. It died, took another path, or cannot be reached.
    fix: Look for the first error of any rank. If the very first operation hangs, try NCCL_P2P_DISABLE=1.
  - match:
      - ncclSystemError
      - ncclUnhandledCudaError
      - ncclInternalError
      - ncclInvalidUsage
      - ncclRemoteError
      - unhandled system error
      - unhandled cuda error
      - NCCL_ERROR_
    cause: nccl-config
    rank: symptom
    means: NCCL failed, and gives the reason only in its own log.
    fix: Run again with NCCL_DEBUG=INFO, and explain that log. Common causes are a small /dev/shm and the wrong network interface.
