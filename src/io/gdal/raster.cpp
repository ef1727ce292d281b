// A zone for each inhabited pixel, or square of pixels.

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/refuse.hpp"
#include "io/gdal/gdal.hpp"

namespace cityties::io::gdal {
namespace {

constexpr double most_pixels = 2e9;
constexpr std::size_t most_zones = 5'000'000;
constexpr std::size_t most_outlines = 200'000;

GDALRasterBand& choose_band(const Input& file, GDALDataset& dataset) {
  int band = dataset.GetRasterCount() == 1 ? 1 : 0;
  std::from_chars(file.layer().data(), file.layer().data() + file.layer().size(), band);
  if (band < 1 || band > dataset.GetRasterCount()) {
    refuse("{0} has {1} bands. Choose the one of people, as in {0}:1.", file.string(),
           dataset.GetRasterCount());
  }
  return *dataset.GetRasterBand(band);
}

/// Adds a row of pixels to the squares that they lie in.
void add_row(const Input& file, GDALRasterBand& band, int row, std::size_t side,
             std::vector<double>& people) {
  const int width = band.GetXSize();
  std::vector<double> values(width);
  std::vector<std::uint8_t> has_data(width);
  if (band.RasterIO(GF_Read, 0, row, width, 1, values.data(), width, 1, GDT_Float64, 0, 0) !=
          CE_None ||
      band.GetMaskBand()->RasterIO(GF_Read, 0, row, width, 1, has_data.data(), width, 1, GDT_Byte,
                                   0, 0) != CE_None) {
    refuse_unread(file);
  }
  const double scale = band.GetScale();
  const double offset = band.GetOffset();
  for (int column = 0; column < width; ++column) {
    const double count =
        has_data[column] == 0 || std::isnan(values[column]) ? 0 : values[column] * scale + offset;
    if (count < 0) {
      refuse(
          "{0}: the pixel in row {1}, column {2} holds {3} people. If that means no data, say so "
          "in "
          "the file, as gdal_edit -a_nodata {3} does.",
          file.string(), row, column, count);
    }
    people[column / side] += count;
  }
}

}  // namespace

GisTable read_raster(const Input& file, GDALDataset& dataset, GisOptions options) {
  GDALRasterBand& band = choose_band(file, dataset);
  const std::size_t width = band.GetXSize();
  const std::size_t height = band.GetYSize();
  const std::size_t side = std::min(options.coarsen, std::max(width, height));
  std::array<double, 6> affine{};
  if (GDALGetGeoTransform(&dataset, affine.data()) != CE_None) {
    refuse("{} does not say where its pixels lie. Give a GeoTIFF.", file.string());
  }
  if (1.0 * width * height > most_pixels || side == 0) {
    refuse("{} is {} by {} pixels. Crop it to {:g}, and give --coarsen 1 or more.", file.string(),
           width, height, most_pixels);
  }
  const Projection projection(file, dataset.GetSpatialRef(), options.keep_projection);
  const auto corner = [&](std::size_t row, std::size_t column) {
    const double across = std::min(column, width);
    const double down = std::min(row, height);
    return std::array{affine[0] + across * affine[1] + down * affine[2],
                      affine[3] + across * affine[4] + down * affine[5]};
  };

  GisTable table{
      fmt::format("id,population,{},area_km2\n", projection.gives_degrees() ? "lon,lat" : "x,y")};
  std::size_t zones = 0;
  for (std::size_t top = 0; top < height; top += side) {
    std::vector<double> people((width + side - 1) / side);
    for (std::size_t row = top; row < std::min(top + side, height); ++row) {
      add_row(file, band, static_cast<int>(row), side, people);
    }
    for (std::size_t left = 0; left < width; left += side) {
      if (people[left / side] == 0) {
        continue;
      }
      if (++zones > most_zones) {
        refuse("{} has over {} inhabited pixels. Crop it to the city, or add --coarsen.",
               file.string(), most_zones);
      }
      Outline outline{
          {{corner(top, left), corner(top + side, left), corner(top + side, left + side),
            corner(top, left + side), corner(top, left)}}};
      projection.apply(outline[0][0]);
      const auto [centre, area] = footprint_of(outline, projection.gives_degrees());
      table.csv += fmt::format("r{}c{},{},{},{},{}\n", top / side, left / side, people[left / side],
                               centre[0], centre[1], area);
      if (zones <= most_outlines) {
        table.outlines.push_back(std::move(outline));
      }
    }
  }
  if (zones == 0) {
    refuse("{} has no inhabited pixel. Check that it covers the city.", file.string());
  }
  table.outlines.resize(zones <= most_outlines ? zones : 0);
  return table;
}

}  // namespace cityties::io::gdal
