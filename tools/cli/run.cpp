#include "cli/run.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "core/device.hpp"
#include "core/resources.hpp"
#include "io/csv_writer.hpp"
#include "report/sections.hpp"

namespace cityties::cli {

Run::Run(const CommonArguments& common, std::string_view command,
         std::vector<std::filesystem::path> inputs)
    : common_(common), command_(command), inputs_(std::move(inputs)), context_(common.context) {
  std::erase(inputs_, std::filesystem::path());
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
    output_ = std::make_unique<io::OutputFolder>(common_.output, names, inputs_);
    claimed_ = std::move(names);
  }
}

io::OutputFile& Run::claim_file() {
  const std::array names{common_.output.filename().string()};
  output_ = std::make_unique<io::OutputFolder>(common_.output.parent_path(), names, inputs_);
  return output_->create(names.front());
}

io::OutputFile& Run::create(const std::string& name) {
  written_.push_back(name);
  return output_->create(name);
}

void Run::write(const std::string& name, const io::Sheet& sheet) {
  io::write_csv(context_, create(name), sheet);
}

void Run::write(report::Page page) {
  report::add_provenance(page,
                         {.command_line = fmt::format("cityties {}", fmt::join(common_.words, " ")),
                          .notes = notes_,
                          .warnings = warnings_});
  page.write(create("report.html"));
}

/// Only files that the folder's earlier summary lists as ours are ever removed.
std::vector<std::string> Run::stale_files() const {
  const Json earlier = Json::parse(std::ifstream(common_.output / "summary.json"), nullptr,
                                   /*allow_exceptions=*/false);
  std::vector<std::string> stale;
  for (const std::string& name : claimed_) {
    const bool was_ours =
        earlier.contains("outputs") && std::ranges::count(earlier["outputs"], Json(name)) > 0;
    if (was_ours && std::ranges::count(written_, name) == 0) {
      stale.push_back(name);
    }
  }
  return stale;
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
  summary["outputs"] = written_;
  summary["notes"] = notes_;
  summary["warnings"] = warnings_;
  const std::string json = summary.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';

  progress_.clear();
  if (output_) {
    std::vector<std::filesystem::path> spent = checkpoints_;
    if (writes()) {
      create("summary.json").write(json);
      for (const std::string& name : stale_files()) {
        spent.push_back(common_.output / name);
      }
    }
    output_->commit();
    for (const std::filesystem::path& file : spent) {
      std::filesystem::remove(file);
    }
    fmt::print(stderr, "Wrote {}\n",
               writes() ? (common_.output / "report.html").string() + ", with the tables beside it"
                        : common_.output.string());
  }
  fmt::print("{}", common_.json ? json : table);
  if (std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "The summary cannot be printed");
  }
}

std::string_view name_of(Device device) {
  return device == Device::gpu ? "gpu" : "cpu";
}

Json to_json(const io::Sheet& sheet) {
  Json rows = Json::array();
  for (std::size_t row = 0; row < sheet.rows(); ++row) {
    Json& entry = rows.emplace_back();
    for (const io::Sheet::Column& column : sheet.columns) {
      entry[column.name] =
          column.texts.empty() ? Json(column.numbers[row]) : Json(column.texts[row]);
    }
  }
  return rows;
}

std::string aligned(const std::vector<report::Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const report::Row& row : rows) {
    std::ranges::transform(
        row, widths, widths.begin(),
        [](const std::string& cell, std::size_t width) { return std::max(cell.size(), width); });
  }
  std::string table;
  for (const report::Row& row : rows) {
    table += fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t column = 1; column < row.size(); ++column) {
      table += fmt::format("   {:>{}}", row[column], widths[column]);
    }
    table += '\n';
  }
  return table;
}

}  // namespace cityties::cli
