#include <fmt/format.h>

#include "report/communities_report.hpp"
#include "report/summaries/parts.hpp"

namespace cityties::report {

Report::Report(analysis::CommunityStudy study) {
  const auto contents = std::make_shared<Contents>("communities", community_files());
  const CommunityStudy& kept = contents->keep(std::move(study));
  contents->summary = {{"device", name_of(Device::cpu)},
                       {"cities", rows_json(contents->tables, "cities")},
                       {"replication", rows_json(contents->tables, "replication")}};
  std::string& text = contents->text;
  if (!kept.cities.empty()) {
    text = aligned(city_rows(kept)) + '\n' + aligned(replication_rows(kept));
  }
  if (!kept.growth.sizes.empty()) {
    contents->summary["growth"] = rows_json(contents->tables, "growth");
    text += (text.empty() ? "" : "\n") + aligned(growth_rows(kept.growth));
  }
  contents->page = [&kept](const Context& context) {
    return communities_report(kept, growth_to_show(context, kept));
  };
  contents_ = contents;
}

}  // namespace cityties::report
