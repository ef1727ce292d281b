#include "cityties/analysis/matrix.hpp"

#include <array>
#include <utility>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/text.hpp"
#include "io/output/csv_writer.hpp"
#include "io/output/npy_writer.hpp"

namespace cityties::analysis {
namespace {

/// "zone:1", "zone:2" and so on.
std::vector<std::string> resident_ids(const Zones& zones, const Residents& residents) {
  std::vector<std::string> ids;
  std::vector<std::size_t> named(zones.ids.size());
  for (const std::uint32_t zone : residents.zones) {
    ids.push_back(fmt::format("{}:{}", zones.ids[zone], ++named[zone]));
  }
  return ids;
}

/// The file that a request asks for, if any. It is claimed before any work is done.
class MatrixFile {
 public:
  explicit MatrixFile(const MatrixRequest& request)
      : extension_(lowercase(request.output.extension().string())) {
    if (request.output.empty()) {
      return;
    }
    if (extension_ != ".npy" && extension_ != ".csv") {
      refuse("`output` '{}' does not say what to write. End it in .npy or .csv.",
             request.output.string());
    }
    const std::array names{request.output.filename().string()};
    folder_ =
        std::make_unique<io::OutputFolder>(request.output.parent_path(), names, request.inputs);
    file_ = &folder_->create(names.front());
  }

  /// Without a file, the rows go to the matrix's own values.
  MatrixSink start(const Context& context, PairMatrix& matrix) const {
    const std::size_t size = matrix.ids.size();
    if (file_ != nullptr) {
      return extension_ == ".npy" ? io::start_npy_matrix(*file_, size)
                                  : io::start_csv_matrix(context, *file_, matrix.ids);
    }
    require_memory(context, 8.0 * size * size, "The matrix");
    matrix.values.reserve(size * size);
    return [&values = matrix.values](std::size_t /*first_row*/, std::span<const double> rows) {
      values.insert(values.end(), rows.begin(), rows.end());
    };
  }

  void commit() const {
    if (folder_) {
      folder_->commit();
    }
  }

 private:
  std::string extension_;
  std::unique_ptr<io::OutputFolder> folder_;
  io::OutputFile* file_ = nullptr;
};

PairMatrix fill(const Context& context, const City& city, const MatrixOptions& options,
                const MatrixFile& file) {
  if (!city.zones().cities.names.empty()) {
    refuse(
        "A matrix holds all pairs of zones, and cannot keep cities apart. Open one city without "
        "`city_column`.");
  }
  const Case base =
      city.base(context, options.budget == max_duration ? Duration() : options.budget).counted;
  const std::optional<Residents>& residents = city.residents();
  PairMatrix matrix{.ids = residents ? resident_ids(city.zones(), *residents) : city.zones().ids};
  matrix.device =
      compute_matrix(context, base.times, base.population, options, file.start(context, matrix));
  file.commit();
  return matrix;
}

}  // namespace

PairMatrix matrix(const Context& context, const City& city, const MatrixRequest& request) {
  return fill(context, city, request.options, MatrixFile(request));
}

PairMatrix matrix(const Context& context, CityRequest city, const MatrixRequest& request) {
  const MatrixFile file(request);
  const CityUse use{.needs_population = request.options.kind != MatrixKind::times,
                    .draws_maps = false,
                    .may_gain_lines = false};
  return fill(context, City(context, std::move(city), use), request.options, file);
}

}  // namespace cityties::analysis
