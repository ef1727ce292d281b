#include "io/tie_tables.hpp"

#include <vector>

#include "io/csv_writer.hpp"
#include "io/npy.hpp"

namespace cityties::io {

void write_zone_ties(const Context& context, OutputFile& file, const Zones& zones,
                     const TieOptions& options, const Ties& ties) {
  std::vector<bool> in_buffer(zones.ids.size());
  for (const std::uint32_t zone : options.buffer_zones) {
    in_buffer[zone] = true;
  }
  file.write(
      "id,budget_min,population,reachable,outgoing,incoming,local,"
      "outgoing_per_person,incoming_per_person,local_per_person");
  file.write(zones.cities.names.empty() ? "\n" : ",city\n");
  for (const BudgetTies& result : ties.budgets) {
    write_csv(context, file, zones.ids.size(), 10, [&](std::size_t zone, CsvText& row) {
      if (in_buffer[zone]) {
        return;
      }
      const double people = zones.population[zone];
      row.text(zones.ids[zone]).number(to_minutes(result.budget));
      row.number(people).number(result.reachable[zone]);
      for (const double divisor : {1.0, people}) {
        row.number(result.outgoing[zone] / divisor);
        row.number(result.incoming[zone] / divisor);
        row.number(result.local(zone) / divisor);
      }
      if (!zones.cities.names.empty()) {
        row.text(zones.cities.names[zones.cities.of[zone]]);
      }
      row.end_row();
    });
  }
}

void write_curves(const Context& context, OutputFile& file, std::span<const std::string> city_names,
                  const TieOptions& options, const Ties& ties) {
  const bool has_curve = !options.curve.empty();
  const std::vector<Duration>& points = has_curve ? options.curve : options.budgets;
  file.write("city,population,budget_min,total_ties\n");
  write_csv(
      context, file, ties.cities.size(), 4 * points.size(), [&](std::size_t index, CsvText& rows) {
        const CityTies& city = ties.cities[index];
        for (std::size_t point = 0; point < points.size(); ++point) {
          rows.text(city_names[index]).number(city.population).number(to_minutes(points[point]));
          rows.number(has_curve ? city.curve[point] : city.totals[point]).end_row();
        }
      });
}

MatrixSink start_npy_matrix(OutputFile& file, std::size_t zones) {
  file.write(npy_header(zones, zones));
  return [&file](std::size_t /*first_row*/, std::span<const double> values) {
    file.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  };
}

MatrixSink start_csv_matrix(const Context& context, OutputFile& file,
                            std::span<const std::string> ids) {
  CsvText header;
  header.text("id");
  for (const std::string& id : ids) {
    header.text(id);
  }
  header.end_row();
  file.write(header.bytes());
  return [&context, &file, ids](std::size_t first_row, std::span<const double> values) {
    const std::size_t width = ids.size();
    write_csv(context, file, values.size() / width, width, [&](std::size_t index, CsvText& row) {
      row.text(ids[first_row + index]);
      for (const double value : values.subspan(index * width, width)) {
        row.number(value);
      }
      row.end_row();
    });
  };
}

}  // namespace cityties::io
