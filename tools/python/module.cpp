// cityties._core runs a command in this process, on inputs that may be in memory, and captures its
// results. The package around it only turns arguments into words, and sheets into data frames.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <chrono>

#include "cli/commands.hpp"
#include "cli/run.hpp"
#include "core/refuse.hpp"
#include "core/vectors.hpp"

namespace nb = nanobind;

namespace cityties::python {
namespace {

Input array_input(const std::string& name,
                  const nb::ndarray<nb::ro, nb::ndim<2>, nb::device::cpu, nb::any_contig>& given) {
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
                std::make_shared<std::decay_t<decltype(given)>>(given)}};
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
  cli::ProgressMeter meter_{[](const std::string& text) { PySys_WriteStderr("%s", text.c_str()); },
                            true};
};

cli::Capture run(const std::vector<std::string>& words,
                 const std::map<std::string, Input>& in_memory, bool shows_progress) {
  std::optional<cli::Arguments> arguments = cli::parse_arguments(words);
  if (!arguments) {
    refuse("Help comes from help(), or from the cityties command.");
  }
  cli::Capture capture;
  Watcher watcher(shows_progress);
  cli::CommonArguments& common = arguments->common;
  common.capture = &capture;
  common.context.progress = std::ref(watcher);
  const nb::gil_scoped_release others_may_run;
  std::visit(
      [&](auto& command) {
        for (Input* input : command.inputs()) {
          if (const auto held = in_memory.find(input->string()); held != in_memory.end()) {
            *input = held->second;
          }
        }
        cli::run_command(common, command);
      },
      arguments->command);
  return capture;
}

nb::dict sheet_of(const cli::Capture& capture, const std::string& name) {
  nb::dict columns;
  for (DataTable sheet = capture.sheets.at(name)(); DataTable::Column& column : sheet.columns) {
    columns[column.name.c_str()] =
        column.texts.empty() ? to_numpy(std::move(column.numbers)) : nb::cast(column.texts);
  }
  return columns;
}

std::string html_of(const cli::Capture& capture) {
  std::string html;
  capture.page().write([&](std::string_view text) { html += text; });
  return html;
}

}  // namespace
}  // namespace cityties::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature
  using namespace cityties;
  using cli::Capture;
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  const nb::exception<DeviceError> device_error(module, "DeviceError", PyExc_RuntimeError);
  const nb::class_<Input> input(module, "Input");
  nb::class_<Capture>(module, "Capture")
      .def_ro("summary", &Capture::summary)
      .def_ro("table", &Capture::table)
      .def("names",
           [](const Capture& capture) {
             return collect<std::string>(capture.sheets,
                                         [](const auto& sheet) { return sheet.first; });
           })
      .def("sheet", python::sheet_of)
      .def("html", python::html_of, nb::call_guard<nb::gil_scoped_release>())
      .def("take_matrix",
           [](Capture& capture) { return python::to_numpy(std::move(capture.matrix)); });
  module.def("array_input", python::array_input);
  module.def("table_input", python::table_input);
  module.def("run", python::run);
  module.def("version", version);
}
