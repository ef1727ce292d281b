#include <algorithm>
#include <numeric>
#include <optional>

#include "cityties/files.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "io/columns.hpp"
#include "io/records.hpp"

namespace cityties {
namespace {

/// Census tables lead with a column such as LSOA11CD or GEOID10.
bool leads_with_codes(const io::Table& table) {
  std::string name = io::plain_name(table.header().front());
  name.erase(name.find_last_not_of("0123456789") + 1);
  return name.ends_with("id") || name.ends_with("cd") || name.ends_with("code");
}

bool are_distinct(const std::vector<std::string>& texts) {
  const io::IdIndex index(texts, "");
  return std::ranges::all_of(texts, [&](const std::string& text) {
    return !text.empty() && &texts[index.find(text)] == &text;
  });
}

}  // namespace

Zones read_zones(const Context& context, const std::filesystem::path& file,
                 const ZoneFileOptions& options) {
  const io::WantedColumn wanted_id{
      .meaning = "id",
      .usual_names = {"id", "zone_id", "zone", "taz", "geoid", "id_hex", "hex_id", "h3", "code"},
      .option = "--id-column",
      .given_name = options.id_column};
  const io::WantedColumn wanted_population{
      .meaning = "population",
      .usual_names = {"population", "pop", "total_population", "totpop", "people", "residents"},
      .option = "--population-column",
      .given_name = options.population_column};
  const auto table =
      io::open_table(file, io::hints_for({wanted_id, wanted_population}, options.decimal_mark));

  std::optional<std::size_t> id = io::find_column(*table, wanted_id);
  std::vector<std::size_t> number_columns;
  if (options.needs_population) {
    number_columns.push_back(io::require_column(*table, wanted_population));
  }
  const io::Records records(*table, {id.value_or(0)}, number_columns);
  if (!id && leads_with_codes(*table) && are_distinct(records.texts(0))) {
    id = 0;
  }

  Zones zones{.file = file};
  std::string read = fmt::format("Read {} zones from {}: ", records.size(), file.string());
  if (id) {
    zones.ids = records.ids(*id);
    read += fmt::format("ids in '{}'", table->header()[*id]);
  } else {
    for (std::size_t row = 1; row <= records.size(); ++row) {
      zones.ids.push_back(std::to_string(row));
    }
    read += "numbered from 1, as no id column was found or named with --id-column";
  }
  if (options.needs_population) {
    zones.population = records.amounts(number_columns.front());
    const double people = std::reduce(zones.population.begin(), zones.population.end());
    const std::string& name = table->header()[number_columns.front()];
    if (people == 0) {
      refuse("{}: column '{}' is 0 throughout. Name another with --population-column.",
             file.string(), name);
    }
    read += fmt::format("; {:.10g} people in '{}'", people, name);
  }
  note(context, read + ".");
  return zones;
}

}  // namespace cityties
