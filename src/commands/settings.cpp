#include "commands/settings.hpp"

#include "core/refuse.hpp"
#include "core/text.hpp"

namespace cityties::commands {
namespace {

/// A refusal gains the option's name.
void take_value(const Option& option, const Option::Take& take, const Value& value) {
  try {
    if (option.repeats != Repeats::with_commas) {
      take(value);
      return;
    }
    const std::string list = text_of(value);
    for (const std::string_view item : split(list, ',')) {
      take(std::string(item));
    }
  } catch (const InputError& error) {
    refuse("`{}`: {}", option.name, error.what());
  }
}

void require_options_agree(const OptionList& options, const std::set<std::string>& given) {
  for (const Option& option : options.all()) {
    if (!given.contains(option.name)) {
      if (option.is_required) {
        refuse("`{}` is required.", option.name);
      }
      continue;
    }
    for (const std::string& other : option.needed) {
      if (!given.contains(other)) {
        refuse("`{}` requires `{}`.", option.name, other);
      }
    }
    for (const std::string& other : option.excluded) {
      if (given.contains(other)) {
        refuse("`{}` excludes `{}`. Drop one.", option.name, other);
      }
    }
  }
}

}  // namespace

Applied apply(std::span<const Setting> settings, OptionList& options) {
  Applied applied;
  std::set<std::string> in_base;
  std::set<std::string> in_latest_scenario;
  std::set<std::string> anywhere;
  bool is_in_scenario = false;
  for (const auto& [name, value] : settings) {
    const Option* option = options.find(name);
    if (option == nullptr) {
      refuse("There is no option '{}'.", name);
    }
    if (option->mark != ScenarioMark::none) {
      is_in_scenario = option->mark == ScenarioMark::starts_one;
    }
    if (option->mark == ScenarioMark::starts_one) {
      in_latest_scenario.clear();
    }
    const bool is_own = option->take_for_scenario && (is_in_scenario || !option->take);
    const bool is_new = (is_own ? in_latest_scenario : in_base).insert(option->name).second;
    if (!is_new && option->repeats == Repeats::no && option->kind != Kind::flag) {
      refuse("`{}` is given twice. {}", option->name,
             is_own ? "A scenario takes one; start another with `scenario=NAME`."
                    : "It takes one value.");
    }
    // A flag that is turned off neither needs nor excludes anything.
    if (const bool* is_on = std::get_if<bool>(&value); is_on == nullptr || *is_on) {
      anywhere.insert(option->name);
    }
    take_value(*option, is_own ? option->take_for_scenario : option->take, value);
    if (option->kind == Kind::input && std::holds_alternative<std::string>(value)) {
      applied.files.push_back(input_of(value).path());
    }
    if (is_own && option->take) {
      applied.only_in_scenarios.insert(option->name);
    }
  }
  std::erase_if(applied.only_in_scenarios,
                [&](const std::string& name) { return in_base.contains(name); });
  require_options_agree(options, anywhere);
  return applied;
}

}  // namespace cityties::commands
