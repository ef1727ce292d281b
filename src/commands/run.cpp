#include "commands/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/resources.hpp"
#include "report/summaries/parts.hpp"
#include "runtime/device.hpp"

namespace cityties::commands {

Run::Run(Context context, const FrontEnd& front_end, report::Provenance provenance,
         std::function<std::string(std::string_view)> spell_options)
    : front_end_(front_end),
      context_(std::move(context)),
      answer_{.provenance = std::move(provenance)} {
  answer_.provenance.threads = context_.threads = thread_count(context_);
  answer_.provenance.processes = context_.cluster != nullptr ? context_.cluster->size() : 1;
  if (context_.device == Device::gpu) {
    require_gpu(context_);
  }
  if (!leads()) {
    return;
  }
  // A file may be read more than once, but what it gives rise to is said once.
  const auto listener = [&](std::vector<std::string>& heard, const std::string& prefix) {
    return [this, &heard, prefix, spell_options](std::string_view message) {
      if (std::string text = spell_options(message); std::ranges::count(heard, text) == 0) {
        say(prefix + heard.emplace_back(std::move(text)));
      }
    };
  };
  context_.note = listener(answer_.provenance.notes, "");
  context_.warn = listener(answer_.provenance.warnings, "Warning: ");
  context_.progress = front_end.progress;
}

void Run::say(std::string_view line) const {
  if (front_end_.say) {
    front_end_.say(line);
  }
}

void Run::claim(const report::Output& output, const report::FolderFiles& files) {
  if (!output.folder.empty() && leads()) {
    folder_ = context_.checkpoint_folder = output.folder;
    writer_.emplace(output, files, answer_.provenance.inputs);
  }
}

Answer Run::finish(const report::Report& report) {
  if (!leads()) {
    return {};
  }
  if (writer_) {
    answer_.summary = writer_->write(context_, report, answer_.provenance);
    say(fmt::format("Wrote {}, with the tables beside it", (folder_ / "report.html").string()));
  } else {
    answer_.summary = report.summary(answer_.provenance);
  }
  answer_.text = report.text();
  answer_.report = report;
  return std::move(answer_);
}

Answer Run::finish(analysis::PairMatrix matrix, const std::filesystem::path& file) {
  if (!file.empty()) {
    say("Wrote " + file.string());
  }
  const report::Json results{{"device", report::name_of(matrix.device)},
                             {"zones", matrix.ids.size()}};
  answer_.summary = io::summary_text(report::whole_summary(results, answer_.provenance));
  answer_.text = fmt::format("{0} by {0} entries, with origins as rows\n", matrix.ids.size());
  answer_.matrix = std::move(matrix.values);
  return std::move(answer_);
}

Answer Run::finish(analysis::City city, std::uint64_t seed) {
  const std::size_t zones = city.zones().ids.size();
  answer_.summary = io::summary_text(report::whole_summary({{"zones", zones}}, answer_.provenance));
  answer_.text = fmt::format("A city of {} zones\n", zones);
  // The listeners belong to this run, and must not outlive it.
  Context resources = context_;
  resources.note = resources.warn = nullptr;
  resources.progress = nullptr;
  answer_.city = std::make_shared<OpenedCity>(std::make_shared<analysis::City>(std::move(city)),
                                              resources, answer_.provenance, seed);
  return std::move(answer_);
}

}  // namespace cityties::commands
