// A zone for each inhabited pixel, or square of pixels.

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/refuse.hpp"
#include "io/formats/gdal/gdal.hpp"

namespace cityties::io::gdal {
namespace {

constexpr double most_pixels = 2e9;
constexpr std::size_t most_zones = 5'000'000;
constexpr std::size_t most_outlines = 200'000;

GDALRasterBand& choose_band(const Source& source, GDALDataset& dataset) {
  for (int band = 1; band <= dataset.GetRasterCount(); ++band) {
    if (source.part.empty() ? dataset.GetRasterCount() == 1 : source.part == std::to_string(band)) {
      return *dataset.GetRasterBand(band);
    }
  }
  refuse("{0} has {1} bands. Choose the one of people, as in {0}:1.", source.input.string(),
         dataset.GetRasterCount());
}

/// Adds a row of pixels to the squares that they lie in.
void add_row(const Session& session, GDALRasterBand& band, int row, std::size_t side,
             std::vector<double>& people) {
  const int width = band.GetXSize();
  std::vector<double> values(width);
  std::vector<std::uint8_t> has_data(width);
  session.require(band.RasterIO(GF_Read, 0, row, width, 1, values.data(), width, 1, GDT_Float64, 0,
                                0) == CE_None);
  session.require(band.GetMaskBand()->RasterIO(GF_Read, 0, row, width, 1, has_data.data(), width, 1,
                                               GDT_Byte, 0, 0) == CE_None);
  const double scale = band.GetScale();
  const double offset = band.GetOffset();
  for (int column = 0; column < width; ++column) {
    const double count =
        has_data[column] == 0 || std::isnan(values[column]) ? 0 : values[column] * scale + offset;
    if (count < 0) {
      refuse(
          "{0}: the pixel in row {1}, column {2} holds {3} people. If that means no data, say so "
          "in the file, as gdal_edit -a_nodata {3} does.",
          session.file().string(), row, column, count);
    }
    people[column / side] += count;
  }
}

}  // namespace

RasterZones read_raster(const Session& session, const Source& source, std::size_t coarsen,
                        bool keep_projection) {
  const Input& file = source.input;
  const GDALDatasetUniquePtr dataset = open_dataset(session, source);
  GDALRasterBand& band = choose_band(source, *dataset);
  const std::size_t width = band.GetXSize();
  const std::size_t height = band.GetYSize();
  const std::size_t side = std::min(coarsen, std::max(width, height));
  std::array<double, 6> affine{};
  if (GDALGetGeoTransform(dataset.get(), affine.data()) != CE_None) {
    refuse("{} does not say where its pixels lie. Give a GeoTIFF.", file.string());
  }
  if (1.0 * width * height > most_pixels || side == 0) {
    refuse("{} is {} by {} pixels. Crop it to {:g}, and give `coarsen` 1 or more.", file.string(),
           width, height, most_pixels);
  }
  const auto corner = [&](std::size_t row, std::size_t column) {
    const double across = std::min(column, width);
    const double down = std::min(row, height);
    return std::array{affine[0] + across * affine[1] + down * affine[2],
                      affine[3] + across * affine[4] + down * affine[5]};
  };

  // A corner or the middle of a world map may be off the globe, so the scale is measured at a zone.
  std::optional<Projection> projection;
  RasterZones zones;
  for (std::size_t top = 0; top < height; top += side) {
    std::vector<double> people((width + side - 1) / side);
    for (std::size_t row = top; row < std::min(top + side, height); ++row) {
      add_row(session, band, static_cast<int>(row), side, people);
    }
    for (std::size_t left = 0; left < width; left += side) {
      if (people[left / side] == 0) {
        continue;
      }
      if (zones.ids.size() == most_zones) {
        refuse("{} has over {} inhabited pixels. Crop it to the city, or add `coarsen`.",
               file.string(), most_zones);
      }
      Outline outline{
          {{corner(top, left), corner(top + side, left), corner(top + side, left + side),
            corner(top, left + side), corner(top, left)}}};
      if (!projection) {
        projection.emplace(session, dataset->GetSpatialRef(), corner(top, left), keep_projection);
        zones.shapes = projection->empty_shapes();
      }
      projection->add(outline, zones.shapes);
      zones.ids.push_back(fmt::format("r{}c{}", top / side, left / side));
      zones.population.push_back(people[left / side]);
      if (zones.ids.size() <= most_outlines) {
        zones.shapes.outlines.push_back(std::move(outline));
      }
    }
  }
  if (zones.ids.empty()) {
    refuse("{} has no inhabited pixel. Check that it covers the city.", file.string());
  }
  if (zones.ids.size() > most_outlines) {
    zones.shapes.outlines.clear();
  }
  return zones;
}

}  // namespace cityties::io::gdal
