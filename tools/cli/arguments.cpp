#include "cli/arguments.hpp"

#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include <functional>
#include <ranges>
#include <utility>

#include "cityties/speed_model.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/text.hpp"

namespace cityties::cli {
namespace {

/// An option whose text is read by one of the library's parsers. A refusal gains the option's name.
CLI::Option* add_parsed(CLI::App& command, const std::string& name, const std::string& value_name,
                        const std::string& help,
                        const std::function<void(std::string_view)>& take) {
  const auto take_all = [name, take](const CLI::results_t& texts) {
    try {
      std::ranges::for_each(texts, take);
    } catch (const InputError& error) {
      refuse("{}: {}", name, error.what());
    }
    return true;
  };
  return command.add_option(name, take_all, help)->type_name(value_name);
}

/// Takes a list with commas, and may be repeated.
CLI::Option* as_list(CLI::Option* option) {
  return option->delimiter(',')->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

template <class Value>
CLI::Option* add_choice(CLI::App& command, const std::string& name, Value& chosen,
                        const std::vector<std::pair<std::string, Value>>& choices,
                        const std::string& help) {
  const std::string names = fmt::to_string(fmt::join(std::views::keys(choices), "|"));
  return add_parsed(command, name, names, help, [&chosen, choices, names](std::string_view text) {
    const auto choice =
        std::ranges::find(choices, lowercase(text), &std::pair<std::string, Value>::first);
    if (choice == choices.end()) {
      refuse("'{}' is not one of {}.", text, names);
    }
    chosen = choice->second;
  });
}

CLI::Option* add_path(CLI::App& command, const std::string& name, std::filesystem::path& path,
                      const std::string& help) {
  return add_parsed(command, name, "PATH", help, [&path](std::string_view text) { path = text; });
}

CLI::Option* add_column(CLI::App& command, const std::string& name, std::string& column,
                        const std::string& help) {
  return command.add_option(name, column, help)->type_name("NAME");
}

/// The options added from here on are listed under this heading.
void start_group(CLI::App& command, const std::string& heading) {
  command.option_defaults()->group(heading);
}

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

void add_zones(CLI::App& command, CityArguments& city) {
  start_group(command, "Zones");
  add_path(command, "--zones", city.zones, "A table with each zone's id and population")
      ->required();
  add_column(command, "--id-column", city.zone_options.id_column, "The zones' ids");
  add_column(command, "--population-column", city.zone_options.population_column, "Their people");
  PlaceOptions& places = city.zone_options.places;
  add_column(command, "--x-column", places.x_column, "Their longitude or easting");
  add_column(command, "--y-column", places.y_column, "Their latitude or northing");
  add_choice<std::optional<CoordinateUnit>>(command, "--coordinate-unit", places.unit,
                                            {{"m", CoordinateUnit::metres},
                                             {"km", CoordinateUnit::kilometres},
                                             {"ft", CoordinateUnit::feet},
                                             {"deg", CoordinateUnit::degrees}},
                                            "Of x and y; metres by default");
  add_choice(command, "--decimal", city.columns.decimal_mark,
             {{"point", DecimalMark::point}, {"comma", DecimalMark::comma}},
             "The decimal mark, where the files leave it in doubt");
  add_path(command, "--geometry", city.geometry,
           "The zones' polygons as GeoJSON, or a table of their places");
  CLI::Option* residents = command.add_flag("--residents", city.residents,
                                            "Scatter the zones' people and take each on their own");
  add_column(command, "--area-column", city.zone_options.area_column,
             "The zones' square kilometres")
      ->needs(residents);
  command.add_option("--seed", city.seed, "For the scattering; 1 by default")->type_name("N");
}

void add_sources(CLI::App& command, CityArguments& city) {
  start_group(command, "Travel times, from one of the first three");
  CLI::Option* times =
      add_path(command, "--times", city.times,
               "A long table (CSV, gzip, Parquet, or a folder of them), a square CSV or a .npy");
  add_parsed(command, "--speed", "SPEED",
             "40km/h; the paper's v0 to v3; or speeds for 1, 2, 4... km, such as 4,15,33",
             [&](std::string_view text) { city.speeds = parse_speeds(text); });
  CLI::Option* network =
      add_path(command, "--network", city.network, "A table of one-way links and their times");

  PairColumnOptions& columns = city.columns;
  add_column(command, "--origin-column", columns.origin_column,
             "The ids that trips or links start from");
  add_column(command, "--destination-column", columns.destination_column, "The ids they go to");
  add_column(command, "--time-column", columns.time_column, "Their times");
  add_parsed(command, "--time-unit", "s|min|h", "Needed unless the column's name gives it",
             [&](std::string_view text) { columns.unit = parse_time_unit(text); });

  start_group(command, "With --times");
  as_list(command.add_option("--unreachable", city.times_options.unreachable,
                             "Values that mean there is no way, such as -1 or 999999"))
      ->type_name("VALUE,...")
      ->needs(times);
  add_choice(command, "--missing", city.missing_is_unreachable, {{"unreachable", true}},
             "Pairs with no time have no way, and were not cut off by the router");
  command
      .add_flag("--buffer", city.times_options.allow_buffer,
                "Zones that are never an origin are people to reach, with no results")
      ->needs(times);

  start_group(command, "With --network");
  add_path(command, "--nodes", city.nodes,
           "The nodes' ids and coordinates, for zones that walk there")
      ->needs(network);
  add_choice(command, "--attach", city.attach,
             {{"auto", Attach::automatic}, {"id", Attach::by_id}, {"walk", Attach::by_walking}},
             "By default a zone is the node with its id, or else walks")
      ->needs(network);
}

void add_lines(CLI::App& command, CityArguments& city) {
  LineFileOptions& options = city.line_options;
  start_group(command, "Rail lines, on top of any source");
  add_parsed(command, "--line", "PATH", "One-way links between stations; may be repeated",
             [&](std::string_view text) { city.lines.emplace_back(text); })
      ->take_all();
  add_path(command, "--stations", options.stations, "The stations' ids and coordinates");
  add_parsed(command, "--wait", "TIME", "Added once to each trip by rail; 0 by default",
             [&](std::string_view text) { options.wait = parse_duration(text); });
  add_parsed(command, "--line-time-unit", "s|min|h", "Needed unless the column's name gives it",
             [&](std::string_view text) { options.unit = parse_time_unit(text); });
}

void add_city(CLI::App& command, CityArguments& city) {
  add_zones(command, city);
  add_sources(command, city);
  add_lines(command, city);
}

void add_checkpoints(CLI::App& command, Context& context) {
  add_parsed(command, "--checkpoint-every", "TIME",
             "How often a long run saves its progress in -o; 1min by default",
             [&](std::string_view text) { context.checkpoint_interval = parse_duration(text); });
}

void add_budgets(CLI::App& command, TieOptions& options) {
  start_group(command, "Budgets");
  as_list(
      add_parsed(command, "--budget", "TIME,...",
                 "Travel-time budgets at which every zone gets results, such as 30min,1h",
                 [&](std::string_view text) { options.budgets.push_back(parse_duration(text)); }));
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
  add_demo(app, common).callback([&] { arguments.command = DemoArguments{}; });
  add_ties(app, ties, common).callback([&] { arguments.command = ties; });
  add_compare(app, compare, common).callback([&] { arguments.command = compare; });
  add_matrix(app, matrix, common).callback([&] { arguments.command = matrix; });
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
