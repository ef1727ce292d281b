#include <algorithm>
#include <cmath>
#include <numbers>

#include "cityties/simulate.hpp"
#include "cityties/surrogate.hpp"
#include "common/homes.hpp"
#include "core/quantity.hpp"
#include "core/refuse.hpp"
#include "core/vectors.hpp"
#include "cuda/gpu.hpp"
#include "runtime/device.hpp"

namespace cityties {
namespace {

/// Reads a number that is followed by this unit, and may have a minus sign.
std::optional<double> read_signed(std::string_view text, std::string_view unit) {
  text = trim(text);
  const bool is_negative = text.starts_with('-');
  const std::optional<Quantity> quantity = parse_quantity(text.substr(is_negative ? 1 : 0));
  if (!quantity || quantity->unit != unit) {
    return std::nullopt;
  }
  return is_negative ? -quantity->amount : quantity->amount;
}

/// Adds the settlements that "[weight*]kind[:count]:size[@east,north]" describes. Returns false if
/// the text does not have that form.
bool add_part(std::string_view text, std::vector<Settlement>& layout) {
  const std::vector<std::string_view> weighted = split(text, '*');
  const std::vector<std::string_view> placed = split(weighted.back(), '@');
  const std::vector<std::string_view> words = split(placed.front(), ':');
  const std::vector<std::string_view> position = split(placed.size() > 1 ? placed[1] : "0,0", ',');
  const std::string kind = lowercase(trim(words.front()));
  const bool is_ring = kind == "centres" || kind == "centers";
  if (weighted.size() > 2 || placed.size() > 2 || position.size() != 2 ||
      words.size() != (is_ring ? 3 : 2) || (!is_ring && kind != "uniform" && kind != "gaussian")) {
    return false;
  }
  const auto weight = read_signed(weighted.size() > 1 ? weighted[0] : "1", "");
  const auto count = read_signed(is_ring ? words[1] : "1", "");
  const auto size = read_signed(words.back(), "km");
  const auto east = read_signed(position[0], "");
  const auto north = read_signed(position[1], "");
  if (!weight || !count || !size || !east || !north || *count < 1 || *count > 1000 ||
      *count != std::floor(*count)) {
    return false;
  }
  const double radius = *count > 1 ? 2 * *size / std::sin(std::numbers::pi / *count) : 0;
  for (int centre = 0; centre < *count; ++centre) {
    const double angle = 2 * std::numbers::pi * centre / *count;
    layout.push_back({.spread = kind == "uniform" ? Spread::uniform : Spread::gaussian,
                      .size_km = *size,
                      .weight = *weight / *count,
                      .east_km = *east + radius * std::cos(angle),
                      .north_km = *north + radius * std::sin(angle)});
  }
  return true;
}

}  // namespace

std::vector<Settlement> parse_layout(std::string_view text) {
  std::vector<Settlement> layout;
  for (const std::string_view part : split(text, '+')) {
    if (!add_part(part, layout)) {
      refuse(
          "'{}' is not a layout. Give one such as gaussian:6km, uniform:45km, centres:4:3km or "
          "uniform:45km+2*gaussian:4km@10,-5.",
          part);
    }
  }
  return layout;
}

Places draw_city(const Context& context, std::span<const Settlement> layout, std::size_t people,
                 std::uint64_t seed) {
  if (people == 0 || people > max_simulated_people) {
    refuse("A city of {} people was asked for. Give between 1 and {}.", people,
           max_simulated_people);
  }
  const auto is_sound = [](const Settlement& part) {
    return part.weight > 0 && std::isfinite(part.weight) && part.size_km >= 0 &&
           part.size_km <= 500 && std::hypot(part.east_km, part.north_km) <= 4000;
  };
  if (layout.empty() || !std::ranges::all_of(layout, is_sound)) {
    refuse(
        "A layout needs parts with weights above 0, sizes of 0 to 500 km, and positions within "
        "4000 km.");
  }
  std::vector<Settlement> parts(layout.begin(), layout.end());
  double total = 0;
  for (const Settlement& part : parts) {
    total += part.weight;
  }
  for (Settlement& part : parts) {
    part.weight /= total;
  }

  const auto draw_on_cpu = [&](std::size_t count) {
    return collect<Offset>(indices_below(count), [&](std::uint32_t person) {
      return draw_home(parts.data(), parts.size(), seed, person);
    });
  };
  const DeviceChoice choice =
      choose_device(context, {.one_core_seconds = 5e-8 * static_cast<double>(people)});
  const std::vector<Offset> homes =
      choice.is_gpu() ? cuda::draw_homes(parts, people, seed) : draw_on_cpu(people);
  const auto agrees_on_first = [&](std::size_t count) {
    return std::ranges::equal(std::span(homes).first(count), draw_on_cpu(count),
                              [](Offset one, Offset other) {
                                return one.east == other.east && one.north == other.north;
                              });
  };
  choice.check_sample([&] { return agrees_on_first(std::min<std::size_t>(homes.size(), 256)); });
  choice.check_all([&] { return agrees_on_first(homes.size()); });

  Places places{.coordinates = Coordinates::metres};
  std::ranges::transform(homes, std::back_inserter(places.x), &Offset::east);
  std::ranges::transform(homes, std::back_inserter(places.y), &Offset::north);
  return places;
}

}  // namespace cityties
