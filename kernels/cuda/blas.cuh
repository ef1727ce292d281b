#pragma once

#include <memory>

#include "cuda/runtime.cuh"

struct cublasContext;

namespace cityties::cuda {

/// Wraps cuBLAS, which is loaded when first needed. Linking it would cost every start 100 ms and
/// 200 MB.
class Blas {
 public:
  explicit Blas(const Stream& stream);

  /// Computes product[rows][columns] = left[rows][inner] x right[inner][columns]. All are
  /// row-major.
  void multiply(const double* left, const double* right, double* product, int rows, int inner,
                int columns) const;

  /// Writes the inner products of the rows of matrix[rows][columns] to products[rows][rows].
  void multiply_rows(const double* matrix, double* products, int rows, int columns) const;

 private:
  std::shared_ptr<cublasContext> handle_;
};

}  // namespace cityties::cuda
