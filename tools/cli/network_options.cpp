// The options of embed, locate, spread, polycentricity and communities.

#include <cmath>

#include "cli/options.hpp"
#include "io/formats/numbers.hpp"

namespace cityties::cli {
namespace {

/// Exactly `count` numbers between separators.
std::vector<double> parse_numbers(std::string_view text, char separator, std::size_t count,
                                  std::string_view example) {
  std::vector<double> numbers;
  for (const std::string_view part : split(text, separator)) {
    numbers.push_back(io::read_number(trim(part), DecimalMark::point).value_or(NAN));
  }
  if (numbers.size() != count ||
      !std::ranges::all_of(numbers, [](double one) { return std::abs(one) <= 1e9; })) {
    refuse("'{}' is not of the form {}.", text, example);
  }
  return numbers;
}

void add_nodes(CLI::App& command, Input& nodes, NetworkColumns& columns, const std::string& help) {
  start_group(command, "Nodes and columns");
  add_input(command, "--nodes", nodes, help);
  add_column(command, "--id-column", columns.id, "Their ids");
  add_places(command, columns.places);
  add_decimal_mark(command, columns.decimal_mark);
}

void add_ends(CLI::App& command, NetworkColumns& columns) {
  add_column(command, "--origin-column", columns.first, "The ids that rows start from");
  add_column(command, "--destination-column", columns.second, "The ids they go to");
}

CLI::Option* add_flow_days(CLI::App& command, NetworkColumns& columns) {
  return add_column(command, "--day-column", columns.day,
                    "Their days, all of which are added up; or none");
}

void add_seed(CLI::App& command, std::uint64_t& seed) {
  add_count(command, "--seed", seed, "For random draws; 1 by default");
}

}  // namespace

void add_options(CLI::App& command, EmbedArguments& embed, CommonArguments& common) {
  ManifoldOptions& options = embed.options;
  SmacofOptions& solver = options.smacof;
  command.footer(
      "Examples:\n  cityties embed --flows flows.csv --nodes nodes.csv -o out\n"
      "  cityties embed --distances distances.npy --dimensions 2 -o out");
  add_folder(command, common);
  CLI::Option* flows =
      add_input(command, "--flows", embed.flows, "A table of origin, destination and flow");
  CLI::Option* distances = add_input(command, "--distances", embed.distances,
                                     "Or a square .npy or CSV, NaN where not known; or a table of "
                                     "origin, destination, distance and weight")
                               ->excludes(flows);
  add_count(command, "--dimensions", solver.dimensions, "1 to 16; 5 by default");
  CLI::Option* steps =
      add_count(command, "--steps", embed.steps, "Exactly this many; 250 by default for flows");
  command
      .add_option("--tolerance", embed.tolerance,
                  "Or until a step gains under this share; 1e-6 by default for distances")
      ->type_name("SHARE")
      ->excludes(steps);
  command.add_flag("!--no-extrapolation", solver.extrapolate, "Take plain SMACOF steps only");

  start_group(command, "With --distances");
  add_input(command, "--weights", embed.weights, "A square .npy")->needs(distances);
  add_input(command, "--start", embed.start, "A .npy of coordinates; classical scaling by default")
      ->needs(distances);
  add_column(command, "--distance-column", embed.columns.amount, "A table's distances")
      ->needs(distances);
  add_column(command, "--weight-column", embed.columns.weight, "Its weights, or none")
      ->needs(distances);

  start_group(command, "With --flows");
  for (CLI::Option* option :
       {add_column(command, "--flow-column", embed.columns.amount, "The flows"),
        add_flow_days(command, embed.columns),
        command.add_option("--min-flow", embed.network.min_flow,
                           "Drops weaker links; 5 by default, or 0 for shares"),
        command.add_option("--tau", options.tau,
                           "Pairs within so many median local edges count; 3 by default"),
        command.add_option("--boundary", options.boundary_share,
                           "The share that each boundary score marks; 0.9 by default"),
        command.add_option("--broken-triangles", embed.network.broken_triangles,
                           "The share that may break the triangle inequality; 1e-4 by default"),
        as_list(command.add_option("--sweep-dimensions", options.swept_dimensions,
                                   "Also tries these, such as 2,3,8")),
        as_list(command.add_option("--sweep-tau", options.swept_taus,
                                   "Also tries these, such as 2,4"))}) {
    option->needs(flows);
  }
  add_nodes(command, embed.nodes, embed.columns,
            "The nodes' ids, and their names and coordinates if known");
  add_ends(command, embed.columns);
  add_common(command, common);
}

void add_options(CLI::App& command, LocateArguments& locate, CommonArguments& common) {
  command.footer(
      "Example:\n  cityties locate --visits visits.csv --sites 50 --nodes places.csv -o out");
  add_folder(command, common);
  add_input(command, "--visits", locate.visits, "A table of user and place")->required();
  add_count(command, "--sites", locate.sites, "How many places to choose")->required();
  CLI::Option* exact =
      command.add_flag("--exact", locate.exact, "Improve on the greedy choice with HiGHS");
  add_parsed(command, "--time-limit", "TIME", "For that search; 1min by default",
             [&](std::string_view text) { locate.time_limit = parse_duration(text); })
      ->needs(exact);
  command.add_flag("--sites-only", locate.sites_only, "Skip t-SNE and the cartogram");
  add_seed(command, locate.seed);
  add_nodes(command, locate.nodes, locate.columns,
            "The places' ids and coordinates, to compare with geography");
  add_column(command, "--user-column", locate.columns.first, "Who visits");
  add_column(command, "--place-column", locate.columns.second, "Where");
  add_column(command, "--count-column", locate.columns.amount,
             "How often, 0 being no visit; or none");
  add_common(command, common);
}

void add_options(CLI::App& command, SpreadArguments& spread, CommonArguments& common) {
  command.footer(
      "Example:\n  cityties spread --flows flows.csv --nodes nodes.csv --cases cases.csv --origin "
      "Wuhan -o out");
  add_folder(command, common);
  add_input(command, "--flows", spread.flows,
            "A table of origin, destination and flow; or of each node's id and flow")
      ->required();
  add_input(command, "--cases", spread.cases, "A table of each node's id and cases")->required();
  command.add_option("--origin", spread.origin, "Where it began: an id or a name")
      ->type_name("NODE")
      ->required();
  add_parsed(command, "--origin-at", "X,Y",
             "Its longitude and latitude, or x and y in metres, if it has no row",
             [&](std::string_view text) {
               const std::vector<double> at = parse_numbers(text, ',', 2, "114.3,30.6");
               spread.origin_at = PlanePoint{at[0], at[1]};
             });
  add_input(command, "--adjacency", spread.adjacency,
            "Pairs of nodes that touch; by Voronoi cells by default");
  add_nodes(command, spread.nodes, spread.columns, "The nodes' ids and coordinates");
  command.get_option("--nodes")->required();
  add_ends(command, spread.columns);
  add_column(command, "--flow-column", spread.columns.amount, "The flows");
  add_flow_days(command, spread.columns);
  add_column(command, "--cases-column", spread.cases_column, "The cases");
  add_common(command, common);
}

void add_options(CLI::App& command, PolycentricityArguments& study, CommonArguments& common) {
  JourneyOptions& when = study.when;
  command.footer(
      "Example:\n  cityties polycentricity --links links.csv --journeys taps.csv --nodes "
      "stations.csv "
      "\\\n    --nucleus 'Piccadilly Circus' -o out");
  add_folder(command, common);
  add_input(command, "--links", study.links, "Pairs of stations that are next to each other")
      ->required();
  CLI::Option* journeys = add_input(command, "--journeys", study.journeys,
                                    "A table of origin and destination, with or without a count");
  add_input(command, "--histograms", study.histograms,
            "Or each destination's journeys of 1, 2... hops, in h1, h2...")
      ->excludes(journeys);
  command
      .add_option("--nucleus", study.nucleus,
                  "The centre's id or name; the busiest destination by default")
      ->type_name("STATION");
  as_list(command.add_option("--components", study.options.components,
                             "Poisson components, 1 to 5; 1,2,3 by default"))
      ->type_name("K,...");
  add_count(command, "--bootstrap", study.options.resamples,
            "Resamples of the destinations; 1000 by default");
  add_seed(command, study.options.seed);

  start_group(command, "With --journeys");
  for (CLI::Option* option :
       {add_column(command, "--count-column", study.columns.amount, "The journeys of each row"),
        add_column(command, "--day-column", when.day_column,
                   "Dates or times, whose days are averaged"),
        add_column(command, "--hour-column", when.hour_column,
                   "Hours, if they are not in that column"),
        add_choice(command, "--days", when.all_days, {{"weekdays", false}, {"all", true}},
                   "weekdays by default"),
        as_list(command.add_option("--skip-day", when.skipped_days, "Leaves out holidays, say"))
            ->type_name("DAY,..."),
        add_parsed(command, "--hours", "FIRST:END", "Keeps these only; 7:10 ends at 09:59",
                   [&](std::string_view text) {
                     const std::vector<double> ends = parse_numbers(text, ':', 2, "7:10");
                     if (!std::ranges::all_of(ends, [](double hour) {
                           return hour >= 0 && hour <= 24 && hour == std::floor(hour);
                         })) {
                       refuse("Give whole hours from 0 to 24.");
                     }
                     when.hours = std::pair(static_cast<int>(ends[0]), static_cast<int>(ends[1]));
                   })}) {
    option->needs(journeys);
  }
  add_nodes(command, study.nodes, study.columns, "The stations' ids, names and coordinates");
  add_ends(command, study.columns);
  add_common(command, common);
}

void add_options(CLI::App& command, CommunityArguments& study, CommonArguments& common) {
  command.footer(
      "Example:\n  cityties communities bristol.csv cardiff.csv glasgow.csv --draws 10000 -o out");
  add_inputs(command, "edges", study.edges,
             "A table of ties for each city, or one with a column of cities")
      ->expected(0, -1)
      ->allow_extra_args();
  add_folder(command, common);
  add_choice(command, "--method", study.options.method,
             {{"greedy", PartitionMethod::greedy},
              {"leiden", PartitionMethod::leiden},
              {"spectral", PartitionMethod::spectral}},
             "How communities are found; leiden by default");
  add_inputs(command, "--partition", study.files.partitions,
             "Or a table of node and community; one for each city, in order");
  command.add_flag("--mentions", study.files.mentions,
                   "Rows are directed, and only returned ones are ties");
  add_count(command, "--draws", study.draws, "Virtual cities in each ensemble; 1000 by default");
  as_list(command.add_option("--sizes", study.sizes,
                             "People in the ensembles; a range about the cities' by default"))
      ->type_name("N,...");
  add_parsed(
      command, "--target", "NAME:PEOPLE:MODULARITY", "Another city to replicate; may be repeated",
      [&](std::string_view text) {
        const std::size_t colon = std::min(text.find(':'), text.size());
        const std::vector<double> numbers = parse_numbers(
            text.substr(std::min(colon + 1, text.size())), ':', 2, "7000:0.82, after the name");
        study.targets.push_back({std::string(text.substr(0, colon)),
                                 static_cast<std::size_t>(std::max(numbers[0], 0.0)), numbers[1]});
      })
      ->take_all();
  command.add_flag("--growth", study.growth,
                   "Run the experiment on random graphs in full; it needs no city");
  add_seed(command, study.options.seed);
  start_group(command, "Columns");
  add_ends(command, study.columns);
  add_column(command, "--city-column", study.files.city_column, "The cities");
  add_column(command, "--weight-column", study.columns.weight,
             "Each row with a weight above 0 is one tie; or none");
  add_common(command, common);
}

}  // namespace cityties::cli
