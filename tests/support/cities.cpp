#include "support/cities.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "cityties/matrix.hpp"

namespace cityties::test {

City hand_worked_city() {
  return {.population = {2, 1, 3}, .minutes = {{0, 10, 10}, {10, 0, 20}, {never, 5, 0}}};
}

City random_city(const CityRecipe& recipe) {
  std::mt19937_64 random(recipe.seed);
  std::uniform_real_distribution<double> uniform;
  const auto draw_people = [&] {
    const double size = uniform(random) < 0.15 ? 0 : std::exp(11 * uniform(random) - 3);
    switch (recipe.people) {
      case People::whole:
        return std::ceil(size);
      case People::fractional:
        return size;
      case People::billions:
        return std::ceil(size) * 1'000'003;
      default:
        return 1.0;
    }
  };
  City city;
  for (std::size_t a = 0; a < recipe.zones; ++a) {
    city.population.push_back(draw_people());
    std::vector<double>& row = city.minutes.emplace_back();
    for (std::size_t b = 0; b < recipe.zones; ++b) {
      double minutes = (a == b ? 10 : 120) * uniform(random);
      if (recipe.steps_per_minute > 0) {
        minutes = std::round(minutes * recipe.steps_per_minute) / recipe.steps_per_minute;
      }
      row.push_back(a != b && uniform(random) < 0.1 ? never : minutes);
    }
  }
  return city;
}

City cut_into_cities(City city, std::span<const std::uint32_t> cities) {
  for (std::size_t a = 0; a < cities.size(); ++a) {
    for (std::size_t b = 0; b < cities.size(); ++b) {
      city.minutes[a][b] = cities[a] == cities[b] ? city.minutes[a][b] : never;
    }
  }
  return city;
}

Places random_places(std::size_t count, Coordinates coordinates, double spread,
                     std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::normal_distribution<double> normal(0, spread);
  Places places{.coordinates = coordinates};
  for (std::size_t i = 0; i < count; ++i) {
    places.x.push_back(normal(random));
    const double y = 50 + normal(random);
    places.y.push_back(coordinates == Coordinates::degrees ? std::clamp(y, -90.0, 90.0) : y);
  }
  return places;
}

Network random_streets(std::uint32_t side, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const std::uint32_t nodes = side * side;
  Network network{.nodes = nodes};
  for (std::uint32_t node = 0; node < nodes; ++node) {
    for (const std::uint32_t step : {1U, side, nodes - 1, nodes - side, 1U}) {
      if (random() % 4 != 0) {
        const double seconds = random() % 20 == 0 ? 0 : static_cast<double>(random() % 1200) / 10;
        network.links.push_back({node, (node + step) % nodes, seconds});
      }
    }
  }
  return network;
}

std::vector<double> flatten(const reference::Matrix& matrix) {
  std::vector<double> values;
  for (const std::vector<double>& row : matrix) {
    values.insert(values.end(), row.begin(), row.end());
  }
  return values;
}

TravelTimes times_of(const Context& context, const City& city) {
  return stored_matrix(context, view_of(flatten(city.minutes), city.minutes.size())).times;
}

reference::Matrix minutes_of(const Context& context, const TravelTimes& times) {
  reference::Matrix minutes;
  compute_matrix(context, times, {}, {.kind = MatrixKind::times},
                 [&](std::size_t /*first_row*/, std::span<const double> values) {
                   for (std::size_t i = 0; i < values.size(); i += times.zones()) {
                     const auto row = values.subspan(i, times.zones());
                     minutes.emplace_back(row.begin(), row.end());
                   }
                 });
  return minutes;
}

}  // namespace cityties::test
