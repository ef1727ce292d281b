// cityties._core runs a job in this process, on inputs that may be in memory. The package around it
// only turns arguments into settings, and tables into data frames.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>
#include <omp.h>
#include <pthread.h>

#include <chrono>
#include <tuple>

#include "commands/job.hpp"
#include "commands/progress.hpp"
#include "core/refuse.hpp"
#include "core/vectors.hpp"
#include "io/readers/column_names.hpp"
#include "python/spelling.hpp"
#include "report/contents.hpp"

namespace nb = nanobind;

namespace cityties::python {
namespace {

using commands::Answer;
using commands::Job;

Input array_input(const std::string& name,
                  const nb::ndarray<nb::ro, nb::ndim<2>, nb::device::cpu, nb::any_contig>& given,
                  bool is_in_seconds) {
  std::optional<Numbers> values;
  const auto offer = [&]<class T>(T, nb::dlpack::dtype type) {
    if (given.dtype() == type) {
      values = std::span(static_cast<const T*>(given.data()), given.size());
    }
  };
  const auto offer_each = [&]<class... T>(T... kinds) { (offer(kinds, nb::dtype<T>()), ...); };
  offer_each(std::uint8_t{}, std::int8_t{}, std::uint16_t{}, std::int16_t{}, std::uint32_t{},
             std::int32_t{}, std::uint64_t{}, std::int64_t{}, float{}, double{});
  offer(Half{}, {static_cast<std::uint8_t>(nb::dlpack::dtype_code::Float), 16, 1});
  if (!values) {
    refuse("{} is not an array of integers or floats.", name);
  }
  return {name,
          Array{*values, given.shape(0), given.shape(1), given.shape(1) > 1 && given.stride(1) != 1,
                std::make_shared<std::decay_t<decltype(given)>>(given),
                is_in_seconds ? std::optional<Duration>(std::chrono::seconds(1)) : std::nullopt}};
}

Input table_input(const std::string& name, const nb::capsule& stream) {
  return {name, *static_cast<ArrowArrayStream*>(stream.data("arrow_array_stream"))};
}

nb::object to_numpy(std::vector<double> values) {
  auto held = std::make_unique<std::vector<double>>(std::move(values));
  const std::span view(*held);
  const nb::capsule owner(held.release(), [](void* vector) noexcept {
    delete static_cast<std::vector<double>*>(vector);
  });
  return nb::cast(nb::ndarray<nb::numpy, double, nb::ndim<1>>(view.data(), {view.size()}, owner));
}

/// Takes the interpreter twenty times a second at most, to hear Ctrl-C and to show progress.
class Watcher {
 public:
  explicit Watcher(bool shows_progress) : shows_progress_(shows_progress) {}

  void operator()(std::string_view task, double done) {
    if (const Clock::time_point now = Clock::now(); now - last_ > std::chrono::milliseconds(50)) {
      last_ = now;
      const nb::gil_scoped_acquire interpreter;
      if (PyErr_CheckSignals() != 0) {
        throw nb::python_error();
      }
      if (shows_progress_) {
        meter_.update(task, done);
      }
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool shows_progress_;
  Clock::time_point last_ = Clock::now();
  commands::ProgressMeter meter_{
      [](const std::string& text) { PySys_WriteStderr("%s", text.c_str()); }, true};
};

Answer run(Job& job, const std::vector<std::pair<std::string, commands::Value>>& given,
           std::vector<std::string> words, std::string call, bool shows_progress) {
  const auto settings = collect<commands::Setting>(
      given, [](const auto& pair) { return commands::Setting{pair.first, pair.second}; });
  Watcher watcher(shows_progress);
  const nb::gil_scoped_release others_may_run;
  return job.run(settings, {.spell = spell_keyword,
                            .progress = std::ref(watcher),
                            .words = std::move(words),
                            .call = std::move(call),
                            .keeps_results = true});
}

const report::Report& report_of(const Answer& answer) {
  if (!answer.report) {
    throw std::logic_error("This answer has no report.");
  }
  return *answer.report;
}

/// The file, the column, and whether it holds text.
using Source = std::tuple<std::string, std::string, bool>;

Source as_tuple(const IdSource& source) {
  return {source.file, source.column, source.is_text};
}

/// Each column's name, its values and the sources of its ids.
nb::list columns_of(const Answer& answer, const std::string& name) {
  nb::list columns;
  for (DataTable table = report_of(answer).tables().at(name)();
       DataTable::Column& column : table.columns) {
    columns.append(nb::make_tuple(
        column.name,
        column.texts.empty() ? to_numpy(std::move(column.numbers)) : nb::cast(column.texts),
        collect<Source>(column.sources, as_tuple)));
  }
  return columns;
}

/// The inputs that may hold the zones' shapes, the one that takes precedence first.
std::vector<Source> shape_sources(const Answer& answer) {
  const analysis::Study* study = report_of(answer).contents().study;
  if (study == nullptr) {
    return {};
  }
  return {as_tuple(study->zones.geometry_id_source), as_tuple(study->zones.id_source)};
}

void bind_answer(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> unlocked;
  nb::class_<Answer>(module, "Answer")
      .def_ro("summary", &Answer::summary)
      .def_ro("text", &Answer::text)
      .def("names",
           [](const Answer& answer) {
             return collect<std::string>(report_of(answer).tables(),
                                         [](const auto& table) { return table.first; });
           })
      .def("columns", columns_of)
      .def("shape_sources", shape_sources)
      .def(
          "html", [](const Answer& answer) { return report_of(answer).html(answer.provenance); },
          unlocked)
      .def(
          "brief_html",
          [](const Answer& answer) { return report_of(answer).brief_html(answer.provenance); },
          unlocked)
      .def("take_matrix", [](Answer& answer) { return to_numpy(std::move(answer.matrix)); });
}

void bind_job(nb::module_& module) {
  nb::class_<Job>(module, "Job")
      .def(
          "__init__",
          [](Job* job, std::string_view command, const Answer* opened) {
            new (job)
                Job(commands::find_command(command), opened != nullptr ? opened->city : nullptr);
          },
          nb::arg("command"), nb::arg("city").none())
      .def("is_flag",
           [](Job& job, std::string_view name) {
             const commands::Option* option = job.options.find(name);
             return option != nullptr && option->kind == commands::Kind::flag;
           })
      .def("separator",
           [](Job& job, std::string_view name) {
             const commands::Option* option = job.options.find(name);
             return option != nullptr && option->separator != 0 ? std::string(1, option->separator)
                                                                : std::string();
           })
      .def("scenario_keywords",
           [](const Job& job) {
             std::vector<std::string> names;
             for (const commands::Option& option : job.options.all()) {
               if (option.take_for_scenario) {
                 names.insert(names.end(), {option.name, option.alias});
               }
             }
             std::erase(names, "");
             return names;
           })
      .def("run", run);
}

/// A forked child has none of its parent's threads, and OpenMP would wait for them for ever. So
/// they are ended before a fork, and each process starts its own when it next needs them.
void end_threads_before_forks() {
  pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
}

}  // namespace
}  // namespace cityties::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature
  using namespace cityties;
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  const nb::exception<DeviceError> device_error(module, "DeviceError", PyExc_RuntimeError);
  const nb::class_<Input> input(module, "Input");
  python::bind_answer(module);
  python::bind_job(module);
  module.def("array_input", python::array_input);
  module.def("table_input", python::table_input);
  module.def("read_as_ids", read_as_ids);
  module.def("names_destination_first", [](std::string_view first, std::string_view second) {
    return io::has_word(first, io::destination_words) || io::has_word(second, io::origin_words);
  });
  module.def("version", version);
  python::end_threads_before_forks();
}
