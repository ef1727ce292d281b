#include "cuda/blas.cuh"

#include <cublas_v2.h>
#include <dlfcn.h>

#include <string>

#include "cityties/error.hpp"
#include "cuda/gpu.hpp"

/// The emulator gives no library name here, so the loader finds its stand-ins in the program
/// itself.
#ifndef CITYTIES_CUBLAS_LIBRARY
#define CITYTIES_CUBLAS_LIBRARY "libcublas.so.13"
#endif

namespace cityties::cuda {
namespace {

template <class Function>
Function* load(const char* name) {
  void* library = dlopen(CITYTIES_CUBLAS_LIBRARY, RTLD_NOW);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) {
    throw DeviceError(std::string("cuBLAS cannot be loaded: ") + dlerror() +
                      ". Put its folder on LD_LIBRARY_PATH, or use `device=cpu`.");
  }
  return reinterpret_cast<Function*>(function);
}

auto* gemm() {
  static auto* const function = load<decltype(cublasDgemm_v2)>("cublasDgemm_v2");
  return function;
}

constexpr double one = 1;
constexpr double zero = 0;

void check_blas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw DeviceError("cuBLAS failed with status " + std::to_string(status) +
                      ". `device=cpu` gives the same answers without it.");
  }
}

}  // namespace

bool has_blas() {
  return dlopen(CITYTIES_CUBLAS_LIBRARY, RTLD_NOW) != nullptr;
}

Blas::Blas(const Stream& stream) {
  cublasHandle_t handle = nullptr;
  check_blas(load<decltype(cublasCreate_v2)>("cublasCreate_v2")(&handle));
  handle_.reset(handle, load<decltype(cublasDestroy_v2)>("cublasDestroy_v2"));
  check_blas(load<decltype(cublasSetStream_v2)>("cublasSetStream_v2")(handle, stream.get()));
}

/// cuBLAS is column-major, so it is asked for the transposed product, right' x left'.
void Blas::multiply(const double* left, const double* right, double* product, int rows, int inner,
                    int columns) const {
  check_blas(gemm()(handle_.get(), CUBLAS_OP_N, CUBLAS_OP_N, columns, rows, inner, &one, right,
                    columns, left, inner, &zero, product, columns));
}

void Blas::multiply_rows(const double* matrix, double* products, int rows, int columns) const {
  check_blas(gemm()(handle_.get(), CUBLAS_OP_T, CUBLAS_OP_N, rows, rows, columns, &one, matrix,
                    columns, matrix, columns, &zero, products, rows));
}

}  // namespace cityties::cuda
