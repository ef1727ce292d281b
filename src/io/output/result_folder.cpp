#include "io/output/result_folder.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "core/fingerprint.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "io/formats/names.hpp"

namespace cityties::io {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

const std::string summary_name = "summary.json";

/// The summary's own checksum is that of its text with these digits in the checksum's place.
const std::string placeholder(16, '0');

std::string checksum_of_text(const std::string& text) {
  Fingerprint fingerprint;
  fingerprint.add_all(text);
  return fmt::format("{:016x}", fingerprint.value());
}

std::string with_own_checksum(std::string text, const std::string& from, const std::string& to) {
  const std::string key = fmt::format("\"{}\": \"", summary_name);
  const std::size_t at = text.rfind(key + from);
  return at == std::string::npos ? text : text.replace(at + key.size(), from.size(), to);
}

bool is_there(const fs::path& path) {
  return fs::exists(fs::symlink_status(path));
}

std::vector<std::string> with_summary(std::vector<std::string> names) {
  names.push_back(summary_name);
  return names;
}

}  // namespace

std::string summary_text(const Json& summary) {
  return summary.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

ResultFolder::ResultFolder(const fs::path& folder, std::vector<std::string> names,
                           std::span<const std::string> outdated, std::span<const fs::path> inputs)
    : folder_(folder, with_summary(names), inputs),
      names_(with_summary(std::move(names))),
      inputs_(inputs.begin(), inputs.end()) {
  folder_.lock();
  read_summary();
  // The summary comes first, as nothing that an edited one says can be trusted.
  std::ranges::reverse(names_);
  for (const std::string& name : names_) {
    verify(name);
    const auto earlier = earlier_.find(name);
    const bool is_listed = earlier != earlier_.end();
    if (is_there(folder / name) &&
        !(is_listed && (earlier->second.verified || earlier->second.checksum.empty()))) {
      refuse("{} {}, and would be lost. Move it, or choose another `output`.",
             (folder / name).string(),
             is_listed ? "has been changed since an earlier run wrote it"
                       : "is not a result of an earlier run");
    }
  }
  for (const std::string& name : outdated) {
    verify(name);
    names_.push_back(name);
  }
}

void ResultFolder::read_summary() {
  const fs::path file = folder_.path() / summary_name;
  if (!fs::is_regular_file(file)) {
    return;
  }
  const FileStamp stamp = stamp_of(file);
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  Json summary = Json::parse(text.str(), nullptr, /*allow_exceptions=*/false);
  if (!summary.contains("outputs") || !summary.contains("earlier_outputs")) {
    return;
  }
  const auto add = [&](const std::string& name) {
    const Json& checksums = summary["checksums"];
    const bool has_checksum = checksums.contains(name) && checksums[name].is_string();
    if (fs::path(name).filename() == name && is_there(folder_.path() / name)) {
      earlier_[name].checksum = has_checksum ? checksums[name].get<std::string>() : "";
    }
  };
  add(summary_name);
  for (const char* list : {"outputs", "earlier_outputs"}) {
    for (const Json& name : Json(summary[list])) {
      if (name.is_string()) {
        add(name);
      }
    }
  }
  EarlierFile& own = earlier_[summary_name];
  if (checksum_of_text(with_own_checksum(text.str(), own.checksum, placeholder)) == own.checksum) {
    own.verified = stamp;
  }
}

void ResultFolder::verify(const std::string& name) {
  const fs::path file = folder_.path() / name;
  const auto earlier = earlier_.find(name);
  if (name == summary_name || earlier == earlier_.end() || !fs::is_regular_file(file)) {
    return;
  }
  const FileStamp stamp = stamp_of(file);
  if (checksum_of(file) == earlier->second.checksum) {
    earlier->second.verified = stamp;
  }
}

bool ResultFolder::is_as_written(const std::string& name) const {
  const auto earlier = earlier_.find(name);
  return earlier != earlier_.end() && earlier->second.verified == stamp_of(folder_.path() / name);
}

OutputFile& ResultFolder::create(const std::string& name) {
  return *written_.emplace_back(name, &folder_.create(name)).second;
}

void ResultFolder::list_files(const Context& context, Json& summary) {
  Json outputs = Json::array();
  Json checksums{{summary_name, placeholder}};
  for (const auto& [name, file] : written_) {
    outputs.push_back(name);
    checksums[name] = file->checksum();
  }
  // What is about to be replaced may be of format version 1, or may have been saved during the run.
  for (const auto& [name, checksum] : checksums.items()) {
    const fs::path file = folder_.path() / name;
    if (is_there(file) && !is_as_written(name) &&
        !(fs::is_regular_file(file) && checksum_of(file) == checksum.get<std::string>())) {
      to_set_aside_.push_back(name);
    }
  }
  Json staying = Json::array();
  for (const auto& [name, earlier] : earlier_) {
    if (checksums.contains(name) || !is_there(folder_.path() / name)) {
      continue;
    }
    const bool is_input = std::ranges::any_of(inputs_, [&](const fs::path& input) {
      std::error_code error;
      return fs::equivalent(input, folder_.path() / name, error);
    });
    if (is_input || std::ranges::count(names_, name) == 0) {
      staying.push_back(name);
      if (!earlier.checksum.empty()) {
        checksums[name] = earlier.checksum;
      }
    } else if (is_as_written(name)) {
      to_remove_.push_back(name);
    } else if (earlier.checksum.empty()) {
      to_set_aside_.push_back(name);
    }
  }
  summary["outputs"] = outputs;
  summary["earlier_outputs"] = staying;
  summary["checksums"] = checksums;

  if (!to_set_aside_.empty()) {
    for (int number = 1; aside_.empty() || is_there(aside_); ++number) {
      aside_ = folder_.path() / fmt::format("set-aside-{}", number);
    }
    warn(context, fmt::format("Files that may have been edited are kept in {}: {}.",
                              aside_.string(), quote_some(to_set_aside_, to_set_aside_.size())));
  }
}

std::string ResultFolder::commit(const Json& summary) {
  const std::string unsealed = summary_text(summary);
  std::string text = with_own_checksum(unsealed, placeholder, checksum_of_text(unsealed));
  folder_.create(summary_name).write(text);
  folder_.commit([&] {
    for (const std::string& name : to_set_aside_) {
      fs::create_directory(aside_);
      fs::rename(folder_.path() / name, aside_ / name);
    }
    for (const std::string& name : to_remove_) {
      fs::remove(folder_.path() / name);
    }
  });
  return text;
}

}  // namespace cityties::io
