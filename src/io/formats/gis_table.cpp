#include "io/formats/gis_table.hpp"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>
#include <nlohmann/json.hpp>

#include <set>
#include <tuple>

#include "io/formats/arrow_status.hpp"
#include "io/formats/gis.hpp"
#include "io/formats/memory_table.hpp"

namespace cityties::io {
namespace {

/// What the list "features" of a GeoJSON file holds. GDAL passes over a malformed feature in
/// silence, and makes up numbers for features whose ids are missing or repeated.
struct FeatureList {
  std::size_t features = 0;
  std::set<std::int64_t> numeric_ids{};
};

FeatureList list_features(const Source& source) {
  using Json = nlohmann::json;
  using Event = Json::parse_event_t;
  FeatureList list;
  bool in_features = false;
  bool at_id = false;
  const auto watch = [&](int depth, Event event, const Json& value) {
    if (depth == 1 && event == Event::key) {
      in_features = value == "features";
    } else if (in_features && depth == 2 && event == Event::object_start) {
      ++list.features;
    } else if (in_features && depth == 3 && event == Event::key) {
      at_id = value == "id";
      return at_id;
    } else if (at_id && depth == 3 && value.is_number_integer()) {
      list.numeric_ids.insert(value.get<std::int64_t>());
    }
    return depth < 2 || (depth == 2 && event == Event::object_start);
  };
  std::ignore = Json::parse(open_bytes(source)->read_all(), watch, /*allow_exceptions=*/false);
  return list;
}

}  // namespace

std::unique_ptr<Table> open_layer(const Context& context, const Source& source,
                                  const TableOptions& options) {
  const Input& file = source.input;
  const FeatureList listed = source.format == Format::json ? list_features(source) : FeatureList();
  const bool has_feature_ids = listed.features > 0 && listed.numeric_ids.size() == listed.features;
  std::unique_ptr<Table> table;
  gis().read_layer(context, source, has_feature_ids, [&](ArrowArrayStream& stream) {
    const auto reader = value_of(arrow::ImportRecordBatchReader(&stream), file);
    arrow::RecordBatchVector batches = value_of(reader->ToRecordBatches(), file);
    std::vector<std::string> names = reader->schema()->field_names();
    std::ranges::replace(names, "OGC_FID", has_feature_ids ? "feature_id" : "OGC_FID");
    std::size_t rows = 0;
    for (auto& batch : batches) {
      batch = value_of(batch->RenameColumns(names), file);
      rows += batch->num_rows();
    }
    if (rows < listed.features) {
      refuse("{}: only {} of its features can be read. Give each \"type\": \"Feature\".",
             file.string(), rows);
    }
    table = hold_batches(context, file, options,
                         *value_of(arrow::RecordBatchReader::Make(batches), file));
  });
  return table;
}

std::unique_ptr<Table> open_raster(const Context& context, const Source& source,
                                   const TableOptions& options) {
  const Input& file = source.input;
  RasterZones zones = gis().read_raster(context, source, options.coarsen, options.keep_projection);
  arrow::StringBuilder ids;
  arrow::DoubleBuilder people;
  require_ok(ids.AppendValues(zones.ids), file);
  require_ok(people.AppendValues(zones.population), file);
  const auto batch = arrow::RecordBatch::Make(
      arrow::schema({{"id", arrow::utf8()}, {"population", arrow::float64()}}),
      std::ssize(zones.ids), {value_of(ids.Finish(), file), value_of(people.Finish(), file)});
  std::unique_ptr<ArrowTable> table = hold_batches(
      context, file, options, *value_of(arrow::RecordBatchReader::Make({batch}), file));
  table->set_shapes(std::move(zones.shapes));
  return table;
}

}  // namespace cityties::io
