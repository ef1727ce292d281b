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

void add_city(CLI::App& command, CityArguments& city) {
  add_zones(command, city);
  add_sources(command, city);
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

CLI::App& add_ties(CLI::App& app, TiesArguments& ties, CommonArguments& common) {
  CLI::App& command = *app.add_subcommand("ties", "Count the expected ties of every resident");
  command.footer(
      "Example:\n  cityties ties --zones zones.csv --times matrix.parquet --budget 30min,1h -o "
      "out");
  add_path(command, "-o,--output", common.output,
           "A folder for summary.json, zones.csv and curve.csv");
  add_budgets(command, ties.options);
  add_city(command, ties.city);
  start_group(command, "Zones");
  add_column(command, "--city-column", ties.city.zone_options.city_column,
             "Counts each city apart; rows with none are skipped");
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
  add_common(command, common);
  add_ranking(command, ties.options.ranking);
  add_checkpoints(command, common.context);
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
  CLI::App& command = *app.add_subcommand("demo", "Generate a city and count its ties");
  command.footer("Example:\n  cityties demo -o out");
  add_path(command, "-o,--output", common.output, "A folder for the results");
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
  add_demo(app, common).callback([&] { arguments.command = DemoArguments{}; });
  add_ties(app, ties, common).callback([&] { arguments.command = ties; });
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
