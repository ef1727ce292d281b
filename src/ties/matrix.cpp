#include "cityties/matrix.hpp"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/resources.hpp"
#include "runtime/device.hpp"
#include "ties/backend.hpp"
#include "ties/plan.hpp"
#include "ties/population_roles.hpp"

namespace cityties {
namespace {

/// A function that computes the matrix entries of some whole rows.
using BlockMaker = std::function<void(Range origins, std::span<double> entries)>;

/// Returns the rows in one block, which takes at most 32 MB and an eighth of the memory allowed.
std::uint32_t rows_per_block(const Context& context, std::uint32_t zones) {
  const std::size_t bytes = std::min(std::size_t{32} << 20, memory_limit(context) / 8);
  return std::clamp<std::size_t>(bytes / (sizeof(double) * zones), 1, zones);
}

struct Maker {
  DeviceChoice choice;
  BlockMaker make;
};

/// Returns the times of the sample origins in minutes, with infinity where there is no way.
std::vector<double> sample_minutes(const TravelSource& source, const cuda::RowFiller& fill) {
  const TimeScale& scale = source.scale();
  const Range origins = sample_origins(source.zones());
  std::vector<double> minutes(std::size_t{origins.size()} * source.zones());
  std::vector<std::byte> rows(size_of(scale.type) * minutes.size());
  fill(origins, rows.data());
  scale.to_minutes(rows.data(), scale.largest, minutes);
  return minutes;
}

Maker times_maker(const Context& context, const TravelSource& source, Duration budget,
                  double block_bytes) {
  const SourceCosts costs = source.costs();
  require_memory(context,
                 block_bytes + costs.bytes_held + thread_count(context) * costs.bytes_per_reader,
                 "This job");
  const TimeScale& scale = source.scale();
  const double giga_pairs = 1e-9 * source.zones() * source.zones();
  const double download_ns = TravelSource::streaming_ns_per_byte * 4;
  const DeviceChoice choice =
      choose_device(context, {.one_core_seconds = giga_pairs * costs.cpu_ns,
                              .gpu_seconds = giga_pairs * (costs.gpu_ns + download_ns)});
  cuda::RowFiller fill = row_filler(source, thread_count(context));
  if (choice.is_gpu()) {
    const cuda::RowFiller on_cpu = std::move(fill);
    fill = [rows = source.device_rows(context)](Range origins, void* destination) {
      cuda::download_rows(*rows, origins, destination);
    };
    choice.check_sample(
        [&] { return sample_minutes(source, fill) == sample_minutes(source, on_cpu); });
  }
  const auto make = [fill, &scale, limit = scale.limit_for(budget),
                     buffer = std::vector<std::byte>()](Range origins,
                                                        std::span<double> entries) mutable {
    buffer.resize(size_of(scale.type) * entries.size());
    fill(origins, buffer.data());
    scale.to_minutes(buffer.data(), limit, entries);
  };
  return {.choice = choice, .make = make};
}

Maker values_maker(const Context& context, const TravelSource& source,
                   std::span<const double> population, const MatrixOptions& options,
                   double block_bytes) {
  const GroupValue value =
      options.kind == MatrixKind::ranks ? GroupValue::rank : GroupValue::probability;
  const auto plan = std::make_shared<const Plan>(
      make_plan(source.scale(), whole_population(population, source.zones()),
                {.value = value, .ranking = options.ranking, .valued = {&options.budget, 1}}));
  const auto backend = std::make_shared<Backend>(open_backend(context, source, *plan, block_bytes));
  const auto make = [plan, backend](Range origins, std::span<double> entries) {
    std::vector<FixedPeople> reach(origins.size());
    backend->ranker->rank(origins, {.reach = reach.data(), .matrix = entries.data()});
  };
  return {.choice = backend->choice, .make = make};
}

}  // namespace

Device compute_matrix(const Context& context, const TravelTimes& times,
                      std::span<const double> population, const MatrixOptions& options,
                      const MatrixSink& sink) {
  const TravelSource& source = times.source();
  const std::uint32_t zones = source.zones();
  const std::uint32_t block_rows = rows_per_block(context, zones);
  const double block_bytes = 2.0 * sizeof(double) * block_rows * zones;
  const auto make_maker = [&](const Context& where, const MatrixOptions& what) {
    return what.kind == MatrixKind::times
               ? times_maker(where, source, what.budget, block_bytes)
               : values_maker(where, source, population, what, block_bytes);
  };
  const Maker maker = make_maker(context, options);

  // If the CPU makes the matrix, the check sorts, so that one way of ranking checks the other.
  MatrixOptions check_options = options;
  check_options.ranking = maker.choice.is_gpu() ? options.ranking : Ranking::sorting;
  BlockMaker make_again;
  const auto block_agrees = [&](Range origins, std::span<const double> block) {
    if (!make_again) {
      make_again = make_maker(checking_context(context), check_options).make;
    }
    std::vector<double> again(block.size());
    make_again(origins, again);
    return std::ranges::equal(std::as_bytes(block), std::as_bytes(std::span(again)));
  };

  std::vector<double> entries;
  for (std::uint32_t first = 0; first < zones; first += block_rows) {
    report_progress(context, "Writing the matrix", 1.0 * first / zones);
    const Range origins{first, std::min(zones, first + block_rows)};
    entries.resize(std::size_t{origins.size()} * zones);
    maker.make(origins, entries);
    maker.choice.check_all_on_either_device([&] { return block_agrees(origins, entries); });
    sink(first, entries);
  }
  report_progress(context, "Writing the matrix", 1);
  return maker.choice.device();
}

}  // namespace cityties
