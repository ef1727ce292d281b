#include "smacof/descent.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "core/algebra.hpp"
#include "core/resources.hpp"
#include "cpu/majorizer.hpp"
#include "cuda/gpu.hpp"
#include "runtime/device.hpp"

namespace cityties {
namespace {

constexpr std::size_t cycle_steps = 50;
constexpr std::size_t most_steps_to_converge = 10'000;

/// Predicts where the steps are heading, by reduced rank extrapolation. With steps U_k, find the
/// weights g that add up to 1 and make the sum of g_k U_k shortest. The prediction is the sum of
/// g_k Z_(k+1), which is the latest point less g_0 + ... + g_(k-1) times each step U_k.
StepShares extrapolation(StepProducts products) {
  // Late steps are nearly parallel, so a little is added to the diagonal to keep rounding error
  // from deciding the weights.
  const double ridge = 1e-12 * products[0];
  for (std::size_t k = 0; k < kept_steps; ++k) {
    products[k * kept_steps + k] += ridge;
  }
  const std::vector<double> weights = solve_least_norm(products, std::vector(kept_steps, 1.0), 0);
  const double total = std::reduce(weights.begin(), weights.end());
  StepShares shares{};
  for (std::size_t k = 1; k < kept_steps && total > 0; ++k) {
    shares[k] = shares[k - 1] - weights[k - 1] / total;
  }
  return shares;
}

/// Returns the stress after trying to extrapolate.
double extrapolate(Majorizer& majorizer, double stress) {
  majorizer.shift(extrapolation(majorizer.step_products()));
  if (const double tried = majorizer.measure(); tried < stress) {
    return tried;
  }
  majorizer.undo();
  return majorizer.measure();
}

std::vector<double> take_steps(const Context& context, Majorizer& majorizer,
                               const SmacofOptions& options, double weighted_squares) {
  const std::size_t limit = options.steps.value_or(most_steps_to_converge);
  const double as_good_as_exact = 1e-16 * weighted_squares;
  std::vector<double> stresses{majorizer.measure()};
  for (std::size_t step = 0; step < limit; ++step) {
    report_progress(context, "Embedding", static_cast<double>(step) / static_cast<double>(limit));
    const std::size_t left_in_cycle = cycle_steps - step % cycle_steps;
    majorizer.step(kept_steps - std::min<std::size_t>(left_in_cycle, kept_steps));
    const double before = stresses.back();
    double stress = majorizer.measure();
    if (!(stress <= before)) {
      // Only rounding can raise the stress. Every further step would repeat this one, so we undo it
      // and stop.
      majorizer.undo();
      stresses.resize(options.steps.value_or(step) + 1, before);
      return stresses;
    }
    if (options.extrapolate && left_in_cycle == 1) {
      stress = extrapolate(majorizer, stress);
    }
    stresses.push_back(stress);
    if (!options.steps &&
        (before - stress <= options.tolerance * before || stress <= as_good_as_exact)) {
      return stresses;
    }
  }
  if (!options.steps) {
    warn(context, fmt::format("The stress was still falling after {} steps. Give `steps` to go on "
                              "for longer, or a larger `tolerance`.",
                              limit));
  }
  return stresses;
}

JobEstimate estimate_descent(const SmacofJob& job, const SmacofOptions& options) {
  const auto steps = static_cast<double>(options.steps.value_or(300));
  if (const auto* sparse = std::get_if<SparsePairs>(&job.pairs)) {
    // The CPU factors the Laplacian V once. The GPU instead needs about a hundred iterations of
    // conjugate gradients in every step.
    const auto pairs = static_cast<double>(sparse->others.size());
    return {.one_core_seconds = steps * pairs * 3e-8,
            .gpu_seconds = steps * 100 * (3e-5 + pairs * 2e-11 + job.points * 3e-9),
            .needs_blas = options.extrapolate};
  }
  const double passes = steps * (job.degrees.empty() ? 1 : 10);
  const double bytes = std::pow(job.points, 2) * (job.degrees.empty() ? 1 : 2) *
                       (std::holds_alternative<DensePairs<float>>(job.pairs) ? 4 : 8);
  return {.one_core_seconds = passes * bytes * 1e-10,
          .gpu_seconds = bytes * 1e-10 + passes * bytes * 2e-12,
          .gpu_bytes = 1.1 * bytes,
          .needs_blas = options.extrapolate};
}

}  // namespace

Descent descend(const Context& context, const SmacofJob& job, const SmacofOptions& options,
                Axes start, double weighted_squares) {
  if (job.points == 1) {
    return {.axes = Axes(job.dimensions), .stresses = {0}};
  }
  const auto on_cpu = [&] { return cpu::make_majorizer(job, thread_count(context)); };
  const DeviceChoice choice = choose_device(context, estimate_descent(job, options));
  Descent descent{.device = choice.device(), .axes = Axes(job.values())};
  const auto majorizer = choice.is_gpu() ? cuda::make_majorizer(job) : on_cpu();
  if (start.empty()) {
    start = classical_scaling(*majorizer, job.points, job.dimensions);
  }
  majorizer->load(start);
  descent.stresses = take_steps(context, *majorizer, options, weighted_squares);
  majorizer->read(descent.axes);

  const auto is_final_stress = [&](double stress, double tolerance) {
    return std::abs(stress - descent.stresses.back()) <=
           tolerance * stress + 1e-10 * weighted_squares;
  };
  choice.check_sample([&] {
    const auto checker = on_cpu();
    checker->load(descent.axes);
    return is_final_stress(checker->measure(), 1e-4);
  });
  choice.check_all([&] {
    const auto checker = on_cpu();
    checker->load(start);
    // Extrapolation magnifies rounding, so two whole runs agree less closely than two sums.
    return is_final_stress(take_steps({}, *checker, options, weighted_squares).back(), 1e-2);
  });
  return descent;
}

}  // namespace cityties
