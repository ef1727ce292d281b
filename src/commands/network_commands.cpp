// The commands on networks: embed, locate, spread, polycentricity and communities.

#include <cmath>

#include "commands/definitions.hpp"
#include "core/refuse.hpp"

namespace cityties::commands {
namespace {

/// Ends a command's definition: it claims its files, analyses its request and reports the result.
template <class Request, class Analyse>
void run_analysis(Job& job, report::FolderFiles (*files)(), const Request& request,
                  Analyse analyse) {
  add_running(job);
  job.action = [&job, files, &request, analyse](Run& run) {
    run.claim(job.output, files());
    return run.finish(report::Report(analyse(run.context(), request)));
  };
}

void add_nodes(OptionList& options, Input& nodes, NetworkColumns& columns, const char* help) {
  options.start_group("Nodes and columns");
  options.input("nodes", nodes, help);
  options.column("id_column", columns.id, "The column of their ids");
  add_coordinates(options, columns.places);
  add_decimal_mark(options, columns.decimal_mark);
}

void add_ends(OptionList& options, NetworkColumns& columns) {
  options.column("origin_column", columns.first, "The ids that rows start from");
  options.column("destination_column", columns.second, "The ids that they go to");
}

Option& add_flow_days(OptionList& options, NetworkColumns& columns) {
  return options.column("day_column", columns.day,
                        "The flows' days, all of which are added up; or none");
}

std::pair<int, int> parse_hours(std::string_view text) {
  const std::vector<double> ends = numbers_in(text, ':', 2, "7:10");
  const auto is_hour = [](double hour) {
    return hour >= 0 && hour <= 24 && hour == std::floor(hour);
  };
  if (!std::ranges::all_of(ends, is_hour)) {
    refuse("Give whole hours from 0 to 24.");
  }
  return {static_cast<int>(ends[0]), static_cast<int>(ends[1])};
}

analysis::TargetCity parse_target(std::string_view text) {
  const std::size_t colon = std::min(text.find(':'), text.size());
  const std::vector<double> numbers = numbers_in(text.substr(std::min(colon + 1, text.size())), ':',
                                                 2, "7000:0.82, after the name");
  return {std::string(text.substr(0, colon)), static_cast<std::size_t>(std::max(numbers[0], 0.0)),
          numbers[1]};
}

}  // namespace

void define_embed(Job& job) {
  job.example =
      "cityties embed --flows flows.csv --nodes nodes.csv -o out\n  cityties embed --distances "
      "distances.npy --dimensions 2 -o out";
  auto& request = job.make<analysis::EmbedRequest>();
  ManifoldOptions& manifold = request.options;
  OptionList& options = job.options;
  add_output(job);
  options.input("flows", request.flows, "A table of origin, destination and flow");
  options
      .input("distances", request.distances,
             "A square array or table with NaN where not known; or a table of origin, destination, "
             "distance and weight")
      .excludes({"flows"});
  options.count("dimensions", manifold.smacof.dimensions,
                "How many coordinates each point gets, from 1 to 16");
  options.count("steps", request.steps, "Takes exactly this many steps; 250 by default for flows");
  options
      .number("tolerance", request.tolerance,
              "Stops when a step gains under this share; 1e-6 by default for distances")
      .shown_as("SHARE")
      .excludes({"steps"});
  options.flag("extrapolation", manifold.smacof.extrapolate,
               "Extrapolation, which speeds up the plain steps of SMACOF");

  options.start_group("With `distances`");
  options.input("weights", request.weights, "A square array of the pairs' weights")
      .needs("distances");
  options
      .input("start", request.start,
             "An array of coordinates to start from; classical scaling by default")
      .needs("distances");
  options.column("distance_column", request.columns.amount, "A table's column of distances")
      .needs("distances");
  options.column("weight_column", request.columns.weight, "Its column of weights, or none")
      .needs("distances");

  options.start_group("With `flows`");
  for (Option* option :
       {&options.column("flow_column", request.columns.amount, "The column of flows"),
        &add_flow_days(options, request.columns),
        &options.number("min_flow", request.network.min_flow,
                        "Drops weaker links; 5 by default, or 0 for shares"),
        &options.number("tau", manifold.tau, "Pairs within so many median local edges count"),
        &options.number("boundary", manifold.boundary_share,
                        "The share that each boundary score marks"),
        &options.number("broken_triangles", request.network.broken_triangles,
                        "The share that may break the triangle inequality"),
        &options.counts("sweep_dimensions", manifold.swept_dimensions,
                        "Also tries these dimensions, such as 2,3,8"),
        &options.numbers("sweep_tau", manifold.swept_taus,
                         "Also tries these values of tau, such as 2,4")}) {
    option->needs("flows");
  }
  add_nodes(options, request.nodes, request.columns,
            "The nodes' ids, and their names and coordinates if known");
  add_ends(options, request.columns);
  run_analysis(job, report::embed_files, request, analysis::embed);
}

void define_locate(Job& job) {
  job.example = "cityties locate --visits visits.csv --sites 50 --nodes places.csv -o out";
  auto& request = job.make<analysis::LocateRequest>();
  OptionList& options = job.options;
  add_output(job);
  options.input("visits", request.visits, "A table of user and place").required();
  options.count("sites", request.sites, "How many places to choose").required();
  options.flag("exact", request.exact, "Improve on the greedy choice with HiGHS");
  options.duration("time_limit", request.time_limit, "The longest that search may take")
      .needs("exact");
  options.flag("sites_only", request.sites_only, "Skip t-SNE and the cartogram");
  add_seed(options, request.seed);
  add_nodes(options, request.nodes, request.columns,
            "The places' ids and coordinates, to compare with geography");
  options.column("user_column", request.columns.first, "The column that says who visits");
  options.column("place_column", request.columns.second, "The column that says where");
  options.column("count_column", request.columns.amount,
                 "The column that says how often, 0 being no visit; or none");
  run_analysis(job, report::locate_files, request, analysis::locate);
}

void define_spread(Job& job) {
  job.example =
      "cityties spread --flows flows.csv --nodes nodes.csv --cases cases.csv --origin Wuhan -o out";
  auto& request = job.make<analysis::SpreadRequest>();
  OptionList& options = job.options;
  add_output(job);
  options
      .input("flows", request.flows,
             "A table of origin, destination and flow; or of each node's id and flow")
      .required();
  options.input("cases", request.cases, "A table of each node's id and cases").required();
  options.id("origin", request.origin, "The id or name of the node where it began")
      .shown_as("NODE")
      .required();
  options
      .add("origin_at", Kind::number,
           "Its longitude and latitude, or x and y in metres, if it has no row",
           [&](const Value& value) {
             const std::vector<double> at = numbers_in(text_of(value), ',', 2, "114.3,30.6");
             request.origin_at = PlanePoint{at[0], at[1]};
           })
      .shown_as("X,Y")
      .in_parts(',');
  options.input("adjacency", request.adjacency,
                "Pairs of nodes that touch; by Voronoi cells by default");
  add_nodes(options, request.nodes, request.columns, "The nodes' ids and coordinates");
  options.find("nodes")->required();
  add_ends(options, request.columns);
  options.column("flow_column", request.columns.amount, "The column of flows");
  add_flow_days(options, request.columns);
  options.column("cases_column", request.cases_column, "The column of cases");
  run_analysis(job, report::spread_files, request, analysis::spread);
}

void define_polycentricity(Job& job) {
  job.example =
      "cityties polycentricity --links links.csv --journeys taps.csv --nodes stations.csv \\\n    "
      "--nucleus 'Piccadilly Circus' -o out";
  auto& request = job.make<analysis::PolycentricityRequest>();
  JourneyOptions& when = request.when;
  OptionList& options = job.options;
  add_output(job);
  options.input("links", request.links, "Pairs of stations that are next to each other").required();
  options.input("journeys", request.journeys,
                "A table of origin and destination, with or without a count");
  options
      .input("histograms", request.histograms,
             "Or each destination's journeys of 1, 2... hops, in h1, h2...")
      .excludes({"journeys"});
  options
      .id("nucleus", request.nucleus, "The centre's id or name; the busiest destination by default")
      .shown_as("STATION");
  options.counts("components", request.options.components,
                 "Numbers of Poisson components to fit, from 1 to 5");
  options.count("bootstrap", request.options.resamples, "Resamples of the destinations");
  add_seed(options, request.options.seed);

  options.start_group("With `journeys`");
  for (Option* option :
       {&options.column("count_column", request.columns.amount,
                        "The column of each row's journeys"),
        &options.column("day_column", when.day_column, "Dates or times, whose days are averaged"),
        &options.column("hour_column", when.hour_column, "Hours, if they are not in that column"),
        &options.choice("days", when.all_days, {{"weekdays", false}, {"all", true}},
                        "The days to keep"),
        &options
             .texts("skip_day", Kind::id, when.skipped_days, "Days to leave out, such as holidays")
             .shown_as("DAY"),
        &options
             .add("hours", Kind::count, "Keeps only these hours; 7:10 ends at 09:59",
                  [&](const Value& value) { when.hours = parse_hours(text_of(value)); })
             .shown_as("FIRST:END")
             .in_parts(':')}) {
    option->needs("journeys");
  }
  add_nodes(options, request.nodes, request.columns, "The stations' ids, names and coordinates");
  add_ends(options, request.columns);
  run_analysis(job, report::polycentricity_files, request, analysis::polycentricity);
}

void define_communities(Job& job) {
  job.example = "cityties communities bristol.csv cardiff.csv glasgow.csv --draws 10000 -o out";
  auto& request = job.make<analysis::CommunityRequest>();
  OptionList& options = job.options;
  options
      .inputs("edges", request.edges,
              "A table of ties for each city, or one with a column of cities")
      .is_positional = true;
  add_output(job);
  options.choice("method", request.options.method,
                 {{"greedy", PartitionMethod::greedy},
                  {"leiden", PartitionMethod::leiden},
                  {"spectral", PartitionMethod::spectral}},
                 "How communities are found");
  options.inputs("partition", request.files.partitions,
                 "Or a table of node and community; one for each city, in order");
  options.flag("mentions", request.files.mentions,
               "Rows are directed, and only returned ones are ties");
  options.count("draws", request.draws, "Virtual cities in each ensemble");
  options.counts("sizes", request.sizes,
                 "People in the ensembles; a range around the cities' sizes by default");
  options
      .add("target", Kind::text, "Another city to replicate",
           [&](const Value& value) { request.targets.push_back(parse_target(text_of(value))); })
      .shown_as("NAME:PEOPLE:MODULARITY")
      .repeated();
  options.flag("growth", request.growth,
               "Run the experiment on random graphs in full; it needs no city");
  add_seed(options, request.options.seed);
  options.start_group("Columns");
  add_ends(options, request.columns);
  options.column("city_column", request.files.city_column, "The column of cities");
  options.column("weight_column", request.columns.weight,
                 "Each row with a weight above 0 is one tie; or none");
  run_analysis(job, report::community_files, request, analysis::communities);
}

}  // namespace cityties::commands
