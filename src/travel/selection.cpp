#include "travel/selection.hpp"

#include <cstddef>
#include <utility>

#include "travel/buffered_reader.hpp"

namespace cityties {
namespace {

class SelectionReader final : public BufferedReader {
 public:
  SelectionReader(const TravelSource& source, std::span<const std::uint32_t> chosen)
      : BufferedReader(source.scale().type),
        source_(source),
        chosen_(chosen),
        reader_(source.reader()),
        whole_row_(size_of(source.scale().type) * source.zones()) {}

 private:
  void write_row(std::uint32_t origin, Range destinations, void* row) override {
    const TimeType type = source_.scale().type;
    const Range origins{chosen_[origin], chosen_[origin] + 1};
    read_whole_rows(*reader_, type, {.origins = origins, .destinations = {0, source_.zones()}},
                    whole_row_.data());
    with_time_type(type, [&]<class Time>(Time) {
      const auto* times = reinterpret_cast<const Time*>(whole_row_.data());
      for (std::uint32_t i = 0; i < destinations.size(); ++i) {
        static_cast<Time*>(row)[i] = times[chosen_[destinations.begin + i]];
      }
    });
  }

  const TravelSource& source_;
  std::span<const std::uint32_t> chosen_;
  std::unique_ptr<cpu::RowReader> reader_;
  std::vector<std::byte> whole_row_;
};

class Selection final : public TravelSource {
 public:
  Selection(std::shared_ptr<const TravelSource> source, std::span<const std::uint32_t> chosen)
      : TravelSource(static_cast<std::uint32_t>(chosen.size()), source->scale()),
        source_(std::move(source)),
        chosen_(chosen.begin(), chosen.end()) {}

  [[nodiscard]] SourceCosts costs() const override {
    const auto time_bytes = static_cast<double>(size_of(scale().type));
    SourceCosts costs = source_->costs();
    costs.bytes_per_reader += time_bytes * (source_->zones() + 1.0 * cpu::group_rows * zones());
    costs.cpu_ns += 0.5;
    costs.gpu_ns = time_bytes * streaming_ns_per_byte;
    return costs;
  }

  [[nodiscard]] std::unique_ptr<cpu::RowReader> reader() const override {
    return std::make_unique<SelectionReader>(*source_, chosen_);
  }

 private:
  std::shared_ptr<const TravelSource> source_;
  std::vector<std::uint32_t> chosen_;
};

}  // namespace

std::shared_ptr<const TravelSource> select_from_rows(std::shared_ptr<const TravelSource> source,
                                                     std::span<const std::uint32_t> chosen) {
  return std::make_shared<Selection>(std::move(source), chosen);
}

}  // namespace cityties
