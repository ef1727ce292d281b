#include "io/readers/place_checks.hpp"

#include <algorithm>
#include <cmath>

#include "core/doubts.hpp"
#include "core/refuse.hpp"
#include "core/vectors.hpp"
#include "geometry/places.hpp"
#include "io/formats/names.hpp"
#include "io/readers/matrix_checks.hpp"
#include "statistics/averages.hpp"

namespace cityties::io {
namespace {

/// Places that should meet and are this far apart are not of the same city.
constexpr double far_metres = 20'000;

/// The longer side of the box around the places, in their own unit.
double extent_of(const Places& places) {
  const auto [west, east] = std::ranges::minmax(places.x);
  const auto [south, north] = std::ranges::minmax(places.y);
  return std::max(east - west, north - south);
}

double metres_apart(const Places& from, const Places& to, std::size_t index) {
  return metres_between(position_of(from, index), position_of(to, index), from.coordinates);
}

/// A failed lookup often leaves 0, 0. The nearest land to that longitude and latitude is five
/// degrees off. In metres it may be a true origin, unless the city is far from it for its size.
std::optional<std::size_t> find_stray_origin(const Places& places) {
  const auto from_origin = [&](std::size_t row) {
    return std::hypot(places.x[row], places.y[row]);
  };
  const auto is_at_origin = [&](std::size_t row) {
    return places.x[row] == 0 && places.y[row] == 0;
  };
  std::vector<std::uint32_t> others = indices_below(places.size());
  const std::size_t first = std::ranges::find_if(others, is_at_origin) - others.begin();
  if (std::erase_if(others, is_at_origin) == 0 || others.empty()) {
    return std::nullopt;
  }
  const double gap = from_origin(std::ranges::min(others, {}, from_origin));
  const bool is_stray =
      places.coordinates == Coordinates::degrees
          ? gap > 4
          : others.size() > 1 && gap > 100'000 && gap > 3 * extent_of(places.select(others));
  return is_stray ? std::optional(first) : std::nullopt;
}

/// Where most places lie: the middle of a sample, and the distance from it that holds nine in ten.
struct Bulk {
  explicit Bulk(const Places& places) {
    constexpr std::size_t most_sampled = 1000;
    const Places sample = places.select(spread_sample(indices_below(places.size()), most_sampled));
    middle = {places.coordinates, {median_of(sample.x)}, {median_of(sample.y)}};
    middle_position = position_of(middle, 0);
    std::vector<double> metres = collect(indices_below(sample.size()),
                                         [&](std::size_t row) { return metres_to(sample, row); });
    std::ranges::sort(metres);
    radius_metres = metres[9 * (metres.size() - 1) / 10];
  }

  [[nodiscard]] double metres_to(const Places& places, std::size_t row) const {
    return metres_between(middle_position, position_of(places, row), middle.coordinates);
  }

  Places middle{};
  Position middle_position{};
  double radius_metres = 0;
};

/// How a place far from the rest would come within `near_metres` of their middle; empty if no slip
/// explains it.
std::string_view explain_slip(const Bulk& bulk, double x, double y, double near_metres) {
  const auto is_near = [&](double east, double north) {
    return bulk.metres_to({bulk.middle.coordinates, {east}, {north}}, 0) <= near_metres;
  };
  if (is_near(y, x)) {
    return "with its coordinates swapped";
  }
  if (is_near(-x, y) || is_near(x, -y) || is_near(-x, -y)) {
    return "with a sign changed";
  }
  const bool is_copied = x == y && (is_near(bulk.middle.x[0], y) || is_near(x, bulk.middle.y[0]));
  return is_copied ? "if one coordinate were not a copy of the other" : "";
}

/// Questions a far place that a slip would explain. Many such places are another city, which
/// happens to mirror the first.
void check_slips(const Context& context, const Places& places,
                 const std::function<std::string(std::size_t row)>& where) {
  if (places.size() < 3) {
    return;
  }
  const Bulk bulk(places);
  const double near = std::max(2 * bulk.radius_metres, far_metres);
  std::size_t slips = 0;
  std::string cause;
  for (std::size_t row = 0; row < places.size(); ++row) {
    const double metres = bulk.metres_to(places, row);
    if (metres <= 2.5 * near) {
      continue;
    }
    const double x = places.x[row];
    const double y = places.y[row];
    if (const std::string_view slip = explain_slip(bulk, x, y, near);
        !slip.empty() && slips++ == 0) {
      cause = fmt::format(
          "{}: the place {:.8g}, {:.8g} is {:.0f} km from most others, and would be among them {}.",
          where(row), x, y, metres / 1000, slip);
    }
  }
  if (slips > 0 && slips <= 3 + places.size() / 100) {
    question(context, Doubt::places, cause, "Correct its coordinates.");
  }
}

/// Routers move a place to a road, but not as a rule to where another zone is.
void require_same_order(const Input& file, const Places& listed, const Zones& zones) {
  std::vector<std::uint32_t> astray;
  for (std::uint32_t zone = 0; const Nearest nearest : find_nearest(listed, zones.places)) {
    if (metres_apart(listed, zones.places, zone) > 5 * nearest.metres + 300) {
      astray.push_back(zone);
    }
    ++zone;
  }
  if (astray.size() >= 2 && 10 * astray.size() > listed.size()) {
    refuse(
        "{} has the places of other zones where {} has {}. Sort the zones as they were sent to the "
        "router.",
        file.string(), zones.file.string(), quote_some(pick(zones.ids, astray)));
  }
}

}  // namespace

bool could_be_degrees(const Places& places) {
  return std::ranges::none_of(places.x, [](double x) { return std::abs(x) > 360; }) &&
         std::ranges::none_of(places.y, [](double y) { return std::abs(y) > 90; });
}

void check_places(const Context& context, const Places& places,
                  const std::function<std::string(std::size_t row)>& where) {
  for (std::size_t row = 0; row < places.size() && places.coordinates == Coordinates::degrees;
       ++row) {
    if (std::abs(places.y[row]) > 90 || std::abs(places.x[row]) > 360) {
      const bool swap_fits = could_be_degrees({.x = places.y, .y = places.x});
      refuse("{}: no place on Earth has longitude {} and latitude {}. {}", where(row),
             places.x[row], places.y[row],
             swap_fits ? "The two columns look swapped: exchange their names."
                       : "If they are projected, call the columns x and y.");
    }
  }
  if (const std::optional<std::size_t> row = find_stray_origin(places)) {
    question(
        context, Doubt::places,
        fmt::format(
            "{}: the place is 0, 0, far from all others, which mostly means that it is not known.",
            where(*row)),
        "Give its coordinates, or remove the row.");
  }
  check_slips(context, places, where);
}

void refuse_small_coordinates(const Input& file) {
  refuse(
      "{}: the coordinates are too small for a city in metres. Say what they are in: "
      "`coordinate_unit=deg`, km or m.",
      file.string());
}

void check_extent(const Input& file, const Places& places, std::span<const double> population) {
  constexpr double least_metres = 100;
  // The most crowded districts on Earth hold under half of this.
  constexpr double most_people_per_square_metre = 0.5;
  const double extent = extent_of(places);
  const double people = std::reduce(population.begin(), population.end());
  if (extent > 0 &&
      (extent < least_metres || people > most_people_per_square_metre * extent * extent)) {
    refuse_small_coordinates(file);
  }
}

void check_on_own_shapes(const Context& context, const Input& file, const Places& places,
                         const Places& centres) {
  std::size_t near = 0;
  std::size_t far = 0;
  // The people of a large zone may be far from its middle, but not most zones' by this much.
  const double too_far = 10 * far_metres;
  for (std::size_t row = 0; row < places.size(); ++row) {
    if (std::isfinite(centres.x[row])) {
      ++(metres_apart(places, centres, row) > too_far ? far : near);
    }
  }
  if (far > near) {
    question(context, Doubt::places,
             fmt::format("{}: its columns of coordinates lie far from its shapes, so they may be "
                         "swapped, or in another system or unit.",
                         file.string()),
             "Correct those columns, or remove them so that the shapes give the places.");
  }
}

void require_near(std::vector<double> metres, const Places& places, const Places& targets,
                  const std::string& places_name, const std::string& targets_name) {
  const double typical = median_of(std::move(metres));
  if (typical <= far_metres) {
    return;
  }
  const Places swapped{.coordinates = places.coordinates, .x = places.y, .y = places.x};
  std::vector<double> if_swapped;
  if (places.coordinates == Coordinates::metres || could_be_degrees(swapped)) {
    if_swapped = collect(find_nearest(swapped, targets), &Nearest::metres);
  }
  refuse("Half of {} lie {:.0f} km or more from {}. {}", places_name, typical / 1000, targets_name,
         !if_swapped.empty() && median_of(if_swapped) <= far_metres
             ? "They meet if one file's two coordinates are swapped: exchange those columns' names."
             : "Check that both are of the same city, in the same coordinates.");
}

void check_routed_places(const Context& context, const Input& file, const Zones& zones,
                         const Places& routed, std::span<const double> metres_moved) {
  constexpr double most_metres = 5000;
  const std::size_t rows = zones.file_ids.size();
  std::vector<double> metres = metres_moved.size() == rows ? pick(metres_moved, zones.file_rows)
                                                           : std::vector<double>(zones.ids.size());
  if (routed.x.size() == rows && routed.y.size() == rows && !zones.places.empty() &&
      zones.places.coordinates == Coordinates::degrees) {
    const Places listed = routed.select(zones.file_rows);
    require_same_order(file, listed, zones);
    for (std::size_t zone = 0; zone < metres.size(); ++zone) {
      metres[zone] = std::max(metres[zone], metres_apart(listed, zones.places, zone));
    }
  }
  std::vector<std::uint32_t> moved = indices_below(metres.size());
  std::erase_if(moved, [&](std::size_t zone) {
    return metres[zone] <= most_metres ||
           (!zones.population.empty() && zones.population[zone] == 0);
  });
  if (!moved.empty()) {
    question(
        context, Doubt::places,
        fmt::format("{}: the router moved {} by up to {:.0f} km to reach a road, and its times "
                    "leave that out.",
                    file.string(), quote_some(pick(zones.ids, moved)),
                    std::ranges::max(pick(metres, moved)) / 1000),
        "Check that its map covers the zones, and that it was sent longitude before latitude.");
  }
}

}  // namespace cityties::io
