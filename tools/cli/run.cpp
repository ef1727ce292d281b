#include "cli/run.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <system_error>
#include <utility>

#include "core/option_mentions.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/formats/gis.hpp"
#include "io/output/csv_writer.hpp"
#include "io/output/geojson_writer.hpp"
#include "io/output/parquet_writer.hpp"
#include "report/sections.hpp"
#include "runtime/device.hpp"

namespace cityties::cli {
namespace {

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
  // A file may be read more than once, but what it gives rise to is said once.
  context_.note = [this](std::string_view marked) {
    const std::string text = as_flags(marked);
    if (std::ranges::count(notes_, text) == 0) {
      say(notes_.emplace_back(text));
    }
  };
  context_.warn = [this](std::string_view marked) {
    const std::string text = as_flags(marked);
    if (std::ranges::count(warnings_, text) == 0) {
      say("Warning: " + warnings_.emplace_back(text));
    }
  };
}

void Run::say(std::string_view line) {
  if (common_.capture == nullptr) {
    progress_.clear();
    fmt::print(stderr, "{}\n", line);
  }
}

void Run::claim_folder(const std::vector<std::string>& names,
                       const std::vector<std::string>& outdated) {
  if (common_.output.empty() || !leads()) {
    return;
  }
  context_.checkpoint_folder = common_.output;
  std::vector<std::string> chosen;
  std::vector<std::string> only_removed;
  const auto claim = [&](std::filesystem::path name, const std::string& extension,
                         std::initializer_list<const char*> extensions) {
    for (const char* one : extensions) {
      (one == extension ? chosen : only_removed).push_back(name.replace_extension(one));
    }
  };
  for (const std::string& name : names) {
    if (name.ends_with(".csv")) {
      claim(name, common_.table_extension, {".csv", ".parquet"});
    } else if (name.ends_with(".geojson")) {
      claim(name, common_.map_extension, {".geojson", ".gpkg"});
    } else {
      chosen.push_back(name);
    }
  }
  for (const std::string& name : outdated) {
    claim(name, "", {".csv", ".parquet"});
  }
  folder_ = std::make_unique<io::ResultFolder>(common_.output, chosen, only_removed, inputs_);
}

io::OutputFile& Run::claim_file() {
  const std::array names{common_.output.filename().string()};
  file_folder_ = std::make_unique<io::OutputFolder>(common_.output.parent_path(), names, inputs_);
  return file_folder_->create(names.front());
}

void Run::offer_sheet(const std::string& name, std::function<DataTable()> make) {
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
    io::OutputFile& file = folder_->create("report.html");
    whole_page().write([&](std::string_view text) { file.write(text); });
  }
  if (common_.capture != nullptr) {
    common_.capture->page = whole_page;
  }
}

void Run::write(const std::string& name, DataTable sheet) {
  const std::string stem = std::filesystem::path(name).stem();
  if (has_folder() && common_.table_extension == ".csv") {
    io::write_csv(context_, folder_->create(name), sheet);
  } else if (has_folder()) {
    io::write_parquet(folder_->create(stem + common_.table_extension), sheet);
  }
  if (common_.capture != nullptr) {
    common_.capture->sheets[stem] = [sheet = std::move(sheet)] { return sheet; };
  }
}

void Run::write(report::Page page) {
  offer_page([page = std::move(page)] { return page; });
}

void Run::write_map(const Zones& zones, std::span<const std::uint32_t> zone_of,
                    const DataTable& properties) {
  io::OutputFile& file = folder_->create("zones" + common_.map_extension);
  if (common_.map_extension == ".gpkg") {
    const auto columns = collect<io::LayerColumn>(properties.columns, [](const auto& column) {
      return io::LayerColumn{column.name, column.texts, column.numbers};
    });
    file.write(io::gis().geopackage(zones, zone_of, columns));
  } else {
    io::write_geojson(context_, file, zones, zone_of, properties);
  }
  const bool names_its_system =
      common_.map_extension == ".gpkg" && !zones.coordinate_system.empty();
  if (zones.places.coordinates == Coordinates::metres && !names_its_system) {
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
  summary["outputs"] = summary["earlier_outputs"] = Json::array();
  if (has_folder()) {
    folder_->list_files(context_, summary);
  }
  summary["notes"] = notes_;
  summary["warnings"] = warnings_;

  progress_.clear();
  const std::string json = has_folder() ? folder_->commit(summary) : io::summary_text(summary);
  if (has_folder()) {
    for (const std::filesystem::path& checkpoint : checkpoints_) {
      std::filesystem::remove(checkpoint);
    }
    say(fmt::format("Wrote {}, with the tables beside it",
                    (common_.output / "report.html").string()));
  } else if (file_folder_) {
    file_folder_->commit();
    say("Wrote " + common_.output.string());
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

std::string as_flags(std::string_view text) {
  return respell(text, [](OptionMention mention) {
    std::string flag = mention.name == "output" ? "-o" : "--" + std::string(mention.name);
    std::ranges::replace(flag, '_', '-');
    if (mention.value) {
      flag.append(mention.value->starts_with('-') ? "=" : " ").append(*mention.value);
    }
    return std::optional(flag);
  });
}

std::string_view name_of(Device device) {
  return device == Device::gpu ? "gpu" : "cpu";
}

Json to_json(const DataTable& sheet) {
  Json rows = Json::array();
  for (std::size_t row = 0; row < sheet.rows(); ++row) {
    Json& entry = rows.emplace_back();
    for (const DataTable::Column& column : sheet.columns) {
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
