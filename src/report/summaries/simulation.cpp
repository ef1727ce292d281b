#include <fmt/format.h>

#include "report/format.hpp"
#include "report/simulation_report.hpp"
#include "report/summaries/parts.hpp"

namespace cityties::report {
namespace {

using analysis::SimulationStudy;

Json sampling_json(const Sampling& ties) {
  return {{"expected_ties", ties.expected},
          {"simulated_mean", ties.mean()},
          {"simulated_sd", ties.standard_deviation()},
          {"standard_error", ties.standard_error()}};
}

}  // namespace

Report::Report(analysis::SimulationStudy study) {
  const auto contents = std::make_shared<Contents>("simulate", simulation_files());
  const SimulationStudy& kept = contents->keep(std::move(study));
  const Simulation& simulation = kept.simulation;
  Json& summary = contents->summary;
  summary = {{"device", name_of(simulation.device)},
             {"people", kept.people()},
             {"replicates", kept.options.replicates},
             {"seed", kept.options.seed}};
  summary.update(sampling_json(simulation.ties));
  for (const SimulatedAttribute& attribute : simulation.attributes) {
    summary["attributes"]
        .emplace_back(Json{{"budget_min", to_minutes(attribute.budget)}})
        .update(sampling_json(attribute.ties));
  }
  contents->text = fmt::format("{} people, {} replicates\n\n{}", grouped(kept.people()),
                               kept.options.replicates, aligned(simulation_rows(simulation)));
  contents->page = [&kept](const Context&) {
    return simulation_report(kept.simulation, kept.people());
  };
  contents_ = contents;
}

Report::Report(Validation validation) {
  const auto contents = std::make_shared<Contents>("simulate", simulation_files());
  const Validation& kept = contents->keep(std::move(validation));
  const Sampling pooled = analysis::pooled_ties(kept);
  contents->summary = {{"device", name_of(kept.device)}, {"replicates", pooled.totals.size()}};
  contents->summary.update(sampling_json(pooled));
  contents->summary["cities"] = rows_json(contents->tables, "validation");
  contents->text = aligned(validation_rows(kept));
  contents->page = [&kept](const Context&) { return validation_report(kept); };
  contents_ = contents;
}

}  // namespace cityties::report
