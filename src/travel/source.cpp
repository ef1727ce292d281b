#include "travel/source.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "runtime/device.hpp"
#include "travel/selection.hpp"

namespace cityties {
namespace {

/// Wraps another source, and keeps a copy of its rows on the GPU.
class KeptOnGpu final : public TravelSource {
 public:
  KeptOnGpu(const Context& context, std::shared_ptr<const TravelSource> source)
      : TravelSource(source->zones(), source->scale()),
        source_(std::move(source)),
        rows_(cuda::keep_rows(*source_->device_rows(context))) {}

  [[nodiscard]] SourceCosts costs() const override {
    SourceCosts costs = source_->costs();
    costs.gpu_ns = 0;
    return costs;
  }

  [[nodiscard]] std::unique_ptr<cpu::RowReader> reader() const override {
    return source_->reader();
  }

  [[nodiscard]] std::shared_ptr<cuda::DeviceRows> device_rows(const Context&) const override {
    return rows_;
  }

 private:
  std::shared_ptr<const TravelSource> source_;
  std::shared_ptr<cuda::DeviceRows> rows_;
};

}  // namespace

std::shared_ptr<cuda::DeviceRows> TravelSource::device_rows(const Context& context) const {
  return cuda::stream_rows({.type = scale_.type, .zones = zones_},
                           row_filler(*this, thread_count(context)), memory_limit(context) / 4);
}

std::shared_ptr<const TravelSource> TravelSource::select(
    std::span<const std::uint32_t> chosen) const {
  return select_from_rows(shared_from_this(), chosen);
}

void TravelSource::identify(Fingerprint& fingerprint) const {
  const cuda::RowFiller fill = row_filler(*this, 1);
  std::vector<std::byte> row(size_of(scale_.type) * zones_);
  for (std::uint32_t origin = 0; origin < zones_; ++origin) {
    fill({origin, origin + 1}, row.data());
    fingerprint.add(row);
  }
}

cuda::RowFiller row_filler(const TravelSource& source, int threads) {
  using Readers = std::vector<std::unique_ptr<cpu::RowReader>>;
  return
      [&source, threads, readers = std::make_shared<Readers>(threads)](Range origins, void* rows) {
        const TimeType type = source.scale().type;
        const std::size_t row_bytes = size_of(type) * source.zones();
        parallel_chunks(threads, origins.size(), cpu::task_rows,
                        [&](std::uint32_t begin, std::uint32_t end, std::size_t thread) {
                          std::unique_ptr<cpu::RowReader>& reader = (*readers)[thread];
                          if (!reader) {
                            reader = source.reader();
                          }
                          for (std::uint32_t row = begin; row < end; row += cpu::group_rows) {
                            const Range group{origins.begin + row,
                                              origins.begin + std::min(end, row + cpu::group_rows)};
                            read_whole_rows(*reader, type,
                                            {.origins = group, .destinations = {0, source.zones()}},
                                            static_cast<std::byte*>(rows) + row * row_bytes);
                          }
                        });
      };
}

std::uint32_t checked_zone_count(std::size_t zones) {
  if (zones == 0 || zones > max_zones) {
    refuse("There are {} zones. Give between 1 and {}.", zones, max_zones);
  }
  return static_cast<std::uint32_t>(zones);
}

TravelTimes::TravelTimes(std::shared_ptr<const TravelSource> source) : source_(std::move(source)) {}

std::size_t TravelTimes::zones() const {
  return source_->zones();
}

TravelTimes TravelTimes::select(std::span<const std::uint32_t> chosen) const {
  checked_zone_count(chosen.size());
  if (const std::uint32_t last = std::ranges::max(chosen); last >= zones()) {
    refuse("Zone {} was chosen, but the {} zones are numbered from 0.", last, zones());
  }
  const bool rises = std::ranges::adjacent_find(chosen, std::greater_equal{}) == chosen.end();
  return rises && chosen.size() == zones() ? *this : TravelTimes(source_->select(chosen));
}

TravelTimes TravelTimes::keep_on_gpu(const Context& context) const {
  require_gpu(context);
  return TravelTimes(std::make_shared<KeptOnGpu>(context, source_));
}

}  // namespace cityties
