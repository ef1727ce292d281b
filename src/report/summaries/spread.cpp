#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/mobility_reports.hpp"
#include "report/summaries/parts.hpp"

namespace cityties::report {
namespace {

Json to_json(const Isotropy& test) {
  return {{"r2", test.r2()},
          {"isotropic", test.isotropic},
          {"slope", test.line.slope},
          {"intercept", test.line.intercept},
          {"sector_count", test.sectors.size()},
          {"agreeing_sectors", std::ranges::count_if(test.sectors, &Sector::agrees)}};
}

}  // namespace

Report::Report(analysis::SpreadStudy study) {
  const auto contents = std::make_shared<Contents>("spread", spread_files());
  const SpreadStudy& kept = contents->keep(std::move(study));
  const SpreadFit& spread = kept.spread;
  Json summary{{"device", name_of(Device::cpu)},
               {"nodes", kept.nodes.ids.size()},
               {"origin", kept.nodes.ids[kept.outbreak.origin]}};
  summary.update(to_json(spread.manifold));
  summary.update({{"b", spread.best.b},
                  {"radius", spread.best.radius},
                  {"flow_unit", spread.flow_unit},
                  {"geography", to_json(spread.geography)},
                  {"flow_r2", std::pow(spread.flow_alone.r, 2)}});
  contents->summary = summary;
  contents->text = aligned(spread_rows(spread));
  contents->page = [&kept](const Context&) { return spread_report(kept); };
  contents_ = contents;
}

}  // namespace cityties::report
