#pragma once

#include <memory>

#include "cuda/runtime.cuh"

struct cublasContext;

namespace cityties::cuda {

/// cuBLAS, loaded when first needed: linking it would cost every start 100 ms and 200 MB.
class Blas {
 public:
  explicit Blas(const Stream& stream);

  /// product[rows][columns] = left[rows][inner] x right[inner][columns], all row-major.
  void multiply(const double* left, const double* right, double* product, int rows, int inner,
                int columns) const;

  /// products[rows][rows] = the inner products of the rows of matrix[rows][columns].
  void multiply_rows(const double* matrix, double* products, int rows, int columns) const;

 private:
  std::shared_ptr<cublasContext> handle_;
};

}  // namespace cityties::cuda
