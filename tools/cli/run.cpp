#include "cli/run.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "core/device.hpp"
#include "core/resources.hpp"

namespace cityties::cli {

Run::Run(const CommonArguments& common, std::string_view command,
         std::vector<std::filesystem::path> inputs)
    : common_(common), command_(command), inputs_(std::move(inputs)), context_(common.context) {
  context_.threads = thread_count(context_);
  if (context_.device == Device::gpu) {
    require_gpu(context_);
  }
  if (!leads()) {
    return;
  }
  context_.progress = [this](std::string_view task, double done) { progress_.update(task, done); };
  context_.note = [this](std::string_view text) {
    progress_.clear();
    fmt::print(stderr, "{}\n", notes_.emplace_back(text));
  };
  context_.warn = [this](std::string_view text) {
    progress_.clear();
    fmt::print(stderr, "Warning: {}\n", warnings_.emplace_back(text));
  };
}

void Run::claim_folder(std::vector<std::string> names) {
  if (!common_.output.empty() && leads()) {
    context_.checkpoint_folder = common_.output;
    names.emplace_back("summary.json");
    output_.emplace(common_.output, names, inputs_);
    writes_summary_ = true;
  }
}

io::OutputFile& Run::claim_file() {
  const std::array names{common_.output.filename().string()};
  return output_.emplace(common_.output.parent_path(), names, inputs_).create(names.front());
}

void Run::finish(const Json& results, std::string_view table) {
  if (!leads()) {
    return;
  }
  Json summary{{"command", command_}, {"version", version()}};
  summary.update(results);
  summary["threads"] = context_.threads;
  summary["processes"] = context_.cluster != nullptr ? context_.cluster->size() : 1;
  summary["options"] = common_.words;
  summary["inputs"] = Json::array();
  for (const std::filesystem::path& input : inputs_) {
    Json& entry = summary["inputs"].emplace_back(Json{{"path", input.string()}});
    if (std::filesystem::is_regular_file(input)) {
      entry["bytes"] = std::filesystem::file_size(input);
    }
  }
  summary["notes"] = notes_;
  summary["warnings"] = warnings_;
  const std::string json = summary.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';

  progress_.clear();
  if (output_) {
    if (writes_summary_) {
      output_->create("summary.json").write(json);
    }
    output_->commit();
    for (const std::filesystem::path& checkpoint : checkpoints_) {
      std::filesystem::remove(checkpoint);
    }
    fmt::print(stderr, "Wrote {}{}\n", common_.output.string(),
               writes_summary_ && common_.output.has_filename() ? "/" : "");
  }
  fmt::print("{}", common_.json ? json : table);
  if (std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "The summary cannot be printed");
  }
}

std::string_view name_of(Device device) {
  return device == Device::gpu ? "gpu" : "cpu";
}

std::string grouped(double number, int decimals) {
  std::string text = fmt::format("{:.{}f}", number, decimals);
  const std::size_t first_digit = number < 0 ? 1 : 0;
  for (std::size_t end = std::min(text.find('.'), text.size()); end > first_digit + 3; end -= 3) {
    text.insert(end - 3, ",");
  }
  return text;
}

}  // namespace cityties::cli
