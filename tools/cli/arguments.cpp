#include "cli/arguments.hpp"

#include <charconv>

#include "cli/options.hpp"
#include "core/doubts.hpp"
#include "core/resources.hpp"

namespace cityties::cli {

Input parse_input(std::string_view text) {
  namespace fs = std::filesystem;
  const std::size_t colon = text.rfind(':');
  std::error_code error;
  if (colon != std::string_view::npos && !fs::exists(text, error) &&
      fs::is_regular_file(text.substr(0, colon), error)) {
    return {text.substr(0, colon), std::string(text.substr(colon + 1))};
  }
  return text;
}

std::uint64_t parse_count(std::string_view text) {
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc{} || end != text.data() + text.size()) {
    refuse("'{}' is not a whole number of 0 or more.", text);
  }
  return count;
}

void add_folder(CLI::App& command, CommonArguments& common) {
  add_parsed(command, "-o,--output", "PATH",
             "A folder for report.html, summary.json and the tables",
             [&](std::string_view text) { common.output = text; });
  add_choice<std::string>(command, "--tables", common.table_extension,
                          {{"csv", ".csv"}, {"parquet", ".parquet"}},
                          "The format of the tables; csv by default");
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
  command.add_flag("--alone", common.alone,
                   "Under mpirun or srun, run this job without the other processes");
  as_list(
      add_parsed(command, "--accept", "KIND,...",
                 fmt::format("Runs input that was refused as a likely mistake: {}",
                             fmt::join(std::views::keys(doubt_names), ", ")),
                 [&](std::string_view text) { context.accepted.push_back(parse_doubt(text)); }));
  command.add_flag("--json", common.json, "Print the summary as JSON instead of a table");
}

std::optional<Arguments> parse_arguments(const std::vector<std::string>& words) {
  CLI::App app("Expected face-to-face ties of every resident, from population and travel times.",
               "cityties");
  app.set_version_flag("--version", std::string(version()));
  app.require_subcommand(1);
  app.get_formatter()->column_width(36);
  app.get_formatter()->enable_footer_formatting(false);

  Arguments arguments;
  arguments.common.words = words;
  // Only the command that is asked for gets its options, which take longer than a small job.
  const auto offer = [&]<class Command>(std::type_identity<Command>, const std::string& name,
                                        const std::string& help) {
    CLI::App& command = *app.add_subcommand(name, help);
    if (!words.empty() && words.front() == name) {
      add_options(command, arguments.command.emplace<Command>(), arguments.common);
    }
  };
  offer(std::type_identity<DemoArguments>(), "demo",
        "Generate a city and appraise a new rail line in it");
  offer(std::type_identity<TiesArguments>(), "ties", "Count the expected ties of every resident");
  offer(std::type_identity<CompareArguments>(), "compare",
        "Appraise new lines, times or homes against a base");
  offer(std::type_identity<MatrixArguments>(), "matrix",
        "Write all pairs' times, ranks or tie probabilities");
  offer(std::type_identity<SimulateArguments>(), "simulate",
        "Play the model out in a surrogate city or in yours");
  offer(std::type_identity<FitArguments>(), "fit",
        "Find the budget that best explains an indicator across cities");
  offer(std::type_identity<EmbedArguments>(), "embed",
        "Embed a network of flows, or any distances, by SMACOF");
  offer(std::type_identity<LocateArguments>(), "locate",
        "Choose the sites that the most people visit");
  offer(std::type_identity<SpreadArguments>(), "spread",
        "Test whether an outbreak spreads evenly on the manifold of flows");
  offer(std::type_identity<PolycentricityArguments>(), "polycentricity",
        "Measure how far journeys are from having one centre");
  offer(std::type_identity<CommunityArguments>(), "communities",
        "Compare cities by their social networks' communities");
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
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
