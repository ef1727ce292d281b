#include "cpu/majorizer.hpp"

#include <algorithm>
#include <vector>

#include "core/vectors.hpp"
#include "cpu/laplacian_factor.hpp"
#include "cpu/pair_sums.hpp"
#include "statistics/averages.hpp"

namespace cityties::cpu {
namespace {

class HostMajorizer final : public Majorizer {
 public:
  HostMajorizer(const SmacofJob& job, int threads) : job_(job), negative_gradient_(job.values()) {
    if (std::holds_alternative<SparsePairs>(job.pairs)) {
      summer_ = make_sparse_summer(job, threads);
    } else {
      summer_ = make_dense_summer(job, threads);
    }
  }

  void multiply_squares(std::span<const double> values, std::span<double> product) override {
    summer_->sum(PairSum::squares, values, product);
  }

  void load(std::span<const double> coordinates) override {
    current_.assign(coordinates.begin(), coordinates.end());
  }

  void read(std::span<double> coordinates) override {
    std::ranges::copy(current_, coordinates.begin());
  }

  double measure() override {
    return summer_->sum(PairSum::negative_gradient, current_, negative_gradient_);
  }

  void step(std::uint32_t slot) override {
    if (steps_[0].empty() && std::holds_alternative<SparsePairs>(job_.pairs)) {
      factor_ = factor_laplacian(job_);
    }
    std::vector<double>& move = steps_[slot];
    move.assign(job_.values(), 0);
    centre_axes(negative_gradient_);
    if (job_.degrees.empty()) {
      add_scaled(1.0 / job_.points, negative_gradient_, move);
    } else if (factor_) {
      factor_->solve(negative_gradient_, move);
    } else {
      iterate(negative_gradient_, move);
    }
    centre_axes(move);
    previous_ = current_;
    add_scaled(1, move, current_);
  }

  StepProducts step_products() override {
    StepProducts products;
    for (std::size_t first = 0; first < kept_steps; ++first) {
      for (std::size_t second = 0; second <= first; ++second) {
        products[first * kept_steps + second] = dot(steps_[first], steps_[second]);
        products[second * kept_steps + first] = products[first * kept_steps + second];
      }
    }
    return products;
  }

  void shift(const StepShares& shares) override {
    previous_ = current_;
    for (std::size_t slot = 0; slot < kept_steps; ++slot) {
      add_scaled(shares[slot], steps_[slot], current_);
    }
  }

  void undo() override { current_.swap(previous_); }

 private:
  [[nodiscard]] std::span<double> axis(std::span<double> values, std::size_t dimension) const {
    return values.subspan(dimension * job_.points, job_.points);
  }

  void centre_axes(std::span<double> values) const {
    for (std::size_t k = 0; k < job_.dimensions; ++k) {
      centre(axis(values, k));
    }
  }

  /// Solves V x = residual by conjugate gradients, preconditioned by the degrees, for all
  /// dimensions together. Every iteration lowers the function that bounds the stress from above, so
  /// the stress falls wherever the iterations stop.
  void iterate(std::span<double> residual, std::span<double> x) {
    std::vector<double> direction(job_.values());
    std::vector<double> product(job_.values());
    std::vector<double> scaled(job_.points);
    std::vector<double> sizes(job_.dimensions);
    std::vector<double> limits(job_.dimensions);
    for (std::uint32_t iteration = 0; iteration <= most_solve_iterations; ++iteration) {
      bool searching = false;
      for (std::size_t k = 0; k < job_.dimensions; ++k) {
        const std::span<double> along = axis(direction, k);
        if (iteration > 0) {
          const double curvature = dot(along, axis(product, k));
          if (sizes[k] <= limits[k] || !(curvature > 0)) {
            continue;
          }
          add_scaled(sizes[k] / curvature, along, axis(x, k));
          add_scaled(-sizes[k] / curvature, axis(product, k), axis(residual, k));
        }
        std::ranges::transform(axis(residual, k), job_.degrees, scaled.begin(), std::divides());
        const double size = dot(axis(residual, k), scaled);
        const double kept = iteration > 0 ? size / sizes[k] : 0;
        std::ranges::transform(scaled, along, along.begin(),
                               [&](double fresh, double old) { return fresh + kept * old; });
        if (iteration == 0) {
          limits[k] = size * job_.solve_tolerance() * job_.solve_tolerance();
        }
        sizes[k] = size;
        searching = searching || size > limits[k];
      }
      if (!searching) {
        return;
      }
      summer_->sum(PairSum::laplacian, direction, product);
    }
  }

  const SmacofJob& job_;
  std::unique_ptr<PairSummer> summer_;
  std::unique_ptr<LaplacianFactor> factor_;
  std::vector<double> current_;
  std::vector<double> previous_;
  std::vector<double> negative_gradient_;
  std::array<std::vector<double>, kept_steps> steps_;
};

}  // namespace

std::unique_ptr<Majorizer> make_majorizer(const SmacofJob& job, int threads) {
  return std::make_unique<HostMajorizer>(job, threads);
}

}  // namespace cityties::cpu
