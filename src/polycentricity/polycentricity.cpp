#include "cityties/polycentricity.hpp"

#include <algorithm>
#include <set>

#include "common/bootstrap.hpp"
#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "graph/all_distances.hpp"
#include "graph/components.hpp"
#include "statistics/inference.hpp"

namespace cityties {
namespace {

/// The arrivals that take part in the fit for one nucleus, and their hops to it.
struct Destinations {
  std::vector<std::uint32_t> rows;
  std::vector<double> hops;
};

Destinations destinations_of(std::size_t nucleus, const Hops& hops,
                             std::span<const Arrivals> arrivals,
                             std::span<const std::uint32_t> with_journeys) {
  Destinations found;
  for (const std::uint32_t row : with_journeys) {
    const std::uint16_t distance = hops.between(nucleus, arrivals[row].station);
    if (distance > 0 && distance != Hops::unconnected) {
      found.rows.push_back(row);
      found.hops.push_back(distance);
    }
  }
  return found;
}

void add_intervals(const Context& context, std::span<const double> x, std::span<const double> y,
                   const PolycentricityOptions& options, ComponentTrend& trend) {
  std::vector<LineFit> lines(options.resamples);
  parallel_for(thread_count(context), lines.size(), [&](std::size_t resample, std::size_t) {
    std::vector<std::uint32_t> drawn;
    for (std::uint32_t quad = 0; drawn.size() < x.size(); ++quad) {
      draw_cities(options.seed, resample, quad, x.size(),
                  [&](std::uint32_t row) { drawn.push_back(row); });
    }
    lines[resample] = regress(pick(x, drawn), pick(y, drawn));
  });
  trend.intercept_interval = middle_interval(collect(lines, &LineFit::intercept));
  trend.slope_interval = middle_interval(collect(lines, &LineFit::slope));
  trend.r_interval = middle_interval(collect(lines, &LineFit::r));
}

}  // namespace

Hops::Hops(const Context& context, std::size_t stations, std::span<const StationLink> links)
    : stations_(stations) {
  if (stations > max_graph_stations) {
    refuse("There are {} stations, and the limit is {}.", stations, max_graph_stations);
  }
  require_memory(context, 2.0 * stations * stations, "Hops between all the stations");
  const auto edges = collect<graph::Edge>(links, [&](StationLink link) {
    if (std::max(link.first, link.second) >= stations) {
      refuse("A link joins stations {} and {}, but there are {}, counting from 0.", link.first,
             link.second, stations);
    }
    return graph::Edge{link.first, link.second, 1};
  });
  const graph::Graph graph = graph::make_undirected(stations, edges);
  hops_.resize(stations * stations);
  std::vector searches(thread_count(context), graph::AllDistances(graph));
  parallel_for(thread_count(context), stations, [&](std::size_t from, std::size_t thread) {
    std::ranges::transform(searches[thread].from(from), &hops_[from * stations], [](double hops) {
      return static_cast<std::uint16_t>(std::min<double>(hops, unconnected));
    });
  });
}

Polycentricity measure_polycentricity(const Context& context, const Hops& hops,
                                      std::span<const Arrivals> arrivals,
                                      const PolycentricityOptions& options) {
  const auto is_unknown = [&](const Arrivals& row) { return row.station >= hops.stations(); };
  if (options.nucleus >= hops.stations() || std::ranges::any_of(arrivals, is_unknown)) {
    refuse("The nucleus and every destination must be among the {} stations.", hops.stations());
  }
  if (options.resamples > max_station_resamples || options.components.empty()) {
    refuse("Give at most {} resamples, and at least one number of components.",
           max_station_resamples);
  }
  std::vector<std::uint32_t> with_journeys = indices_below(arrivals.size());
  std::erase_if(with_journeys, [&](std::size_t row) { return arrivals[row].total() == 0; });
  const Destinations main = destinations_of(options.nucleus, hops, arrivals, with_journeys);
  if (main.rows.size() < 3) {
    refuse(
        "Journeys end at only {} other stations that are connected to the nucleus, and a "
        "regression takes 3. Check `nucleus` and the links.",
        main.rows.size());
  }

  Polycentricity result{.destinations = main.rows};
  for (const std::size_t components :
       std::set(options.components.begin(), options.components.end())) {
    PolycentricityFit& fit = result.fits.emplace_back(
        PolycentricityFit{components, fit_mixtures(context, arrivals, components)});
    const std::vector<Mixture>& mixtures = fit.mixtures.of_arrivals;
    for (const std::uint32_t row : main.rows) {
      fit.log_likelihood += mixtures[row].log_likelihood;
      fit.bic += mixtures[row].bic;
    }
    for (std::size_t j = 0; j < components; ++j) {
      const auto means_at = [&](const Destinations& some) {
        return collect(some.rows,
                       [&](std::size_t row) { return mixtures[row].components[j].mean; });
      };
      const std::vector<double> weights =
          collect(main.rows, [&](std::size_t row) { return mixtures[row].components[j].weight; });
      ComponentTrend trend{.line = regress(main.hops, means_at(main)),
                           .weight_line = regress(main.hops, weights),
                           .by_nucleus = std::vector<LineFit>(hops.stations())};
      add_intervals(context, main.hops, means_at(main), options, trend);
      parallel_for(thread_count(context), hops.stations(), [&](std::size_t nucleus, std::size_t) {
        const Destinations other = destinations_of(nucleus, hops, arrivals, with_journeys);
        trend.by_nucleus[nucleus] = regress(other.hops, means_at(other));
      });
      fit.trends.push_back(std::move(trend));
    }
  }
  for (const std::uint32_t row : main.rows) {
    ++std::ranges::min_element(result.fits, {}, [&](const PolycentricityFit& fit) {
        return fit.mixtures.of_arrivals[row].bic;
      })->preferred_by;
  }
  return result;
}

}  // namespace cityties
