#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <map>

#include "core/refuse.hpp"

namespace cityties::cli {
namespace {

using commands::Kind;
using commands::Option;
using commands::Repeats;

/// A flag that is on by default is typed as --no-name, which turns it off.
bool is_negated(const Option& option) {
  return option.kind == Kind::flag && !option.default_text.empty();
}

std::string as_flag(std::string name) {
  std::ranges::replace(name, '_', '-');
  return "--" + name;
}

std::string names_of(const Option& option) {
  if (option.is_positional) {
    return option.name;
  }
  if (option.name == "output") {
    return "-o,--output";
  }
  return spell_flag(option, std::nullopt) +
         (option.alias.empty() ? "" : "," + as_flag(option.alias));
}

std::string help_of(const Option& option) {
  if (is_negated(option)) {
    return "Turns this off: " + option.help;
  }
  std::string help = option.help;
  if (option.repeats == Repeats::yes) {
    help += "; may be repeated";
  }
  return option.default_text.empty() ? help
                                     : fmt::format("{}; {} by default", help, option.default_text);
}

/// CLI11 only splits the words and prints the help. The job reads and checks the values.
CLI::Option* declare(CLI::App& command, commands::Job& job, const Option& option) {
  const std::string help = job.spell(help_of(option), spell_flag);
  CLI::Option* declared = nullptr;
  if (option.kind == Kind::flag) {
    declared = command.add_flag(names_of(option))->description(help)->disable_flag_override();
  } else {
    const bool is_list = option.repeats == Repeats::with_commas;
    declared = command.add_option(names_of(option))
                   ->description(help)
                   ->type_name(option.placeholder + (is_list ? ",..." : ""));
  }
  if (option.is_positional) {
    declared->expected(0, -1)->allow_extra_args();
  }
  if (!option.group.empty()) {
    declared->group(job.spell(option.group, spell_flag));
  }
  return declared->take_all()->required(option.is_required);
}

using Declared = std::map<const CLI::Option*, const Option*>;

Declared declare_all(CLI::App& command, CommandLine& line) {
  Declared declared;
  for (const Option& option : line.job->options.all()) {
    declared[declare(command, *line.job, option)] = &option;
  }
  command
      .add_flag("--alone", line.alone,
                "Under mpirun or srun, run this job without the other processes")
      ->group("Running");
  command.add_flag("--json", line.prints_json, "Print the summary as JSON instead of a table")
      ->group("Running");
  command.footer("Example:\n  " + line.job->example);
  return declared;
}

std::vector<commands::Setting> settings_of(const CLI::App& command, const Declared& declared) {
  std::vector<commands::Setting> settings;
  std::map<const CLI::Option*, std::size_t> values_taken;
  for (const CLI::Option* parsed : command.parse_order()) {
    const auto found = declared.find(parsed);
    if (found == declared.end()) {
      continue;
    }
    const Option& option = *found->second;
    if (option.kind == Kind::flag) {
      settings.push_back({option.name, !is_negated(option)});
    } else {
      settings.push_back({option.name, parsed->results().at(values_taken[parsed]++)});
    }
  }
  return settings;
}

}  // namespace

std::string spell_flag(const Option& option, std::optional<std::string_view> value) {
  if (option.name == "output") {
    return "-o";
  }
  std::string flag = as_flag(is_negated(option) ? "no_" + option.name : option.name);
  if (!value) {
    return flag;
  }
  const char* quote = value->find(' ') == std::string_view::npos ? "" : "\"";
  return fmt::format("{0}{1}{2}{3}{2}", flag, value->starts_with('-') ? '=' : ' ', quote, *value);
}

std::optional<CommandLine> parse_command_line(const std::vector<std::string>& words) {
  CLI::App app("Expected face-to-face ties of every resident, from population and travel times.",
               "cityties");
  app.set_version_flag("--version", std::string(version()));
  app.require_subcommand(1);
  app.get_formatter()->column_width(36);
  app.get_formatter()->enable_footer_formatting(false);

  CommandLine line{words};
  Declared declared;
  for (const commands::Command& command : commands::all_commands()) {
    CLI::App& subcommand = *app.add_subcommand(command.name, command.description);
    // Only the command that is asked for gets its options, which take longer than a small job.
    if (!words.empty() && words.front() == command.name) {
      line.job = std::make_unique<commands::Job>(command);
      declared = declare_all(subcommand, line);
    }
  }
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    refuse("{}. See 'cityties {}--help'.", error.what(), line.job ? words.front() + " " : "");
  }
  if (!line.job) {
    refuse("The command's name must come first. See 'cityties --help'.");
  }
  line.settings = settings_of(*app.get_subcommands().front(), declared);
  return line;
}

}  // namespace cityties::cli
