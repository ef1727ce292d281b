// The options of ties, compare, matrix, simulate, fit and demo.

#include "cli/options.hpp"

namespace cityties::cli {
namespace {

void add_ranking(CLI::App& command, Ranking& ranking) {
  add_choice(command, "--ranking", ranking,
             {{"auto", Ranking::automatic},
              {"counting", Ranking::counting},
              {"sorting", Ranking::sorting}},
             "How rows are put in order; the answer is the same");
}

void add_checkpoints(CLI::App& command, Context& context) {
  add_parsed(command, "--checkpoint-every", "TIME",
             "How often a long run saves its progress in -o; 1min by default",
             [&](std::string_view text) { context.checkpoint_interval = parse_duration(text); });
}

void add_budget_list(CLI::App& command, std::vector<Duration>& budgets, const std::string& help) {
  as_list(add_parsed(command, "--budget", "TIME,...", help,
                     [&](std::string_view text) { budgets.push_back(parse_duration(text)); }));
}

void add_budgets(CLI::App& command, TieOptions& options) {
  start_group(command, "Budgets");
  add_budget_list(command, options.budgets,
                  "Travel-time budgets at which every zone gets results, such as 30min,1h");
  add_parsed(command, "--curve", "FIRST:LAST:STEP", "Budgets for totals only, such as 5min:2h:1min",
             [&](std::string_view text) { options.curve = parse_duration_range(text); });
}

void add_study(CLI::App& command, StudyArguments& study, CommonArguments& common) {
  ZoneFileOptions& zones = study.city.zone_options;
  add_folder(command, common);
  add_choice<std::string>(command, "--map", common.map_extension,
                          {{"geojson", ".geojson"}, {"gpkg", ".gpkg"}},
                          "The format of the map; geojson by default");
  add_budgets(command, study.options);
  add_city(command, study.city);
  start_group(command, "Results");
  add_column(command, "--city-column", zones.city_column,
             "Counts each city apart; rows with none are skipped");
  add_column(command, "--by", zones.group_column,
             "Also gives results by this column, such as borough");
  CLI::Option* opportunities = add_column(command, "--opportunities", zones.opportunities_column,
                                          "Also counts these within reach, such as jobs");
  add_choice(command, "--blank-opportunities", zones.blank_opportunities_are_zero, {{"zero", true}},
             "A blank among them counts as 0")
      ->needs(opportunities);
  command
      .add_option("--reach-from", study.reach_from,
                  "A zone whose reach the report maps; may be repeated")
      ->type_name("ID");
  add_common(command, common);
  add_ranking(command, study.options.ranking);
  add_checkpoints(command, common.context);
}

BudgetPrior parse_prior(std::string_view text) {
  const std::vector<std::string_view> ends = split(text, ':');
  if (ends.size() != 2) {
    refuse("'{}' is not a range. Give first:last, such as 1h:3h.", text);
  }
  return {parse_duration(ends[0]), parse_duration(ends[1])};
}

/// These options are taken in the order they were typed, each going to the latest --scenario.
void add_scenarios(CLI::App& command, std::vector<ScenarioArguments>& scenarios) {
  const auto latest = [&scenarios]() -> ScenarioArguments& {
    return scenarios.empty() ? scenarios.emplace_back() : scenarios.back();
  };
  const auto set_once = [](Input& file, std::string_view text) {
    if (!file.empty()) {
      refuse("A scenario takes one of these. Start another with --scenario NAME.");
    }
    file = parse_input(text);
  };
  const auto name = [&scenarios](std::string_view text) {
    if (!scenarios.empty() && scenarios.back().name.empty()) {
      refuse("Put it before the options that make up its scenario.");
    }
    scenarios.push_back({.name = std::string(text)});
  };
  start_group(command, "Scenarios");
  for (CLI::Option* option :
       {add_parsed(command, "--scenario", "NAME", "Starts a scenario, made of the options after it",
                   name),
        add_parsed(command, "--add-line", "PATH",
                   "Links to add to the base's lines; may be repeated",
                   [=](std::string_view text) { latest().lines.push_back(parse_input(text)); }),
        add_parsed(command, "--scenario-times", "PATH",
                   "Travel times in place of the base's; skims.omx:PM picks a matrix",
                   [=](std::string_view text) { set_once(latest().times, text); }),
        add_parsed(command, "--scenario-time-unit", "s|min|h",
                   "Their unit, if it is not --time-unit",
                   [=](std::string_view text) { latest().time_unit = parse_time_unit(text); }),
        add_parsed(command, "--scenario-zones", "PATH", "The same zones with other populations",
                   [=](std::string_view text) { set_once(latest().zones, text); })}) {
    option->trigger_on_parse();
  }
}

}  // namespace

void add_options(CLI::App& command, CompareArguments& compare, CommonArguments& common) {
  command.footer(
      "Example:\n  cityties compare --zones zones.csv --speed 12km/h --stations stations.csv "
      "--line today.csv \\\n    --add-line new.csv --wait 5min --budget 1h --by borough -o out");
  add_scenarios(command, compare.scenarios);
  add_parsed(command, "--budget-prior", "FIRST:LAST",
             "Also averages the change over these budgets, such as 1h:3h",
             [&](std::string_view text) { compare.prior = parse_prior(text); });
  start_group(command, "OPTIONS");
  add_study(command, compare, common);
}

void add_options(CLI::App& command, TiesArguments& ties, CommonArguments& common) {
  command.footer(
      "Example:\n  cityties ties --zones zones.csv --times matrix.parquet --budget 30min,1h -o "
      "out");
  add_study(command, ties, common);
  start_group(command, "Samples");
  CLI::Option* sample_of = command
                               .add_option("--sample-of", ties.sample_of,
                                           "The zones are a random sample of this many people")
                               ->type_name("PEOPLE")
                               ->excludes("--residents", "--city-column");
  add_choice(command, "--estimator", ties.estimator,
             {{"unbiased", Estimator::unbiased}, {"paper", Estimator::paper}},
             "unbiased is the default; paper is its equations 10 and 11")
      ->needs(sample_of);
}

void add_options(CLI::App& command, MatrixArguments& matrix, CommonArguments& common) {
  MatrixOptions& options = matrix.options;
  command.footer(
      "Example:\n  cityties matrix --zones zones.csv --times matrix.parquet --write ranks -o "
      "ranks.npy");
  add_choice(command, "--write", options.kind,
             {{"times", MatrixKind::times},
              {"ranks", MatrixKind::ranks},
              {"probabilities", MatrixKind::probabilities}},
             "Minutes, people strictly closer, or the chance of a tie between two residents")
      ->required();
  add_parsed(command, "-o,--output", "PATH", "A .npy or .csv file",
             [&](std::string_view text) { common.output = text; });
  add_parsed(command, "--budget", "TIME", "Pairs that take longer are out of reach",
             [&](std::string_view text) { options.budget = parse_duration(text); });
  add_city(command, matrix.city);
  add_common(command, common);
  add_ranking(command, options.ranking);
}

void add_options(CLI::App& command, SimulateArguments& simulate, CommonArguments& common) {
  SimulationOptions& options = simulate.options;
  command.footer(
      "Example:\n  cityties simulate --people 500 --layout gaussian:6km --speed v2 --budget 1h -o "
      "out");
  add_folder(command, common);
  add_budget_list(command, options.budgets, "One for each independent attribute");
  add_count(command, "--replicates", options.replicates, "30 by default");
  CLI::Option* validate = command.add_flag("--validate", simulate.validate,
                                           "Repeat the paper's experiment on 120 cities");
  start_group(command, "A surrogate city, with --speed");
  CLI::Option* people = add_count(command, "--people", simulate.people, "How many to draw");
  add_parsed(command, "--layout", "LAYOUT",
             "gaussian:6km by default; uniform:45km; centres:4:3km; or a mixture, such as "
             "uniform:45km+2*gaussian:4km@10,-5",
             [&](std::string_view text) { simulate.layout = parse_layout(text); })
      ->needs(people);
  add_city(command, simulate.city);
  command.get_option("--zones")->required(false);
  validate->excludes("--people", "--zones", "--budget", "--speed");
  add_common(command, common);
}

void add_options(CLI::App& command, FitArguments& fit, CommonArguments& common) {
  FitFileOptions& columns = fit.columns;
  command.footer(
      "Example:\n  cityties fit --curves out/curve.csv --cities cities.csv --indicator gdp --per "
      "area -o fit");
  add_folder(command, common);
  add_inputs(command, "--curves", fit.curves, "A curve.csv from ties; may be repeated")->required();
  add_input(command, "--cities", fit.cities, "A table with a row for each city")->required();
  add_column(command, "--id-column", columns.id_column, "The cities, as the curves name them");
  as_list(command.add_option("--indicator", columns.indicator_columns,
                             "The columns to explain, each in its own fit"))
      ->type_name("NAME,...")
      ->required();
  add_column(command, "--per", columns.per_column,
             "Divides the indicator and the ties, such as by area");
  add_column(command, "--prevalence", columns.prevalence_column,
             "People with a condition; only ties between them and others count");
  add_choice(command, "--slope", fit.options.unit_slope, {{"free", false}, {"1", true}},
             "free by default; 1 makes the indicator proportional");
  add_decimal_mark(command, columns.decimal_mark);
  start_group(command, "Bootstrap");
  add_count(command, "--bootstrap", fit.options.resamples,
            "Resamples of the cities; 1000 by default");
  add_count(command, "--seed", fit.options.seed, "1 by default");
  command.add_flag("--save-replicates", fit.options.keep_resamples, "Write each resample's fit")
      ->needs("--output");
  add_common(command, common);
}

void add_options(CLI::App& command, DemoArguments& /*demo*/, CommonArguments& common) {
  command.footer("Example:\n  cityties demo    # writes out/demo/report.html");
  add_folder(command, common);
  add_common(command, common);
}

}  // namespace cityties::cli
