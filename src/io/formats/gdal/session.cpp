#include <cpl_http.h>

#include <algorithm>

#include "core/refuse.hpp"
#include "io/formats/gdal/gdal.hpp"

namespace cityties::io::gdal {
namespace {

CPLHTTPResult* fail_to_fetch(const char* /*address*/, CSLConstList /*options*/,
                             GDALProgressFunc /*progress*/, void* /*progress_data*/,
                             CPLHTTPFetchWriteFunc /*write*/, void* /*write_data*/,
                             void* /*user_data*/) {
  auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
  result->nStatus = 1;
  return result;
}

}  // namespace

Session::Session(const Input& file) : file_(file) {
  const auto keep_message = [](CPLErr kind, CPLErrorNum /*number*/, const char* message) {
    constexpr std::size_t most_warnings = 3;
    Session& session = *static_cast<Session*>(CPLGetErrorHandlerUserData());
    // PROJ calls it an error when a grid of datum shifts is not installed, and then uses a formula
    // that is within a few metres of it.
    const std::string_view text = message;
    if (text.starts_with("PROJ:") && text.find("grid") != std::string_view::npos) {
      session.lacks_grid_ = true;
    } else if (kind >= CE_Failure && session.first_error_.empty()) {
      session.first_error_ = message;
    } else if (kind == CE_Warning && session.warnings_.size() < most_warnings) {
      session.warnings_.emplace_back(message);
    }
  };
  CPLHTTPPushFetchCallback(fail_to_fetch, nullptr);
  CPLPushErrorHandlerEx(keep_message, this);
}

Session::~Session() {
  CPLPopErrorHandler();
  CPLHTTPPopFetchCallback();
}

void Session::require(bool succeeded) const {
  if (!succeeded || !first_error_.empty()) {
    refuse(
        "{} cannot be read as GeoJSON, a GeoPackage, a Shapefile, a workbook, a zip archive or a "
        "GeoTIFF. {}Export it again.",
        file_.string(), first_error_.empty() ? "" : "GDAL says: " + first_error_ + ". ");
  }
}

void Session::finish(const Context& context) const {
  require(true);
  if (lacks_grid_ && context.note) {
    context.note(
        fmt::format("{}: PROJ has no grid for its datum, so its places may be off by a few metres.",
                    file_.string()));
  }
  for (const std::string& warning : warnings_) {
    if (context.warn) {
      context.warn(fmt::format("{}: GDAL says: {}", file_.string(), warning));
    }
  }
}

std::string path_of(const Source& source) {
  const std::string path = std::filesystem::absolute(source.input.path()).string();
  if (source.packing == Packing::zip) {
    return fmt::format("/vsizip/{{{}}}/{}", path, source.member);
  }
  return source.packing == Packing::gzip ? "/vsigzip/" + path : path;
}

GDALDatasetUniquePtr open_dataset(const Session& session, const Source& source) {
  // Other drivers can be told by a file to read further files or addresses.
  constexpr std::array<const char*, 5> drivers{"GPKG", "ESRI Shapefile", "GeoJSON", "GTiff",
                                               nullptr};
  constexpr std::array<const char*, 2> options{"@DATE_AS_STRING=YES", nullptr};
  // GDAL would otherwise leave an index beside a gzipped input.
  const CPLConfigOptionSetter no_index("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO", false);
  const unsigned kind = source.format == Format::raster ? GDAL_OF_RASTER : GDAL_OF_VECTOR;
  GDALDatasetUniquePtr dataset(GDALDataset::Open(
      path_of(source).c_str(), kind | GDAL_OF_VERBOSE_ERROR, drivers.data(), options.data()));
  session.require(dataset != nullptr);
  return dataset;
}

}  // namespace cityties::io::gdal
