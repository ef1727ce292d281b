// Stands in for cuBLAS: column-major, and queued on the handle's stream.

#include <cublas_v2.h>

// NOLINTBEGIN(readability-identifier-naming): cuBLAS's names.
struct cublasContext {
  cudaStream_t stream = nullptr;
};

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  *handle = new cublasContext;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  handle->stream = stream;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDgemm_v2(cublasHandle_t handle, cublasOperation_t of_a, cublasOperation_t of_b,
                              int m, int n, int k, const double* alpha, const double* a, int lda,
                              const double* b, int ldb, const double* beta, double* c, int ldc) {
  const bool transposed = of_a == CUBLAS_OP_T;
  if (of_b != CUBLAS_OP_N || lda < (transposed ? k : m) || ldb < k || ldc < m) {
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  simt::enqueue(handle->stream, [=, scale = *alpha, kept = *beta] {
    for (int column = 0; column < n; ++column) {
      for (int row = 0; row < m; ++row) {
        double sum = 0;
        for (int i = 0; i < k; ++i) {
          sum += a[transposed ? i + row * lda : row + i * lda] * b[i + column * ldb];
        }
        double& entry = c[row + column * ldc];
        entry = scale * sum + (kept == 0 ? 0 : kept * entry);
      }
    }
  });
  return CUBLAS_STATUS_SUCCESS;
}
// NOLINTEND(readability-identifier-naming)
