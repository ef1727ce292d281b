#include "cli/run.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <system_error>
#include <utility>

#include "core/device.hpp"
#include "core/plugin.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "io/csv_writer.hpp"
#include "io/geojson.hpp"
#include "io/gis.hpp"
#include "io/parquet_writer.hpp"
#include "report/sections.hpp"

namespace cityties::cli {
namespace {

/// Only the files that a folder's summary lists as ours are ever replaced or removed.
std::set<std::string> files_of_earlier_runs(const std::filesystem::path& folder) {
  const Json summary = Json::parse(std::ifstream(folder / "summary.json"), nullptr,
                                   /*allow_exceptions=*/false);
  std::set<std::string> names;
  for (const char* list : {"outputs", "earlier_outputs"}) {
    if (!summary.contains(list)) {
      return {};
    }
    for (const Json& name : summary[list]) {
      if (name.is_string() && std::filesystem::exists(folder / name.get<std::string>())) {
        names.insert(name.get<std::string>());
      }
    }
  }
  names.insert("summary.json");
  return names;
}

Json number_json(double number) {
  const bool is_whole = number == std::trunc(number) && std::abs(number) < 1e15;
  return is_whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
}

}  // namespace

Run::Run(const CommonArguments& common, std::string_view command, const Inputs& inputs)
    : common_(common), command_(command), context_(common.context) {
  for (const Input* input : inputs) {
    if (!input->empty() && !input->in_memory()) {
      inputs_.push_back(input->path());
    }
  }
  context_.threads = thread_count(context_);
  if (context_.device == Device::gpu) {
    require_gpu(context_);
  }
  if (!leads()) {
    return;
  }
  if (common.capture == nullptr) {
    context_.progress = [this](std::string_view task, double done) {
      progress_.update(task, done);
    };
  }
  context_.note = [this](std::string_view text) { say(notes_.emplace_back(text)); };
  context_.warn = [this](std::string_view text) {
    say("Warning: " + warnings_.emplace_back(text));
  };
}

void Run::say(std::string_view line) {
  if (common_.capture == nullptr) {
    progress_.clear();
    fmt::print(stderr, "{}\n", line);
  }
}

void Run::claim_folder(std::vector<std::string> names) {
  if (!common_.output.empty() && leads()) {
    context_.checkpoint_folder = common_.output;
    for (std::filesystem::path name : std::vector(names)) {
      if (name.extension() == ".csv" || name.extension() == ".geojson") {
        names.push_back(name.replace_extension(name.extension() == ".csv" ? ".parquet" : ".gpkg"));
      }
    }
    names.emplace_back("summary.json");
    claimed_ = names;
    // Files in the other format are claimed only so that an earlier run's are removed.
    std::erase_if(names, [&](const std::filesystem::path& name) {
      return std::ranges::count(
                 std::array<std::string, 4>{".html", ".json", common_.table_extension,
                                            common_.map_extension},
                 name.extension().string()) == 0;
    });
    output_ = std::make_unique<io::OutputFolder>(common_.output, names, inputs_);
    earlier_ = files_of_earlier_runs(common_.output);
    for (const std::string& name : names) {
      if (std::filesystem::exists(common_.output / name) && !earlier_.contains(name)) {
        refuse(
            "{} is not a result of an earlier run, and would be lost. Move it, or choose another "
            "-o.",
            (common_.output / name).string());
      }
    }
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

void Run::offer_sheet(const std::string& name, std::function<io::Sheet()> make) {
  if (has_folder()) {
    write(name, make());
  } else if (common_.capture != nullptr) {
    common_.capture->sheets[std::filesystem::path(name).stem()] = std::move(make);
  }
}

void Run::offer_page(std::function<report::Page()> make) {
  const report::Provenance provenance{
      .command_line = fmt::format("cityties {}", fmt::join(common_.words, " ")),
      .notes = notes_,
      .warnings = warnings_};
  const auto whole_page = [make = std::move(make), provenance] {
    report::Page page = make();
    report::add_provenance(page, provenance);
    return page;
  };
  if (has_folder()) {
    io::OutputFile& file = create("report.html");
    whole_page().write([&](std::string_view text) { file.write(text); });
  }
  if (common_.capture != nullptr) {
    common_.capture->page = whole_page;
  }
}

void Run::write(const std::string& name, io::Sheet sheet) {
  const std::string stem = std::filesystem::path(name).stem();
  if (has_folder() && common_.table_extension == ".csv") {
    io::write_csv(context_, create(name), sheet);
  } else if (has_folder()) {
    io::write_parquet(create(stem + common_.table_extension), sheet);
  }
  if (common_.capture != nullptr) {
    common_.capture->sheets[stem] = [sheet = std::move(sheet)] { return sheet; };
  }
}

void Run::write(report::Page page) {
  offer_page([page = std::move(page)] { return page; });
}

void Run::write_map(const Zones& zones, std::span<const std::uint32_t> zone_of,
                    const io::Sheet& properties) {
  io::OutputFile& file = create("zones" + common_.map_extension);
  if (common_.map_extension == ".gpkg") {
    file.write(load_plugin<io::Gis>("gdal").geopackage(zones, zone_of, properties));
  } else {
    io::write_geojson(context_, file, zones, zone_of, properties);
  }
  if (zones.places.coordinates == Coordinates::metres) {
    note(context_, "The map has the zones' projected metres; tell your GIS their system.");
  }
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
  summary["earlier_outputs"] = Json::array();
  std::vector<std::filesystem::path> spent = checkpoints_;
  for (const std::string& name : earlier_) {
    const bool is_input = std::ranges::any_of(inputs_, [&](const std::filesystem::path& input) {
      std::error_code error;
      return std::filesystem::equivalent(input, common_.output / name, error);
    });
    if (is_input || std::ranges::count(claimed_, name) == 0) {
      summary["earlier_outputs"].push_back(name);
    } else if (name != "summary.json" && std::ranges::count(written_, name) == 0) {
      spent.push_back(common_.output / name);
    }
  }
  summary["notes"] = notes_;
  summary["warnings"] = warnings_;
  const std::string json = summary.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';

  progress_.clear();
  if (output_) {
    if (has_folder()) {
      create("summary.json").write(json);
    }
    output_->commit();
    for (const std::filesystem::path& file : spent) {
      std::filesystem::remove(file);
    }
    say("Wrote " + (has_folder()
                        ? (common_.output / "report.html").string() + ", with the tables beside it"
                        : common_.output.string()));
  }
  if (common_.capture != nullptr) {
    common_.capture->summary = json;
    common_.capture->table = table;
    return;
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
          column.texts.empty() ? number_json(column.numbers[row]) : Json(column.texts[row]);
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
