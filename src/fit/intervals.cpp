#include "fit/intervals.hpp"

#include <Eigen/QR>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "core/resources.hpp"
#include "cpu/bootstrap.hpp"
#include "cuda/gpu.hpp"
#include "runtime/device.hpp"

namespace cityties {
namespace {

/// Fits the same resamples on the CPU. The devices add in different orders, so R^2 may differ in
/// its last digits.
bool refit_agrees(Bootstrapper& cpu, std::uint32_t first, std::span<const ResampleFit> fits) {
  std::vector<ResampleFit> again(fits.size());
  cpu.fit(first, again);
  return std::ranges::equal(fits, again, [](ResampleFit one, ResampleFit other) {
    return std::abs(one.r2 - other.r2) < 1e-8;
  });
}

std::optional<Interval> percentile_interval(const BudgetFit& fit) {
  std::vector<std::uint64_t> running(fit.chosen.size());
  std::inclusive_scan(fit.chosen.begin(), fit.chosen.end(), running.begin());
  if (running.back() == 0) {
    return std::nullopt;
  }
  const auto minutes_at = [&](double share) {
    const double wanted = share * static_cast<double>(running.back());
    return to_minutes(fit.budgets[std::ranges::lower_bound(running, wanted) - running.begin()]);
  };
  return Interval{minutes_at(tail_share), minutes_at(1 - tail_share)};
}

void add_profiles(int threads, const Candidates& candidates, const FitOptions& options,
                  BudgetFit& fit) {
  constexpr std::size_t most = 100;
  const std::uint32_t cities = candidates.centred().cities;
  auto& profiles = fit.resampled_profiles;
  profiles.resize(std::min(options.resamples, most));
  parallel_for(threads, profiles.size(), [&](std::size_t resample, std::size_t) {
    std::vector<double> counts(cities);
    for (std::uint32_t quad = 0; 4 * quad < cities; ++quad) {
      draw_cities(options.seed, resample, quad, cities,
                  [&](std::uint32_t city) { ++counts[city]; });
    }
    profiles[resample] = candidates.profile(counts);
  });
  std::erase(profiles, std::vector<double>());
}

}  // namespace

void add_bootstrap(const Context& context, const Candidates& candidates, const FitOptions& options,
                   BudgetFit& fit) {
  constexpr std::size_t batch = 1 << 17;
  BootstrapJob job = candidates.centred();
  job.seed = options.seed;
  const auto kept = static_cast<double>(options.keep_resamples ? options.resamples : 0);
  const Context fitted =
      fit_to_memory(context,
                    6.0 * sizeof(double) * static_cast<double>(job.x.size()) +
                        4 * sizeof(Resample) * kept + sizeof(ResampleFit) * batch,
                    1000.0 * job.cities + 300.0 * job.budgets);
  const double products =
      static_cast<double>(options.resamples) * static_cast<double>(job.x.size());
  constexpr double blas_start_seconds = 0.3;
  const DeviceChoice choice =
      choose_device(fitted, {.one_core_seconds = 1e-10 * products,
                             .gpu_seconds = blas_start_seconds + 3e-12 * products,
                             .needs_blas = true});
  fit.device = choice.device();
  const auto on_cpu = cpu::make_bootstrapper(job, fitted.threads);
  const auto on_gpu = choice.is_gpu() ? cuda::make_bootstrapper(job) : nullptr;

  fit.chosen.assign(job.budgets, 0);
  std::vector<ResampleFit> fits;
  for (std::uint32_t first = 0; first < options.resamples; first += batch) {
    report_progress(context, "Resampling cities", first / static_cast<double>(options.resamples));
    fits.resize(std::min(batch, options.resamples - first));
    (on_gpu ? on_gpu : on_cpu)->fit(first, fits);
    if (first == 0) {
      const std::span sample = std::span(fits).first(std::min<std::size_t>(fits.size(), 256));
      choice.check_sample([&] { return refit_agrees(*on_cpu, first, sample); });
    }
    choice.check_all([&] { return refit_agrees(*on_cpu, first, fits); });
    for (const ResampleFit resample : fits) {
      const bool is_sound = resample.budget != no_budget;
      ++(is_sound ? fit.chosen[resample.budget] : fit.degenerate_resamples);
      if (options.keep_resamples) {
        fit.resamples.push_back({is_sound ? std::optional(resample.budget) : std::nullopt,
                                 resample.slope, resample.r2});
      }
    }
  }
  fit.bootstrap_interval = percentile_interval(fit);
  add_profiles(fitted.threads, candidates, options, fit);
}

bool is_exact(const BudgetFit& fit) {
  return 1 - fit.profile[fit.best] < r2_tolerance;
}

/// With the residual variance s^2 of the best fit, the log-likelihood is -SSE / 2 s^2.
double likelihood_fall(bool unit_slope, const BudgetFit& fit, std::size_t budget) {
  const double freedom = static_cast<double>(fit.cities.size()) - (unit_slope ? 1 : 2);
  const double best_r2 = fit.profile[fit.best];
  return freedom / 2 * (best_r2 - fit.profile[budget]) / (1 - best_r2);
}

/// A parabola is fitted to the log-likelihood, with tricube weights, as far out as that takes to
/// fall by 2 on both sides.
void add_fisher_interval(bool unit_slope, BudgetFit& fit) {
  const auto count = std::ssize(fit.profile);
  const auto best = static_cast<std::ptrdiff_t>(fit.best);
  if (best == 0 || best == count - 1 || is_exact(fit)) {
    return;
  }
  const auto fall_at = [&](std::ptrdiff_t i) { return likelihood_fall(unit_slope, fit, i); };
  const auto offset_at = [&](std::ptrdiff_t i) {
    return to_minutes(fit.budgets[i] - fit.budgets[best]);
  };
  std::ptrdiff_t low = best - 1;
  std::ptrdiff_t high = best + 1;
  while (low > 0 && fall_at(low) < 2) {
    --low;
  }
  while (high < count - 1 && fall_at(high) < 2) {
    ++high;
  }
  const double reach = 1.5 * std::max(-offset_at(low), offset_at(high));
  Eigen::MatrixX3d powers(high - low + 1, 3);
  Eigen::VectorXd falls(high - low + 1);
  for (std::ptrdiff_t i = low; i <= high; ++i) {
    const double offset = offset_at(i) / reach;
    const double root_weight = std::pow(1 - std::pow(std::abs(offset), 3), 1.5);
    powers.row(i - low) << root_weight, root_weight * offset, root_weight * offset * offset;
    falls[i - low] = root_weight * fall_at(i);
  }
  const Eigen::Vector3d parabola = powers.householderQr().solve(falls);
  if (const double information = 2 * parabola[2] / (reach * reach); information > 0) {
    const double margin = normal_quantile / std::sqrt(information);
    const double estimate = to_minutes(fit.budgets[best]);
    fit.fisher_interval = Interval{std::max(estimate - margin, to_minutes(fit.budgets.front())),
                                   std::min(estimate + margin, to_minutes(fit.budgets.back()))};
  }
}

}  // namespace cityties
