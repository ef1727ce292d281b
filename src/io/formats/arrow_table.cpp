#include "io/formats/arrow_table.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "io/formats/arrow_batch.hpp"
#include "io/formats/gis.hpp"

namespace cityties::io {

const Shapes* ArrowTable::shapes() {
  if (!shapes_ && geometry_column_) {
    std::vector<std::string> geometries;
    const auto gather = [&](const Batch& batch, std::size_t /*thread*/) {
      for (std::size_t row = 0; row < batch.size(); ++row) {
        geometries.emplace_back(static_cast<const ArrowBatch&>(batch).bytes(0, row));
      }
    };
    scan({.columns = {*geometry_column_}, .visit = gather});
    shapes_ =
        gis().measure_shapes(context_, file(), geometries, system_, options().keep_projection);
  }
  return shapes_ && !shapes_->centres.empty() ? &*shapes_ : nullptr;
}

std::string ArrowTable::system_in(const nlohmann::json& crs) {
  if (crs.is_string()) {
    return crs;
  }
  return crs.is_null() ? "" : crs.dump();
}

}  // namespace cityties::io
