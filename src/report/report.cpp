#include "cityties/report.hpp"

#include "report/contents.hpp"
#include "report/sections.hpp"

namespace cityties::report {
namespace {

Provenance with_command(Provenance provenance, const Contents& contents) {
  if (provenance.command.empty()) {
    provenance.command = contents.command;
  }
  return provenance;
}

}  // namespace

Json whole_summary(const Json& results, const Provenance& provenance) {
  Json summary{{"command", provenance.command}, {"version", version()}};
  summary.update(results);
  summary["threads"] = provenance.threads;
  summary["processes"] = provenance.processes;
  summary["options"] = provenance.words;
  summary["inputs"] = Json::array();
  for (const std::filesystem::path& input : provenance.inputs) {
    Json& entry = summary["inputs"].emplace_back(Json{{"path", input.string()}});
    if (std::filesystem::is_regular_file(input)) {
      entry["bytes"] = std::filesystem::file_size(input);
    }
  }
  summary["outputs"] = summary["earlier_outputs"] = Json::array();
  summary["notes"] = provenance.notes;
  summary["warnings"] = provenance.warnings;
  return summary;
}

Page whole_page(const Contents& contents, const Provenance& provenance) {
  Page page = contents.page({.threads = provenance.threads});
  add_provenance(page, provenance);
  return page;
}

const std::string& Report::text() const {
  return contents_->text;
}

const analysis::Tables& Report::tables() const {
  return contents_->tables;
}

std::string Report::summary(const Provenance& provenance) const {
  return io::summary_text(whole_summary(contents_->summary, with_command(provenance, *contents_)));
}

std::string Report::html(const Provenance& provenance) const {
  std::string html;
  whole_page(*contents_, provenance).write([&](std::string_view text) { html += text; });
  return html;
}

std::string Report::brief_html(const Provenance& provenance) const {
  return contents_->page({.threads = provenance.threads}).brief();
}

void Report::save(const Context& context, const Output& output,
                  const Provenance& provenance) const {
  FolderWriter(output, contents_->files, provenance.inputs)
      .write(context, *this, with_command(provenance, *contents_));
}

}  // namespace cityties::report
