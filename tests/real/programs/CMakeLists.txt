cmake_minimum_required(VERSION 3.22)
project(versions LANGUAGES CXX CUDA)

find_package(CUDAToolkit REQUIRED)
find_library(CUDNN cudnn HINTS "${CUDAToolkit_LIBRARY_DIR}" REQUIRED)
find_library(NCCL nccl HINTS "${CUDAToolkit_LIBRARY_DIR}" REQUIRED)
message(STATUS "Toolkit ${CUDAToolkit_VERSION} with ${CUDNN} and ${NCCL}")

add_executable(versions versions.cu)
target_link_libraries(versions PRIVATE CUDA::cublas ${CUDNN} ${NCCL})
