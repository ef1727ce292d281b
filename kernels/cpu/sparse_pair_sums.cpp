// Sums over sparse pairs for SMACOF. Each point adds up its own pairs, so no two threads write to
// the same sum.

#include "cpu/pair_sums.hpp"

#include <array>
#include <numeric>
#include <vector>

#include "core/parallel.hpp"

namespace cityties::cpu {
namespace {

template <std::uint32_t Width>
class SparseSummer final : public PairSummer {
 public:
  SparseSummer(const SmacofJob& job, int threads)
      : job_(job),
        pairs_(std::get<SparsePairs>(job.pairs)),
        threads_(threads),
        values_(job.points),
        stresses_(job.points) {}

  double sum(PairSum kind, std::span<const double> values, std::span<double> sums) override {
    for (std::size_t point = 0; point < job_.points; ++point) {
      for (std::size_t k = 0; k < job_.dimensions; ++k) {
        values_[point][k] = values[k * job_.points + point];
      }
    }
    const auto add_points = [&](std::size_t begin, std::size_t end, std::size_t /*thread*/) {
      for (std::size_t point = begin; point < end; ++point) {
        const Point total = with_sum(kind, [&](auto sum) { return add_pairs<sum()>(point); });
        for (std::size_t k = 0; k < job_.dimensions; ++k) {
          sums[k * job_.points + point] = total[k];
        }
      }
    };
    parallel_chunks(threads_, job_.points, 256, add_points);
    return std::accumulate(stresses_.begin(), stresses_.end(), 0.0) / 2;
  }

 private:
  using Point = std::array<double, Width>;

  template <PairSum Kind>
  Point add_pairs(std::size_t point) {
    const Point own = values_[point];
    Point total{};
    double stress = 0;
    for (std::size_t pair = pairs_.starts[point]; pair < pairs_.starts[point + 1]; ++pair) {
      const Point& other = values_[pairs_.others[pair]];
      const double given = pairs_.distances[pair];
      double factor = Kind == PairSum::squares ? given * given : pairs_.weights[pair];
      Point terms;
      double square = 0;
      for (std::size_t k = 0; k < Width; ++k) {
        terms[k] = Kind == PairSum::squares ? other[k] : own[k] - other[k];
        square += terms[k] * terms[k];
      }
      if constexpr (Kind == PairSum::negative_gradient) {
        const PairTerms contribution = pair_terms(square, given, factor);
        stress += contribution.stress;
        factor = contribution.gradient_factor;
      }
      for (std::size_t k = 0; k < Width; ++k) {
        total[k] += factor * terms[k];
      }
    }
    stresses_[point] = stress;
    return total;
  }

  const SmacofJob& job_;
  const SparsePairs& pairs_;
  int threads_;
  std::vector<Point> values_;
  std::vector<double> stresses_;
};

}  // namespace

std::unique_ptr<PairSummer> make_sparse_summer(const SmacofJob& job, int threads) {
  return with_width(job.dimensions, [&](auto width) -> std::unique_ptr<PairSummer> {
    return std::make_unique<SparseSummer<width()>>(job, threads);
  });
}

}  // namespace cityties::cpu
