#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "cityties/polycentricity.hpp"
#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "cpu/mixture.hpp"
#include "cuda/gpu.hpp"
#include "runtime/device.hpp"

namespace cityties {
namespace {

static_assert(max_components == most_components);

using Fit = Poissons<double>;

std::uint32_t longest_journey(const Arrivals& arrivals) {
  const std::vector<double>& journeys = arrivals.journeys;
  if (!std::ranges::all_of(journeys, [](double count) { return count >= 0 && count <= 1e18; })) {
    refuse("Journeys to station {} are negative or not finite. Give 0 to 1e18.", arrivals.station);
  }
  const std::size_t longest =
      journeys.rend() -
      std::find_if(journeys.rbegin(), journeys.rend(), [](double count) { return count > 0; });
  if (longest > max_journey_hops) {
    refuse("A journey is {} hops long, and the limit is {}. Check that the links join stations.",
           longest, max_journey_hops);
  }
  return longest;
}

/// Returns a starting mixture for every choice of `components` among eight means. They suit
/// journeys of up to 50 hops, and are stretched for longer ones.
std::vector<Fit> starts_for(std::size_t components, std::size_t longest) {
  constexpr std::array means{1, 2, 4, 8, 12, 18, 26, 36};
  const double stretch = std::max(1.0, longest / 50.0);
  std::vector<Fit> starts;
  for (unsigned chosen = 0; chosen < 1U << means.size(); ++chosen) {
    if (static_cast<std::size_t>(std::popcount(chosen)) == components) {
      Fit& start = starts.emplace_back();
      for (std::size_t i = 0, j = 0; i < means.size(); ++i) {
        if ((chosen >> i & 1) != 0) {
          start.weight[j] = 1.0 / components;
          start.mean[j++] = std::max(1.0, stretch * means[i]);
        }
      }
    }
  }
  return starts;
}

/// Returns the log-likelihood without its terms in ln(hops!), which are the same for every fit.
/// Each component's chance is taken relative to the last one's, to avoid underflow.
double log_likelihood(const Fit& fit, std::size_t components, std::span<const double> journeys) {
  const std::size_t last = components - 1;
  std::array<double, most_components> odds{};
  for (std::size_t j = 0; j <= last; ++j) {
    odds[j] = fit.weight[j] * std::exp(fit.mean[last] - fit.mean[j]);
  }
  const double log_mean = std::log(fit.mean[last]);
  double sum = 0;
  for (std::size_t hops = 1; hops <= journeys.size(); ++hops) {
    double total = 0;
    for (std::size_t j = 0; j <= last; ++j) {
      total += odds[j] *= fit.mean[j] / fit.mean[last];
    }
    if (journeys[hops - 1] > 0) {
      sum += journeys[hops - 1] * (std::log(total) + hops * log_mean - fit.mean[last]);
    }
  }
  return sum;
}

Mixture most_likely(std::span<const Fit> fits, std::size_t components, const Arrivals& arrivals) {
  const std::span journeys = std::span(arrivals.journeys).first(longest_journey(arrivals));
  const std::vector<double> scores =
      collect(fits, [&](const Fit& fit) { return log_likelihood(fit, components, journeys); });
  const std::size_t best = std::ranges::max_element(scores) - scores.begin();
  Mixture mixture{.log_likelihood = scores[best]};
  double log_factorial = 0;
  for (std::size_t hops = 1; hops <= journeys.size(); ++hops) {
    log_factorial += std::log(hops);
    mixture.log_likelihood -= journeys[hops - 1] * log_factorial;
  }
  mixture.bic = (2.0 * components - 1) * std::log(arrivals.total()) - 2 * mixture.log_likelihood;
  for (std::size_t j = 0; j < components; ++j) {
    mixture.components.push_back({fits[best].weight[j], fits[best].mean[j]});
  }
  std::ranges::stable_sort(mixture.components, {}, &Mixture::Component::mean);
  return mixture;
}

/// Fits a single component, whose best mean is simply the mean length of the journeys.
std::vector<Fit> fit_means(const MixtureJob& job) {
  std::vector<Fit> fits(job.longest.size(), Fit{.weight = {1}, .mean = {}});
  for (std::size_t i = 0; i < job.shares.size(); ++i) {
    fits[i / job.lengths].mean[0] += job.shares[i] * (i % job.lengths + 1.0);
  }
  return fits;
}

/// Fits the job's first few stations again on the CPU, and compares the fits exactly.
bool refit_agrees(const Context& context, MixtureJob job, std::size_t stations,
                  std::span<const Fit> fits) {
  job.longest.resize(stations);
  const std::vector<Fit> again = cpu::fit_mixtures(job, thread_count(context));
  return std::ranges::equal(again, fits.first(again.size()), [](const Fit& one, const Fit& other) {
    return std::ranges::equal(one.weight, other.weight) && std::ranges::equal(one.mean, other.mean);
  });
}

std::vector<Fit> run_job(const Context& context, const DeviceChoice& choice,
                         const MixtureJob& job) {
  if (job.components == 1) {
    return fit_means(job);
  }
  if (!choice.is_gpu()) {
    return cpu::fit_mixtures(job, thread_count(context));
  }
  std::vector<Fit> fits = cuda::fit_mixtures(job);
  choice.check_sample([&] { return refit_agrees(context, job, 1, fits); });
  choice.check_all([&] { return refit_agrees(context, job, job.longest.size(), fits); });
  return fits;
}

}  // namespace

double Arrivals::total() const {
  return std::accumulate(journeys.begin(), journeys.end(), 0.0);
}

Mixtures fit_mixtures(const Context& context, std::span<const Arrivals> arrivals,
                      std::size_t components) {
  if (components < 1 || components > max_components) {
    refuse("{} components were asked for. Give 1 to {}.", components, max_components);
  }
  const auto longest = collect<std::uint32_t>(arrivals, longest_journey);
  std::vector<std::uint32_t> used = indices_below(arrivals.size());
  std::erase_if(used, [&](std::size_t row) { return longest[row] == 0; });
  Mixtures mixtures{.of_arrivals = std::vector<Mixture>(arrivals.size())};
  if (used.empty()) {
    return mixtures;
  }
  const std::uint32_t lengths = std::ranges::max(longest);
  const std::vector<Fit> starts = starts_for(components, lengths);
  const double terms = 1.0 * used.size() * starts.size() * lengths * (components - 1);
  const DeviceChoice choice = choose_device(
      context, {.one_core_seconds = terms * 2e-7, .gpu_seconds = 0.05 + terms * 2e-9});
  mixtures.device = choice.device();

  // Working in batches lets the job report progress and be interrupted.
  const std::size_t batch = choice.is_gpu() ? 8192 : 128 * thread_count(context);
  for (std::size_t first = 0; first < used.size(); first += batch) {
    report_progress(context, "Fitting mixtures", 1.0 * first / used.size());
    const std::span rows = std::span(used).subspan(first, std::min(batch, used.size() - first));
    MixtureJob job{static_cast<std::uint32_t>(components), lengths,
                   std::vector<double>(rows.size() * lengths), pick(longest, rows), starts};
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Arrivals& row = arrivals[rows[i]];
      add_scaled(1 / row.total(), std::span(row.journeys).first(job.longest[i]),
                 std::span(job.shares).subspan(i * lengths));
    }
    const std::vector<Fit> fits = run_job(context, choice, job);
    const std::size_t each = fits.size() / rows.size();
    parallel_for(thread_count(context), rows.size(), [&](std::size_t i, std::size_t /*thread*/) {
      mixtures.of_arrivals[rows[i]] =
          most_likely(std::span(fits).subspan(i * each, each), components, arrivals[rows[i]]);
    });
  }
  return mixtures;
}

}  // namespace cityties
