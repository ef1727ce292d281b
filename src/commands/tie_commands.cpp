// The commands that count ties: ties, compare, demo, matrix, simulate and fit.

#include <ranges>

#include "commands/definitions.hpp"
#include "core/refuse.hpp"
#include "core/text.hpp"

namespace cityties::commands {
namespace {

using report::Report;

/// Calls `analyse` with the job's open city, or else with the request for one.
template <class Analyse>
auto on_city(const Job& job, const analysis::CityRequest& request, const Analyse& analyse) {
  return job.city ? analyse(*job.city->city) : analyse(request);
}

void add_ranking(OptionList& options, Ranking& ranking) {
  options.choice("ranking", ranking,
                 {{"auto", Ranking::automatic},
                  {"counting", Ranking::counting},
                  {"sorting", Ranking::sorting}},
                 "How rows are put in order; the answer is the same");
}

void add_budgets(Job& job, std::vector<Duration>& budgets, std::vector<Duration>& curve) {
  add_output(job);
  job.options.choice("map", job.output.map,
                     {{"geojson", report::MapFormat::geojson}, {"gpkg", report::MapFormat::gpkg}},
                     "The format of the map in that folder");
  job.options.start_group("Budgets");
  job.options.durations("budget", budgets,
                        "Travel-time budgets at which every zone gets results, such as 30min,1h");
  job.options
      .add("curve", Kind::duration, "Budgets for totals only, such as 5min:2h:1min",
           [&](const Value& value) { curve = parse_duration_range(text_of(value)); })
      .shown_as("FIRST:LAST:STEP")
      .in_parts(':');
}

void add_study(Job& job, analysis::CityRequest& city, analysis::StudyOptions& study) {
  OptionList& options = job.options;
  options.start_group("Results");
  add_city_column(job, city);
  options.column("by", study.by, "Also gives results by this column, such as borough");
  options.column("opportunities", study.opportunities,
                 "Also counts this column within reach, such as jobs");
  options
      .choice("blank_opportunities", study.blank_opportunities_are_zero, {{"zero", true}},
              "A blank in that column counts as 0")
      .needs("opportunities");
  options.texts("reach_from", Kind::id, study.reach_from, "A zone whose reach the report maps")
      .repeated();
  add_running(job);
  add_ranking(options, study.ranking);
  options.duration("checkpoint_every", job.context.checkpoint_interval,
                   "How often a long run saves its progress in `output`");
}

bool has_stations(const Job& job, const analysis::CityRequest& city) {
  return job.city ? job.city->city->has_stations() : !city.line_options.stations.empty();
}

BudgetPrior parse_prior(std::string_view text) {
  const std::vector<std::string_view> ends = split(text, ':');
  if (ends.size() != 2) {
    refuse("'{}' is not a range. Give first:last, such as 1h:3h.", text);
  }
  return {parse_duration(ends[0]), parse_duration(ends[1])};
}

/// What `simulate` is asked. Unless it has an open city, its seed and speeds are in the city's
/// request.
struct SimulateChoices {
  SimulationOptions options;
  analysis::SurrogateRequest surrogate;
  bool validate = false;
};

void add_surrogate(OptionList& options, SimulateChoices& choices) {
  options.flag("validate", choices.validate, "Repeat the paper's experiment on 120 cities");
  options.start_group("A surrogate city, with `speed`");
  options.count("people", choices.surrogate.people, "How many people to draw");
  options
      .add("layout", Kind::text,
           "gaussian:6km by default; uniform:45km; centres:4:3km; or a mixture, such as "
           "uniform:45km+2*gaussian:4km@10,-5",
           [&](const Value& value) { choices.surrogate.layout = parse_layout(text_of(value)); })
      .shown_as("LAYOUT")
      .needs("people");
}

/// A surrogate city has only speeds and a seed, so the other options of a city would do nothing.
void exclude_real_city(OptionList& options, std::size_t first_of_city) {
  std::vector<std::string> names;
  for (const Option& option : options.all() | std::views::drop(first_of_city)) {
    if (option.name != "zones" && option.name != "speed" && option.name != "seed") {
      names.push_back(option.name);
    }
  }
  options.find("zones")->is_required = false;
  options.find("people")->excludes(names);
  names.insert(names.begin(), {"people", "zones", "budget", "speed"});
  options.find("validate")->excludes(names);
}

Report simulate(const Job& job, const Context& context, const analysis::CityRequest& city,
                SimulateChoices choices) {
  if (!job.city) {
    choices.options.seed = city.seed;
  }
  if (choices.validate) {
    return Report(validate_model(context, choices.options.replicates, choices.options.seed));
  }
  if (!job.city && city.zones.empty() == (choices.surrogate.people == 0)) {
    refuse("Give `budget` with either `people` or `zones`; or give `validate`.");
  }
  if (choices.surrogate.people > 0) {
    choices.surrogate.speeds = city.speeds;
    return Report(analysis::simulate(context, choices.surrogate, choices.options));
  }
  return Report(on_city(job, city, [&](const auto& one) {
    return analysis::simulate(context, one, choices.options);
  }));
}

}  // namespace

void define_city(Job& job) {
  analysis::CityRequest& city = add_city(job);
  job.options.start_group("Cities");
  add_city_column(job, city);
  add_running(job);
  job.action = [&](Run& run) { return run.finish(analysis::City(run.context(), city), city.seed); };
}

void define_ties(Job& job) {
  job.example = "cityties ties --zones zones.csv --times matrix.parquet --budget 30min,1h -o out";
  auto& request = job.make<analysis::TiesRequest>();
  add_budgets(job, request.budgets, request.curve);
  analysis::CityRequest& city = add_city(job);
  add_study(job, city, request.options);
  OptionList& options = job.options;
  options.start_group("Samples");
  options
      .number("sample_of", request.sample_of, "The zones are a random sample of this many people")
      .shown_as("PEOPLE")
      .excludes({"residents", "city_column"});
  options
      .choice("estimator", request.estimator,
              {{"unbiased", Estimator::unbiased}, {"paper", Estimator::paper}},
              "How a sample is scaled up; paper is the paper's equations 10 and 11")
      .needs("sample_of");
  job.action = [&](Run& run) {
    run.claim(job.output, report::study_files(has_stations(job, city)));
    request.options.illustrated = run.keeps_results();
    return run.finish(Report(on_city(
        job, city, [&](const auto& one) { return analysis::ties(run.context(), one, request); })));
  };
}

void define_compare(Job& job) {
  job.example =
      "cityties compare --zones zones.csv --speed 12km/h --stations stations.csv --line today.csv "
      "\\\n"
      "    --add-line new.csv --wait 5min --budget 1h --by borough -o out";
  auto& request = job.make<analysis::CompareRequest>();
  add_budgets(job, request.budgets, request.curve);
  job.options
      .add("budget_prior", Kind::duration,
           "Also averages the change over these budgets, such as 1h:3h",
           [&](const Value& value) { request.prior = parse_prior(text_of(value)); })
      .shown_as("FIRST:LAST")
      .in_parts(':');
  analysis::CityRequest& city = add_city(job);
  add_scenarios(job, request.scenarios);
  add_study(job, city, request.options);
  job.action = [&](Run& run) {
    const auto brings_stations = [](const auto& scenario) { return !scenario.stations.empty(); };
    run.claim(job.output,
              report::study_files(has_stations(job, city) ||
                                  std::ranges::any_of(request.scenarios, brings_stations)));
    request.options.illustrated = run.keeps_results();
    return run.finish(Report(on_city(job, city, [&](const auto& one) {
      return analysis::compare(run.context(), one, request);
    })));
  };
}

void define_demo(Job& job) {
  job.example = "cityties demo    # writes out/demo/report.html";
  job.output.folder = "out/demo";
  add_output(job);
  add_running(job);
  job.action = [&](Run& run) {
    const analysis::Demo demo =
        analysis::write_demo(run.context(), job.output.folder / "demo-city");
    run.provenance().inputs = demo.files;
    run.claim(job.output, report::study_files(/*has_stations=*/true));
    return run.finish(Report(analysis::compare(run.context(), demo.city, demo.comparison)));
  };
}

void define_matrix(Job& job) {
  job.example =
      "cityties matrix --zones zones.csv --times matrix.parquet --write ranks -o ranks.npy";
  auto& request = job.make<analysis::MatrixRequest>();
  OptionList& options = job.options;
  options.choice("write", request.options.kind,
                 {{"times", MatrixKind::times},
                  {"ranks", MatrixKind::ranks},
                  {"probabilities", MatrixKind::probabilities}},
                 "Minutes, people strictly closer, or the chance of a tie between two residents");
  options.path("output", request.output, "A .npy or .csv file");
  options.duration("budget", request.options.budget, "Pairs that take longer are out of reach");
  const analysis::CityRequest& city = add_city(job);
  add_running(job);
  add_ranking(options, request.options.ranking);
  job.action = [&](Run& run) {
    if (request.output.empty() && !run.keeps_results()) {
      refuse("There is no file to write. Add `output`, and end it in .npy or .csv.");
    }
    request.inputs = run.provenance().inputs;
    return run.finish(
        on_city(job, city,
                [&](const auto& one) { return analysis::matrix(run.context(), one, request); }),
        request.output);
  };
}

void define_simulate(Job& job) {
  job.example =
      "cityties simulate --people 500 --layout gaussian:6km --speed v2 --budget 1h -o out";
  auto& choices = job.make<SimulateChoices>();
  OptionList& options = job.options;
  add_output(job);
  options.durations("budget", choices.options.budgets,
                    "A travel-time budget for each independent attribute");
  options.count("replicates", choices.options.replicates, "How many times the model is played out");
  if (job.city) {
    choices.options.seed = job.city->seed;
    add_seed(options, choices.options.seed);
  } else {
    add_surrogate(options, choices);
  }
  const std::size_t first_of_city = options.all().size();
  const analysis::CityRequest& city = add_city(job);
  if (!job.city) {
    exclude_real_city(options, first_of_city);
  }
  add_running(job);
  job.action = [&](Run& run) {
    run.claim(job.output, report::simulation_files());
    choices.options.keep_network = run.keeps_results();
    return run.finish(simulate(job, run.context(), city, choices));
  };
}

void define_fit(Job& job) {
  job.example =
      "cityties fit --curves out/curve.csv --cities cities.csv --indicator gdp --per area -o fit";
  auto& request = job.make<analysis::FitRequest>();
  FitFileOptions& columns = request.columns;
  OptionList& options = job.options;
  add_output(job);
  options.inputs("curves", request.curves, "The table called curve that ties gives").required();
  options.input("cities", request.cities, "A table with a row for each city").required();
  options.column("id_column", columns.id_column, "The column of cities, as the curves name them");
  options
      .texts("indicator", Kind::text, columns.indicator_columns,
             "The columns to explain, each in its own fit")
      .shown_as("NAME")
      .required();
  options.column("per", columns.per_column,
                 "A column, such as area, that divides the indicator and the ties");
  options.column("prevalence", columns.prevalence_column,
                 "People with a condition; only ties between them and others count");
  options.choice("slope", request.options.unit_slope, {{"free", false}, {"1", true}},
                 "With 1, the indicator is proportional to the ties");
  add_decimal_mark(options, columns.decimal_mark);
  options.start_group("Bootstrap");
  options.count("bootstrap", request.options.resamples, "Resamples of the cities");
  add_seed(options, request.options.seed);
  options.flag("save_replicates", request.options.keep_resamples, "Write each resample's fit")
      .needs("output");
  add_running(job);
  job.action = [&](Run& run) {
    run.claim(job.output, report::fit_files());
    return run.finish(Report(analysis::fit(run.context(), request)));
  };
}

}  // namespace cityties::commands
