#include "cli/study.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "cityties/access.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "io/formats/id_index.hpp"
#include "report/format.hpp"
#include "report/reports.hpp"
#include "report/sections.hpp"
#include "report/tie_sheets.hpp"

namespace cityties::cli {
namespace {

/// With residents, a zone's first resident stands for it.
std::vector<double> minutes_between_zones(const City& city, const TravelTimes& times,
                                          std::uint32_t zone) {
  const std::optional<Residents>& residents = city.residents();
  if (!residents) {
    return minutes_from(times, zone);
  }
  std::vector<double> by_zone(residents->zone_count, std::numeric_limits<double>::infinity());
  const auto first = std::ranges::find(residents->zones, zone);
  if (first != residents->zones.end()) {
    const std::vector<double> minutes = minutes_from(times, first - residents->zones.begin());
    for (std::size_t resident = minutes.size(); resident-- > 0;) {
      by_zone[residents->zones[resident]] = minutes[resident];
    }
  }
  return by_zone;
}

}  // namespace

Duration longest_budget(const TieOptions& options) {
  const auto longest = [](const std::vector<Duration>& budgets) {
    return budgets.empty() ? Duration() : std::ranges::max(budgets);
  };
  return std::max(longest(options.budgets), longest(options.curve));
}

std::vector<Duration> curve_up_to(Duration longest, int most_points) {
  using std::chrono::minutes;
  const Duration step = std::max(std::chrono::ceil<minutes>(longest / most_points), minutes(1));
  std::vector<Duration> curve;
  for (Duration point = step; point < longest; point += step) {
    curve.push_back(point);
  }
  curve.push_back(longest);
  return curve;
}

City open_city(Run& run, const StudyArguments& arguments, Duration longest) {
  CityArguments city = arguments.city;
  std::vector<std::string> names{"zones.csv", "curve.csv",     "groups.csv",
                                 "pairs.csv", "zones.geojson", "report.html"};
  std::vector<std::string> outdated;
  (city.line_options.stations.empty() ? outdated : names).emplace_back("stations.csv");
  run.claim_folder(names, outdated);
  if (city.residents && !city.zone_options.opportunities_column.empty()) {
    refuse(
        "`opportunities` are given by zone, and cannot be scattered with `residents`. Drop one.");
  }
  city.zone_options.needs_places = Need::if_sound;
  return {run.context(), city, longest};
}

std::vector<std::uint32_t> asked_zones(const StudyArguments& arguments, const Zones& zones) {
  if (arguments.reach_from.empty()) {
    return {};
  }
  const io::IdIndex index(zones.ids, "the zones of " + zones.file.string());
  return index.find_all(arguments.reach_from, "`reach_from`", "Give one of them.");
}

void choose_zone(std::span<const double> values, report::Study& study) {
  if (study.chosen_zones.empty()) {
    study.chosen_zones.push_back(
        std::ranges::max(study.zones_with_results(), {}, [&](std::uint32_t zone) {
          return study.base.population[zone] > 0 ? std::abs(values[zone]) : -1;
        }));
  }
}

void add_access(Run& run, const City& city, const TravelTimes& times,
                std::span<const double> opportunities, const report::Study& study,
                report::Outcome& outcome) {
  if (!opportunities.empty() && !study.options.budgets.empty()) {
    outcome.accessible = count_accessible(run.context(), times, opportunities, study.options);
  }
  if (run.writes() && !study.zones.places.empty()) {
    for (const std::uint32_t zone : study.chosen_zones) {
      outcome.minutes_from.push_back(minutes_between_zones(city, times, zone));
    }
  }
}

Ties by_zone(const City& city, Ties ties) {
  const std::optional<Residents>& residents = city.residents();
  return residents ? sum_to_zones(std::move(ties), *residents) : ties;
}

void offer_study(Run& run, const std::shared_ptr<report::Study>& study) {
  using report::Study;
  const Zones& zones = study->zones;
  run.offer("curve.csv", study, report::curve_sheet);
  if (study->has_lines()) {
    run.offer("stations.csv", study, report::station_sheet);
  }
  if (!study->options.budgets.empty()) {
    run.offer("zones.csv", study,
              [](const Study& all) { return report::all_tie_sheets(all, report::Per::zone); });
    if (!zones.groups.names.empty()) {
      run.offer("groups.csv", study,
                [](const Study& all) { return report::all_tie_sheets(all, report::Per::group); });
    }
    if (!study->scenarios.empty()) {
      run.offer("pairs.csv", study, report::pair_sheet);
    }
    if (!zones.places.empty() && run.has_folder()) {
      run.write_map(zones, study->zones_with_results(), report::map_sheet(*study));
    }
  }
  run.offer(study, study->scenarios.empty() ? report::ties_report : report::comparison_report);
}

Json study_summary(const report::Study& study) {
  const Ties& ties = study.base.ties;
  Json summary{{"device", name_of(ties.device)},
               {"ranking", ties.ranking == Ranking::counting ? "counting" : "sorting"},
               {"zones", study.zones_with_results().size()},
               {"population", ties.population}};
  if (!study.zones.cities.names.empty()) {
    summary["skipped_rows"] = study.zones.file_ids.size() - study.zones.ids.size();
  }
  if (!study.zones.groups.names.empty()) {
    summary["groups"] = to_json(report::all_tie_sheets(study, report::Per::group));
  }
  return summary;
}

std::string study_heading(const report::Study& study) {
  return fmt::format("{}, counted on the {}\n\n", report::describe_zones(study),
                     study.base.ties.device == Device::gpu ? "GPU" : "CPU");
}

std::string group_table(const report::Study& study, std::span<const std::string> columns) {
  if (study.zones.groups.names.empty() || study.options.budgets.empty()) {
    return {};
  }
  const DataTable sheet = report::all_tie_sheets(study, report::Per::group);
  std::vector<report::Row> rows(sheet.rows() + 1);
  for (const std::string& name : columns) {
    const DataTable::Column& column = *sheet.find(name);
    rows[0].push_back(name == "group" ? study.zones.groups.column : name);
    for (std::size_t row = 0; row < sheet.rows(); ++row) {
      rows[row + 1].push_back(column.texts.empty() ? report::in_words(column.numbers[row])
                                                   : column.texts[row]);
    }
  }
  return '\n' + aligned(rows);
}

}  // namespace cityties::cli
