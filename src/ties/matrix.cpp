#include "cityties/matrix.hpp"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/device.hpp"
#include "core/resources.hpp"
#include "ties/backend.hpp"
#include "ties/crowd.hpp"
#include "ties/plan.hpp"

namespace cityties {
namespace {

/// Makes the entries of some whole rows.
using BlockMaker = std::function<void(Range origins, std::span<double> entries)>;

/// A block takes at most 32 MB, and an eighth of the memory allowed.
std::uint32_t rows_per_block(const Context& context, std::uint32_t zones) {
  const std::size_t bytes = std::min(std::size_t{32} << 20, memory_limit(context) / 8);
  return std::clamp<std::size_t>(bytes / (sizeof(double) * zones), 1, zones);
}

struct Maker {
  Device device;
  BlockMaker make;
};

Maker times_maker(const Context& context, const TravelSource& source, Duration budget,
                  double block_bytes) {
  const SourceCosts costs = source.costs();
  require_memory(context,
                 block_bytes + costs.bytes_held + thread_count(context) * costs.bytes_per_reader,
                 "This job");
  const TimeScale& scale = source.scale();
  const double giga_pairs = 1e-9 * source.zones() * source.zones();
  const double download_ns = TravelSource::streaming_ns_per_byte * 4;
  const Device device = choose_device(context, {.one_core = giga_pairs * costs.cpu_ns,
                                                .gpu = giga_pairs * (costs.gpu_ns + download_ns)});
  cuda::RowFiller fill = row_filler(source, thread_count(context));
  if (device == Device::gpu) {
    fill = [rows = source.device_rows(context)](Range origins, void* destination) {
      cuda::download_rows(*rows, origins, destination);
    };
  }
  const auto make = [fill, &scale, limit = scale.limit_for(budget),
                     buffer = std::vector<std::byte>()](Range origins,
                                                        std::span<double> entries) mutable {
    buffer.resize(size_of(scale.type) * entries.size());
    fill(origins, buffer.data());
    scale.to_minutes(buffer.data(), limit, entries);
  };
  return {.device = device, .make = make};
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
    std::vector<Heads> reach(origins.size());
    backend->ranker->rank(origins, {.reach = reach.data(), .matrix = entries.data()});
  };
  return {.device = backend->device, .make = make};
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
  Maker verifier{};
  if (context.verify) {
    Context on_cpu = context;
    on_cpu.device = Device::cpu;
    MatrixOptions again = options;
    again.ranking = maker.device == Device::cpu ? Ranking::sorting : options.ranking;
    verifier = make_maker(on_cpu, again);
  }

  std::vector<double> entries;
  std::vector<double> repeated;
  for (std::uint32_t first = 0; first < zones; first += block_rows) {
    report_progress(context, "Writing the matrix", 1.0 * first / zones);
    const Range origins{first, std::min(zones, first + block_rows)};
    entries.resize(std::size_t{origins.size()} * zones);
    maker.make(origins, entries);
    if (verifier.make) {
      repeated.resize(entries.size());
      verifier.make(origins, repeated);
      if (!std::ranges::equal(std::as_bytes(std::span(entries)),
                              std::as_bytes(std::span(repeated)))) {
        refuse_disagreement();
      }
    }
    sink(first, entries);
  }
  report_progress(context, "Writing the matrix", 1);
  return maker.device;
}

}  // namespace cityties
