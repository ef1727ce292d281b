#include <fmt/format.h>

#include <numeric>

#include "core/vectors.hpp"
#include "report/polycentricity_report.hpp"
#include "report/summaries/parts.hpp"

namespace cityties::report {
namespace {

Json fit_json(const PolycentricityFit& fit) {
  Json json{{"components", fit.components},
            {"log_likelihood", fit.log_likelihood},
            {"bic", fit.bic},
            {"preferred_by", fit.preferred_by}};
  for (std::size_t j = 0; const ComponentTrend& trend : fit.trends) {
    Json& entry =
        json["regressions"].emplace_back(Json{{"component", component_name(j++, fit.components)}});
    entry.update(line_json(trend.line));
    entry.update({{"intercept_interval", interval_json(trend.intercept_interval)},
                  {"slope_interval", interval_json(trend.slope_interval)},
                  {"r_interval", interval_json(trend.r_interval)},
                  {"weight", line_json(trend.weight_line)}});
  }
  return json;
}

}  // namespace

Report::Report(analysis::PolycentricityStudy study) {
  const auto contents = std::make_shared<Contents>("polycentricity", polycentricity_files());
  const PolycentricityStudy& kept = contents->keep(std::move(study));
  const Polycentricity& result = kept.result;
  const std::vector<double> totals = collect(kept.table.arrivals, &Arrivals::total);
  contents->summary = {{"device", name_of(result.fits.back().mixtures.device)},
                       {"nucleus", kept.stations.ids[kept.nucleus]},
                       {"stations", result.destinations.size()},
                       {"journeys", std::reduce(totals.begin(), totals.end())},
                       {"fits", collect<Json>(result.fits, fit_json)}};
  contents->text =
      fmt::format("Mean hops travelled to {} destinations, against hops from {}\n\n{}\n{}",
                  result.destinations.size(), kept.stations.label(kept.nucleus),
                  aligned(regression_rows(result)), aligned(likelihood_rows(result)));
  contents->page = [&kept](const Context&) { return polycentricity_report(kept); };
  contents_ = contents;
}

}  // namespace cityties::report
