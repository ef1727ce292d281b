#include <fmt/format.h>

#include <algorithm>

#include "analysis/table_parts.hpp"
#include "cityties/analysis/polycentricity.hpp"

namespace cityties::analysis {
namespace {

/// Stacks what `make` gives for each component of each fit, and labels the rows.
template <class Make>
DataTable by_component(const PolycentricityStudy& study, const Make& make) {
  DataTable all;
  for (const PolycentricityFit& fit : study.result.fits) {
    for (std::size_t j = 0; j < fit.components; ++j) {
      DataTable table = make(fit, j);
      const std::size_t rows = table.rows();
      table.columns.insert(table.columns.begin(),
                           {{"components", {}, std::vector<double>(rows, fit.components)},
                            {"component", std::vector(rows, component_name(j, fit.components))}});
      all.append(std::move(table));
    }
  }
  return all;
}

DataTable mixture_table(const PolycentricityStudy& study) {
  const std::vector<std::uint32_t>& rows = study.result.destinations;
  const NodeTable destinations =
      NodeTable{
          .ids = study.table.ids, .names = study.table.names, .id_sources = study.table.id_sources}
          .select(rows);
  return by_component(study, [&](const PolycentricityFit& fit, std::size_t j) {
    const std::vector<Mixture> mixtures = pick(fit.mixtures.of_arrivals, rows);
    DataTable table = node_table(destinations);
    table.add("hops_to_nucleus", study.distances);
    table.add("journeys",
              collect(rows, [&](std::size_t row) { return study.table.arrivals[row].total(); }));
    table.add("weight",
              collect(mixtures, [&](const Mixture& one) { return one.components[j].weight; }));
    table.add("mean",
              collect(mixtures, [&](const Mixture& one) { return one.components[j].mean; }));
    table.add("log_likelihood", collect(mixtures, &Mixture::log_likelihood));
    table.add("bic", collect(mixtures, &Mixture::bic));
    return table;
  });
}

DataTable regression_table(const PolycentricityStudy& study) {
  return by_component(study, [](const PolycentricityFit& fit, std::size_t j) {
    const ComponentTrend& trend = fit.trends[j];
    DataTable table;
    add_line_fits(table, {&trend.line, 1});
    table.add("slope_low", std::vector{trend.slope_interval.low});
    table.add("slope_high", std::vector{trend.slope_interval.high});
    return table;
  });
}

DataTable nucleus_table(const PolycentricityStudy& study) {
  return by_component(study, [&](const PolycentricityFit& fit, std::size_t j) {
    DataTable table = node_table(study.stations);
    add_line_fits(table, fit.trends[j].by_nucleus);
    return table;
  });
}

DataTable histogram_table(const PolycentricityStudy& study) {
  const std::vector<Arrivals>& arrivals = study.table.arrivals;
  DataTable table = node_table(
      {.ids = study.table.ids, .names = study.table.names, .id_sources = study.table.id_sources});
  table.add_ids("node",
                pick(study.stations.ids, collect<std::uint32_t>(arrivals, &Arrivals::station)),
                study.stations.id_sources);
  const auto size = [](const Arrivals& row) { return row.journeys.size(); };
  for (std::size_t bin = 0, bins = size(*std::ranges::max_element(arrivals, {}, size)); bin < bins;
       ++bin) {
    table.add(fmt::format("h{}", bin + 1), collect(arrivals, [&](const Arrivals& row) {
                return bin < size(row) ? row.journeys[bin] : 0;
              }));
  }
  return table;
}

}  // namespace

Tables tables(const PolycentricityStudy& study) {
  return {{"mixtures", [&] { return mixture_table(study); }},
          {"regressions", [&] { return regression_table(study); }},
          {"nuclei", [&] { return nucleus_table(study); }},
          {"lengths", [&] { return histogram_table(study); }}};
}

}  // namespace cityties::analysis
