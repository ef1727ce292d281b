#include "cli/arguments.hpp"

#include "cli/options.hpp"
#include "core/resources.hpp"

namespace cityties::cli {
namespace {

void add_common(CLI::App& command, CommonArguments& common) {
  Context& context = common.context;
  start_group(command, "Running");
  add_choice(command, "--device", context.device,
             {{"auto", Device::automatic}, {"cpu", Device::cpu}, {"gpu", Device::gpu}},
             "auto, the default, uses a GPU where that is faster");
  command.add_option("--threads", context.threads, "CPU threads; all cores by default")
      ->type_name("N");
  add_parsed(command, "--memory", "SIZE", "The most host memory to use, such as 8GB",
             [&](std::string_view text) { context.memory_bytes = parse_bytes(text); });
  command.add_flag("--verify", context.verify, "Repeat the job on the CPU and compare");
  command.add_flag("--json", common.json, "Print the summary as JSON instead of a table");
}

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
  add_path(command, "-o,--output", common.output,
           "A folder for report.html, summary.json and the tables");
  add_budgets(command, study.options);
  add_city(command, study.city);
  start_group(command, "Results");
  add_column(command, "--city-column", zones.city_column,
             "Counts each city apart; rows with none are skipped");
  add_column(command, "--by", zones.group_column,
             "Also gives results by this column, such as borough");
  add_column(command, "--opportunities", zones.opportunities_column,
             "Also counts these within reach, such as jobs");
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
  const auto set_once = [](std::filesystem::path& file, std::string_view text) {
    if (!file.empty()) {
      refuse("A scenario takes one of these. Start another with --scenario NAME.");
    }
    file = text;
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
                   [=](std::string_view text) { latest().lines.emplace_back(text); }),
        add_parsed(command, "--scenario-times", "PATH", "Travel times in place of the base's",
                   [=](std::string_view text) { set_once(latest().times, text); }),
        add_parsed(command, "--scenario-zones", "PATH", "The same zones with other populations",
                   [=](std::string_view text) { set_once(latest().zones, text); })}) {
    option->trigger_on_parse();
  }
}

CLI::App& add_compare(CLI::App& app, CompareArguments& compare, CommonArguments& common) {
  CLI::App& command =
      *app.add_subcommand("compare", "Appraise new lines, times or homes against a base");
  command.footer(
      "Example:\n  cityties compare --zones zones.csv --speed 12km/h --stations stations.csv "
      "--line today.csv \\\n    --add-line new.csv --wait 5min --budget 1h --by borough -o out");
  add_scenarios(command, compare.scenarios);
  add_parsed(command, "--budget-prior", "FIRST:LAST",
             "Also averages the change over these budgets, such as 1h:3h",
             [&](std::string_view text) { compare.prior = parse_prior(text); });
  start_group(command, "OPTIONS");
  add_study(command, compare, common);
  return command;
}

CLI::App& add_ties(CLI::App& app, TiesArguments& ties, CommonArguments& common) {
  CLI::App& command = *app.add_subcommand("ties", "Count the expected ties of every resident");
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
  return command;
}

CLI::App& add_matrix(CLI::App& app, MatrixArguments& matrix, CommonArguments& common) {
  MatrixOptions& options = matrix.options;
  CLI::App& command =
      *app.add_subcommand("matrix", "Write all pairs' times, ranks or tie probabilities");
  command.footer(
      "Example:\n  cityties matrix --zones zones.csv --times matrix.parquet --write ranks -o "
      "ranks.npy");
  add_choice(command, "--write", options.kind,
             {{"times", MatrixKind::times},
              {"ranks", MatrixKind::ranks},
              {"probabilities", MatrixKind::probabilities}},
             "Minutes, people strictly closer, or the chance of a tie between two residents")
      ->required();
  add_path(command, "-o,--output", common.output, "A .npy or .csv file")->required();
  add_parsed(command, "--budget", "TIME", "Pairs that take longer are out of reach",
             [&](std::string_view text) { options.budget = parse_duration(text); });
  add_city(command, matrix.city);
  add_common(command, common);
  add_ranking(command, options.ranking);
  return command;
}

CLI::App& add_simulate(CLI::App& app, SimulateArguments& simulate, CommonArguments& common) {
  SimulationOptions& options = simulate.options;
  CLI::App& command =
      *app.add_subcommand("simulate", "Play the model out in a surrogate city or in yours");
  command.footer(
      "Example:\n  cityties simulate --people 500 --layout gaussian:6km --speed v2 --budget 1h -o "
      "out");
  add_path(command, "-o,--output", common.output,
           "A folder for report.html, the degrees and one realised network");
  add_budget_list(command, options.budgets, "One for each independent attribute");
  command.add_option("--replicates", options.replicates, "30 by default")->type_name("N");
  CLI::Option* validate = command.add_flag("--validate", simulate.validate,
                                           "Repeat the paper's experiment on 120 cities");
  start_group(command, "A surrogate city, with --speed");
  CLI::Option* people =
      command.add_option("--people", simulate.people, "How many to draw")->type_name("N");
  add_parsed(command, "--layout", "LAYOUT",
             "gaussian:6km by default; uniform:45km; centres:4:3km; or a mixture, such as "
             "uniform:45km+2*gaussian:4km@10,-5",
             [&](std::string_view text) { simulate.layout = parse_layout(text); })
      ->needs(people);
  add_city(command, simulate.city);
  command.get_option("--zones")->required(false);
  validate->excludes("--people", "--zones", "--budget", "--speed");
  add_common(command, common);
  return command;
}

CLI::App& add_fit(CLI::App& app, FitArguments& fit, CommonArguments& common) {
  FitFileOptions& columns = fit.columns;
  CLI::App& command =
      *app.add_subcommand("fit", "Find the budget that best explains an indicator across cities");
  command.footer(
      "Example:\n  cityties fit --curves out/curve.csv --cities cities.csv --indicator gdp --per "
      "area -o fit");
  add_path(command, "-o,--output", common.output,
           "A folder for report.html, summary.json and the tables");
  add_parsed(command, "--curves", "PATH", "A curve.csv from ties; may be repeated",
             [&](std::string_view text) { fit.curves.emplace_back(text); })
      ->take_all()
      ->required();
  add_path(command, "--cities", fit.cities, "A table with a row for each city")->required();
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
  command
      .add_option("--bootstrap", fit.options.resamples, "Resamples of the cities; 1000 by default")
      ->type_name("N");
  command.add_option("--seed", fit.options.seed, "1 by default")->type_name("N");
  command.add_flag("--save-replicates", fit.options.keep_resamples, "Write each resample's fit")
      ->needs("--output");
  add_common(command, common);
  return command;
}

CLI::App& add_demo(CLI::App& app, CommonArguments& common) {
  CLI::App& command =
      *app.add_subcommand("demo", "Generate a city and appraise a new rail line in it");
  command.footer("Example:\n  cityties demo -o out");
  add_path(command, "-o,--output", common.output,
           "A folder for the city and the results; out/demo by default");
  add_common(command, common);
  return command;
}

}  // namespace

std::optional<Arguments> parse_arguments(int argc, char** argv) {
  CLI::App app("Expected face-to-face ties of every resident, from population and travel times.",
               "cityties");
  app.set_version_flag("--version", std::string(version()));
  app.require_subcommand(1);
  app.get_formatter()->column_width(36);
  app.get_formatter()->enable_footer_formatting(false);

  Arguments arguments;
  CommonArguments& common = arguments.common;
  common.words.assign(argv + 1, argv + argc);
  TiesArguments ties;
  MatrixArguments matrix;
  CompareArguments compare;
  SimulateArguments simulate;
  FitArguments fit;
  add_demo(app, common).callback([&] { arguments.command = DemoArguments{}; });
  add_ties(app, ties, common).callback([&] { arguments.command = ties; });
  add_compare(app, compare, common).callback([&] { arguments.command = compare; });
  add_matrix(app, matrix, common).callback([&] { arguments.command = matrix; });
  add_simulate(app, simulate, common).callback([&] { arguments.command = simulate; });
  add_fit(app, fit, common).callback([&] { arguments.command = fit; });
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    refuse("{}. See 'cityties {}--help'.", error.what(),
           chosen.empty() ? "" : chosen.front()->get_name() + " ");
  }
  return arguments;
}

}  // namespace cityties::cli
