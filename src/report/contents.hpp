#pragma once

// What a Report holds. Each analysis fills it in its own file in report/summaries.

#include <nlohmann/json.hpp>

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "cityties/report.hpp"
#include "report/folder_writer.hpp"
#include "report/page.hpp"

namespace cityties::report {

using Json = nlohmann::ordered_json;

struct Contents {
  /// Takes over a result. The tables and the page refer to it, so it is held as long as they are.
  template <class Result>
  const Result& keep(Result given) {
    const auto kept = std::make_shared<const Result>(std::move(given));
    result = kept;
    tables = analysis::tables(*kept);
    return *kept;
  }

  std::string command;
  FolderFiles files;
  std::shared_ptr<const void> result{};
  analysis::Tables tables{};
  std::string text{};
  /// The keys of the summary that are about the result, and not about the run.
  Json summary = Json::object();
  std::function<Page(const Context&)> page{};
  /// Set for `ties` and `compare`, which also have a map and checkpoints.
  const analysis::Study* study = nullptr;
};

/// The keys of a result between those that tell how it came about.
Json whole_summary(const Json& results, const Provenance& provenance);

/// With its last section, which tells how it came about.
Page whole_page(const Contents& contents, const Provenance& provenance);

}  // namespace cityties::report
