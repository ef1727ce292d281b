#include <algorithm>

#include "cli/commands.hpp"
#include "cli/sheets.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "io/formats/id_index.hpp"
#include "report/polycentricity_report.hpp"

namespace cityties::cli {
namespace {

using report::PolycentricityStudy;

/// Stacks what `make` gives for each component of each fit, and labels the rows.
template <class Make>
DataTable by_component(const PolycentricityStudy& study, const Make& make) {
  DataTable all;
  for (const PolycentricityFit& fit : study.result.fits) {
    for (std::size_t j = 0; j < fit.components; ++j) {
      DataTable sheet = make(fit, j);
      const std::size_t rows = sheet.rows();
      sheet.columns.insert(
          sheet.columns.begin(),
          {{"components", {}, std::vector<double>(rows, fit.components)},
           {"component", std::vector(rows, report::component_name(j, fit.components))}});
      all.append(std::move(sheet));
    }
  }
  return all;
}

DataTable mixture_sheet(const PolycentricityStudy& study) {
  const std::vector<std::uint32_t>& rows = study.result.destinations;
  const NodeTable destinations =
      NodeTable{.ids = study.table.ids, .names = study.table.names}.select(rows);
  return by_component(study, [&](const PolycentricityFit& fit, std::size_t j) {
    const std::vector<Mixture> mixtures = pick(fit.mixtures.of_arrivals, rows);
    DataTable sheet = node_sheet(destinations);
    sheet.add("hops_to_nucleus", study.distances);
    sheet.add("journeys",
              collect(rows, [&](std::size_t row) { return study.table.arrivals[row].total(); }));
    sheet.add("weight",
              collect(mixtures, [&](const Mixture& one) { return one.components[j].weight; }));
    sheet.add("mean",
              collect(mixtures, [&](const Mixture& one) { return one.components[j].mean; }));
    sheet.add("log_likelihood", collect(mixtures, &Mixture::log_likelihood));
    sheet.add("bic", collect(mixtures, &Mixture::bic));
    return sheet;
  });
}

DataTable regression_sheet(const PolycentricityStudy& study) {
  return by_component(study, [](const PolycentricityFit& fit, std::size_t j) {
    const ComponentTrend& trend = fit.trends[j];
    DataTable sheet;
    add_lines(sheet, {&trend.line, 1});
    sheet.add("slope_low", std::vector{trend.slope_interval.low});
    sheet.add("slope_high", std::vector{trend.slope_interval.high});
    return sheet;
  });
}

DataTable nucleus_sheet(const PolycentricityStudy& study) {
  return by_component(study, [&](const PolycentricityFit& fit, std::size_t j) {
    DataTable sheet = node_sheet(study.stations);
    add_lines(sheet, fit.trends[j].by_nucleus);
    return sheet;
  });
}

DataTable histogram_sheet(const PolycentricityStudy& study) {
  const std::vector<Arrivals>& arrivals = study.table.arrivals;
  DataTable sheet = node_sheet({.ids = study.table.ids, .names = study.table.names});
  sheet.add("node", pick(study.stations.ids, collect<std::uint32_t>(arrivals, &Arrivals::station)));
  const auto size = [](const Arrivals& row) { return row.journeys.size(); };
  for (std::size_t bin = 0, bins = size(*std::ranges::max_element(arrivals, {}, size)); bin < bins;
       ++bin) {
    sheet.add(fmt::format("h{}", bin + 1), collect(arrivals, [&](const Arrivals& row) {
                return bin < size(row) ? row.journeys[bin] : 0;
              }));
  }
  return sheet;
}

Json to_json(const PolycentricityFit& fit) {
  Json json{{"components", fit.components},
            {"log_likelihood", fit.log_likelihood},
            {"bic", fit.bic},
            {"preferred_by", fit.preferred_by}};
  for (std::size_t j = 0; const ComponentTrend& trend : fit.trends) {
    Json& entry = json["regressions"].emplace_back(
        Json{{"component", report::component_name(j++, fit.components)}});
    entry.update(cli::to_json(trend.line));
    entry.update({{"intercept_interval", cli::to_json(trend.intercept_interval)},
                  {"slope_interval", cli::to_json(trend.slope_interval)},
                  {"r_interval", cli::to_json(trend.r_interval)},
                  {"weight", cli::to_json(trend.weight_line)}});
  }
  return json;
}

std::uint32_t choose_nucleus(const Context& context, const std::string& asked,
                             const PolycentricityStudy& study) {
  if (!asked.empty()) {
    return study.stations.find(asked, "nucleus");
  }
  const std::uint32_t busiest =
      std::ranges::max_element(study.table.arrivals, {}, &Arrivals::total)->station;
  note(context,
       fmt::format("The nucleus is '{}', where the most journeys end; `nucleus` names another.",
                   study.stations.label(busiest)));
  return busiest;
}

void require_connected(const Hops& hops, const PolycentricityStudy& study) {
  std::vector<std::string> apart;
  for (const Arrivals& row : study.table.arrivals) {
    if (row.total() > 0 && hops.between(study.nucleus, row.station) == Hops::unconnected) {
      apart.push_back(study.stations.label(row.station));
    }
  }
  if (!apart.empty()) {
    refuse(
        "Journeys end at {}, which no path of links joins to the nucleus '{}'. Add the missing "
        "link, or remove those journeys.",
        io::quote_some(apart), study.stations.label(study.nucleus));
  }
}

}  // namespace

void run_command(const CommonArguments& common, PolycentricityArguments arguments) {
  if (arguments.journeys.empty() && arguments.histograms.empty()) {
    refuse("There are no journeys. Give `journeys` or `histograms`.");
  }
  Run run(common, "polycentricity", arguments.inputs());
  if (!run.leads()) {
    return;
  }
  run.claim_folder({"mixtures.csv", "regressions.csv", "nuclei.csv", "lengths.csv", "report.html"});
  const Context& context = run.context();
  const auto study = std::make_shared<PolycentricityStudy>(
      read_node_table(context, arguments.nodes, arguments.columns));
  NodeTable& stations = study->stations;
  study->links = read_links(context, arguments.links, stations, arguments.columns.decimal_mark);
  const Hops hops(context, stations.ids.size(), study->links);
  study->table = arguments.journeys.empty()
                     ? read_histograms(context, arguments.histograms, stations, arguments.columns)
                     : read_journeys(context, arguments.journeys, stations, hops, arguments.when,
                                     arguments.columns);
  const std::vector<Arrivals>& arrivals = study->table.arrivals;
  arguments.options.nucleus = study->nucleus = choose_nucleus(context, arguments.nucleus, *study);
  require_connected(hops, *study);
  const Polycentricity& result = study->result =
      measure_polycentricity(context, hops, arrivals, arguments.options);
  study->distances = collect(result.destinations, [&](std::size_t row) {
    return hops.between(study->nucleus, arrivals[row].station);
  });

  run.offer("mixtures.csv", study, mixture_sheet);
  run.offer("regressions.csv", study, regression_sheet);
  run.offer("nuclei.csv", study, nucleus_sheet);
  run.offer("lengths.csv", study, histogram_sheet);
  run.offer(study, report::polycentricity_report);
  const std::vector<double> totals = collect(arrivals, &Arrivals::total);
  run.finish({{"device", name_of(result.fits.back().mixtures.device)},
              {"nucleus", stations.ids[study->nucleus]},
              {"stations", result.destinations.size()},
              {"journeys", std::reduce(totals.begin(), totals.end())},
              {"fits", collect<Json>(result.fits,
                                     [](const PolycentricityFit& fit) { return to_json(fit); })}},
             fmt::format("Mean hops travelled to {} destinations, against hops from {}\n\n{}\n{}",
                         result.destinations.size(), stations.label(study->nucleus),
                         aligned(report::regression_rows(result)),
                         aligned(report::likelihood_rows(result))));
}

}  // namespace cityties::cli
