#include "commands/job.hpp"

#include <array>

#include "commands/definitions.hpp"
#include "commands/settings.hpp"
#include "core/option_mentions.hpp"
#include "core/refuse.hpp"

namespace cityties::commands {
namespace {

constexpr std::array commands{
    Command{"demo", "Generate a city and appraise a new rail line in it", define_demo},
    Command{"ties", "Count the expected ties of every resident", define_ties, true},
    Command{"compare", "Appraise new lines, times or homes against a base", define_compare, true},
    Command{"matrix", "Write all pairs' times, ranks or tie probabilities", define_matrix},
    Command{"simulate", "Play the model out in a surrogate city or in yours", define_simulate},
    Command{"fit", "Find the budget that best explains an indicator across cities", define_fit},
    Command{"embed", "Embed a network of flows, or any distances, by SMACOF", define_embed},
    Command{"locate", "Choose the sites that the most people visit", define_locate},
    Command{"spread", "Test whether an outbreak spreads evenly on the manifold of flows",
            define_spread},
    Command{"polycentricity", "Measure how far journeys are from having one centre",
            define_polycentricity},
    Command{"communities", "Compare cities by their social networks' communities",
            define_communities}};

constexpr Command city_command{"city", "Open a city for many questions", define_city};

/// A remedy that is typed at the end of a command goes to its last scenario, and not to the base.
std::string hint_of_scenarios(const InputError& error, const Applied& applied) {
  for (const std::string& name : error.options()) {
    if (applied.only_in_scenarios.contains(name)) {
      return fmt::format(
          " Where `{}` follows a `scenario`, it holds for that scenario alone; give it before them "
          "for the base.",
          name);
    }
  }
  return "";
}

}  // namespace

std::span<const Command> all_commands() {
  return commands;
}

const Command& find_command(std::string_view name) {
  const auto* found = std::ranges::find(commands, name, &Command::name);
  if (found == commands.end() && name != city_command.name) {
    refuse("There is no command '{}'.", name);
  }
  return found == commands.end() ? city_command : *found;
}

Job::Job(const Command& chosen, std::shared_ptr<const OpenedCity> open_city)
    : command(chosen), city(std::move(open_city)), context(city ? city->context : Context()) {
  command.define(*this);
}

std::string Job::spell(std::string_view text, Speller speller) {
  return respell(text, [&](OptionMention mention) -> std::optional<std::string> {
    const auto spell_in = [&](OptionList& list) -> std::optional<std::string> {
      const Option* option = list.find(mention.name);
      if (option == nullptr) {
        return std::nullopt;
      }
      Option as_named = *option;
      as_named.name = mention.name;
      return speller(as_named, mention.value);
    };
    // A message may also be about the city that was opened, or about a file that another command
    // made.
    std::optional<std::string> spelling = spell_in(options);
    for (std::size_t other = 0; !spelling && other < commands.size(); ++other) {
      Job job(commands[other]);
      spelling = spell_in(job.options);
    }
    return spelling;
  });
}

Answer Job::run(std::span<const Setting> settings, const FrontEnd& front_end) {
  const auto spelled = [&](std::string_view message) { return spell(message, front_end.spell); };
  Applied applied;
  try {
    applied = apply(settings, options);
    report::Provenance provenance = city ? city->provenance : report::Provenance();
    provenance.command = command.name;
    provenance.words = front_end.words;
    provenance.call += front_end.call;
    provenance.inputs.insert(provenance.inputs.end(), applied.files.begin(), applied.files.end());
    context.cluster = command.is_shared ? front_end.cluster : nullptr;
    Run this_run(context, front_end, std::move(provenance), spelled);
    return command.is_shared || this_run.leads() ? action(this_run) : Answer();
  } catch (const InputError& error) {
    throw InputError(spelled(error.what() + (city ? "" : hint_of_scenarios(error, applied))));
  } catch (const DeviceError& error) {
    throw DeviceError(spelled(error.what()));
  } catch (const std::runtime_error& error) {
    if (const std::string message = spelled(error.what()); message != error.what()) {
      throw std::runtime_error(message);
    }
    throw;
  }
}

}  // namespace cityties::commands
