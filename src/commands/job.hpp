#pragma once

// The commands, as the command line and Python both use them. A front end makes a Job, shows or
// reads its options, and runs it with what the user gave.

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "commands/option_list.hpp"
#include "commands/run.hpp"

namespace cityties::commands {

struct Job;

struct Command {
  const char* name;
  const char* description;
  /// Declares the job's options and its action.
  void (*define)(Job& job);
  /// Whether the processes of a cluster share its work. Otherwise the first does it alone.
  bool is_shared = false;
};

std::span<const Command> all_commands();

/// Any of those, or "city", which opens a city for other jobs. Throws InputError for another name.
const Command& find_command(std::string_view name);

/// One use of a command.
struct Job {
  /// With an open city, the job asks its question of that, and has no options to describe one.
  explicit Job(const Command& chosen, std::shared_ptr<const OpenedCity> open_city = nullptr);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() = default;

  /// Call it once. The messages of its refusals and notes are in the front end's words.
  Answer run(std::span<const Setting> settings, const FrontEnd& front_end);

  /// Puts the options that a message or a line of help names into a front end's words.
  std::string spell(std::string_view text, Speller speller);

  /// A request, or a part of one, which lasts as long as the job. Options are bound to it.
  template <class Request>
  Request& make() {
    const auto request = std::make_shared<Request>();
    requests.push_back(request);
    return *request;
  }

  const Command& command;
  std::shared_ptr<const OpenedCity> city;
  OptionList options;
  /// For the command line's help.
  std::string example;
  Context context;
  report::Output output;
  std::function<Answer(Run&)> action;
  std::vector<std::shared_ptr<void>> requests;
};

}  // namespace cityties::commands
