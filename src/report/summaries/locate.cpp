#include <fmt/format.h>

#include <cmath>

#include "core/vectors.hpp"
#include "report/mobility_reports.hpp"
#include "report/summaries/parts.hpp"

namespace cityties::report {
namespace {

Json summary_of(const LocateStudy& study) {
  const Cover& cover = study.cover;
  Json summary{{"device", name_of(Device::cpu)},
               {"users", study.users},
               {"places", study.visitors.size()},
               {"covered", cover.covered},
               {"greedy_covered", cover.greedy_covered},
               {"bound", cover.bound},
               {"gap", cover.gap()},
               {"sites", pick(study.places.ids, cover.sites)},
               {"uniformity", study.layout ? study.spaces[0].uniformity.index : NAN},
               {"misplaced_area", study.layout ? study.layout->misplaced_area : NAN},
               {"spaces", Json::array()}};
  for (const auto& [name, points, uniformity] : study.spaces) {
    summary["spaces"].push_back({{"name", name},
                                 {"uniformity", uniformity.index},
                                 {"random_mean", uniformity.random_mean},
                                 {"random_interval", interval_json(uniformity.random_interval)}});
  }
  return summary;
}

}  // namespace

Report::Report(analysis::LocateStudy study) {
  const auto contents = std::make_shared<Contents>("locate", locate_files());
  const LocateStudy& kept = contents->keep(std::move(study));
  contents->summary = summary_of(kept);
  contents->text = cover_verdict(kept) + '\n';
  if (!kept.spaces.empty()) {
    contents->text += '\n' + aligned(uniformity_rows(kept));
  }
  contents->page = [&kept](const Context&) { return locate_report(kept); };
  contents_ = contents;
}

}  // namespace cityties::report
