#include "cityties/speed_model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/quantity.hpp"
#include "core/refuse.hpp"
#include "core/vectors.hpp"
#include "cpu/speed_model.hpp"
#include "geometry/points.hpp"
#include "travel/source.hpp"

namespace cityties {
namespace {

constexpr double slowest_km_per_hour = 0.1;
constexpr double fastest_km_per_hour = 10'000;

/// These speeds are Table 1 of "Great cities look small".
constexpr std::array<std::array<double, 8>, 4> paper_speeds{{
    {4.0, 4.0, 4.0, 4.0, 4.0, 4.0, 4.0, 4.0},
    {4.0, 4.8, 5.8, 6.9, 8.3, 10.0, 11.9, 14.3},
    {4.0, 5.6, 7.8, 11.0, 15.4, 21.5, 30.1, 42.2},
    {4.0, 6.4, 10.2, 16.4, 26.2, 41.9, 67.1, 107.4},
}};

/// Returns the km/h in one of the unit, or 0 if it is not a unit of speed.
double speed_unit(std::string_view unit) {
  if (unit == "km/h" || unit == "kmh" || unit == "kph") {
    return 1;
  }
  if (unit == "mph") {
    return 1.609344;
  }
  return unit == "m/s" ? 3.6 : 0;
}

class SpeedSource final : public TravelSource {
 public:
  SpeedSource(SpeedModel model, TimeScale scale)
      : TravelSource(static_cast<std::uint32_t>(model.x.size()), scale), model_(std::move(model)) {
    for (std::uint32_t first = 0; first < zones(); first += patch_zones) {
      model_.patches.push_back(model_.box_around({first, std::min(zones(), first + patch_zones)}));
    }
  }

  [[nodiscard]] SourceCosts costs() const override {
    return {.bytes_held = 2.0 * sizeof(Point) * zones(), .cpu_ns = 0.3, .gpu_ns = 0.002};
  }

  [[nodiscard]] std::unique_ptr<cpu::RowReader> reader() const override {
    return cpu::make_speed_reader(model_);
  }

  [[nodiscard]] std::shared_ptr<cuda::DeviceRows> device_rows(const Context&) const override {
    return cuda::speed_model_rows(model_);
  }

  [[nodiscard]] std::shared_ptr<const TravelSource> select(
      std::span<const std::uint32_t> chosen) const override {
    SpeedModel model{.x = pick(model_.x, chosen),
                     .y = pick(model_.y, chosen),
                     .z = pick(model_.z, chosen),
                     .kilometre_seconds = model_.kilometre_seconds,
                     .pace = model_.pace};
    return std::make_shared<SpeedSource>(std::move(model), scale());
  }

  void order_for_speed(std::span<std::uint32_t> zones) const override {
    order_by_place(zones, model_.x, model_.y, model_.z);
  }

  void identify(Fingerprint& fingerprint) const override {
    fingerprint.add_all(model_.x, model_.y, model_.z, model_.kilometre_seconds);
    fingerprint.add_all(std::array{model_.pace.curvature, model_.pace.seconds_per_step});
  }

 private:
  SpeedModel model_;
};

double seconds_for_whole_km(std::size_t kilometres, std::span<const double> km_per_hour) {
  double hours = 0;
  for (std::size_t bit = 0; kilometres >> bit != 0; ++bit) {
    const std::size_t part = kilometres & (std::size_t{1} << bit);
    hours += static_cast<double>(part) / km_per_hour[std::min(bit, km_per_hour.size() - 1)];
  }
  return 3600 * hours;
}

/// Refuses text such as "12,5km/h" or "4,5", which is one speed in much of the world and a list of
/// two in the rest.
void refuse_decimal_comma(std::span<const std::string_view> parts) {
  const auto count_digits = [](std::string_view text) {
    return std::min(text.find_first_not_of("0123456789"), text.size());
  };
  if (parts.size() != 2 || parts[0].empty() || count_digits(parts[0]) < parts[0].size()) {
    return;
  }
  const std::size_t digits = count_digits(parts[1]);
  const std::string_view unit = parts[1].substr(digits);
  if (digits > 0 && !unit.starts_with('.') && (digits == 1 || !unit.empty())) {
    refuse(
        "'{0},{1}{2}' could be one speed or two. Write one as {0}.{1}{3}, or two as "
        "{0}{3},{1}{3}.",
        parts[0], parts[1].substr(0, digits), unit, unit.empty() ? "km/h" : trim(unit));
  }
}

}  // namespace

std::vector<double> parse_speeds(std::string_view text) {
  for (std::size_t i = 0; i < paper_speeds.size(); ++i) {
    if (lowercase(trim(text)) == fmt::format("v{}", i)) {
      return {paper_speeds[i].begin(), paper_speeds[i].end()};
    }
  }
  // A unit after the last speed applies to those that have none. A list with no unit at all is in
  // km/h.
  const std::vector<std::string_view> parts = split(text, ',');
  refuse_decimal_comma(parts);
  std::vector<double> speeds(parts.size());
  double unit = parts.size() > 1 ? 1 : 0;
  for (std::size_t i = parts.size(); i-- > 0;) {
    const std::optional<Quantity> speed = parse_quantity(parts[i]);
    unit = speed && !speed->unit.empty() ? speed_unit(speed->unit) : unit;
    if (!speed || unit == 0) {
      refuse(
          "'{}' is not a speed. Give one with its unit, such as 40km/h; a list, such as 4,15,33; "
          "or v0 to v3.",
          text);
    }
    speeds[i] = speed->amount * unit;
  }
  return speeds;
}

TravelTimes speed_model(const Places& places, std::span<const double> km_per_hour) {
  checked_zone_count(places.size());
  const auto is_sound = [](double speed) {
    return speed >= slowest_km_per_hour && speed <= fastest_km_per_hour;
  };
  if (km_per_hour.empty() || !std::ranges::all_of(km_per_hour, is_sound)) {
    refuse("Give at least one speed, each between {} and {} km/h.", slowest_km_per_hour,
           fastest_km_per_hour);
  }

  Points points = points_of(places);
  double longest_km = span_km(points);
  SpeedModel model{.x = std::move(points[0]), .y = std::move(points[1]), .z = std::move(points[2])};
  if (places.coordinates == Coordinates::degrees) {
    model.pace.curvature = curvature_of(places);
    model.pace.is_global = longest_km * 1000 * steps_per_metre > 0.99 * short_arc_steps;
    longest_km *= model.pace.is_global ? std::numbers::pi / 2 : 1.002;
  }
  const double first_km_seconds = 3600 / km_per_hour.front();
  model.pace.seconds_per_step = static_cast<float>(first_km_seconds / 1000 / steps_per_metre);

  double longest_seconds = longest_km * first_km_seconds;
  if (std::ranges::min(km_per_hour) != std::ranges::max(km_per_hour)) {
    for (std::size_t whole = 0; whole <= static_cast<std::size_t>(longest_km) + 1; ++whole) {
      model.kilometre_seconds.push_back(
          static_cast<float>(seconds_for_whole_km(whole, km_per_hour)));
    }
    longest_seconds = std::ranges::max(model.kilometre_seconds) + first_km_seconds;
  }
  const TimeScale scale{.type = TimeType::ticks32,
                        .unit = std::chrono::seconds(1),
                        .largest = std::ceil(1.001 * longest_seconds + 1)};
  return TravelTimes(std::make_shared<SpeedSource>(std::move(model), scale));
}

}  // namespace cityties
