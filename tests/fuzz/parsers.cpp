#include "fuzz/parsers.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "cityties/files.hpp"
#include "cityties/speed_model.hpp"
#include "cityties/surrogate.hpp"
#include "core/resources.hpp"
#include "io/formats/npy.hpp"
#include "io/readers/calendar.hpp"
#include "runtime/checkpoint.hpp"

namespace cityties::test {
namespace {

namespace fs = std::filesystem;

void require(bool holds) {
  if (!holds) {
    throw std::logic_error("A parser accepted something unsound.");
  }
}

struct Scratch {
  Scratch() { fs::create_directories(folder); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }

  fs::path folder = fs::temp_directory_path() / fmt::format("cityties-fuzz-{}", getpid());
};

const fs::path& scratch() {
  static const Scratch made;
  return made.folder;
}

fs::path write(const fs::path& file, std::string_view bytes) {
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

/// The first byte picks the kind of option.
void parse_option(std::string_view bytes) {
  const std::string_view text = bytes.substr(bytes.empty() ? 0 : 1);
  switch (bytes.empty() ? 0 : bytes[0]) {
    case 'r': {
      const std::vector<Duration> range = parse_duration_range(text);
      return require(!range.empty() && std::ranges::is_sorted(range));
    }
    case 's':
      return require(std::ranges::all_of(parse_speeds(text),
                                         [](double speed) { return std::isfinite(speed); }));
    case 'l':
      return require(!parse_layout(text).empty());
    case 'b':
      return require(parse_bytes(text) > 0);
    case 't':
      static_cast<void>(io::is_weekend(io::day_part(text)));
      return require(io::hour_of(text).value_or(0) < 24);
    default:
      const Duration duration = parse_duration(text);
      return require(duration >= Duration() && duration <= max_duration);
  }
}

void parse_array(std::string_view bytes) {
  const Array array = io::parse_npy(bytes, "array");
  std::visit(
      [&](auto values) {
        require(values.size() == array.rows * array.columns &&
                reinterpret_cast<const char*>(values.data() + values.size()) <=
                    bytes.data() + bytes.size());
      },
      array.values);
}

/// A checkpoint of three sums after five rows, with `damage` written over it unless that is null.
std::string resume_from(const std::string_view* damage) {
  const Context context{.checkpoint_folder = scratch()};
  std::vector<std::uint64_t> sums{7, 8, 9};
  Pass pass{};
  pass.rows = 10;
  pass.sums = sums;
  pass.identify = [](Fingerprint& /*job*/) {};
  Checkpoint checkpoint(context, pass);
  checkpoint.save(5);
  std::ostringstream saved;
  saved << std::ifstream(checkpoint.file_used(), std::ios::binary).rdbuf();
  if (damage != nullptr) {
    write(checkpoint.file_used(), *damage);
    const std::uint32_t rows = checkpoint.resume();
    require(rows == 5 ? sums == std::vector<std::uint64_t>{7, 8, 9}
                      : rows == 0 && sums == std::vector<std::uint64_t>(3));
    if (rows == 0) {
      throw InputError("damaged");
    }
  }
  return saved.str();
}

void parse_zones(std::string_view bytes) {
  const Zones zones =
      read_zones({.threads = 1}, write(scratch() / "zones.csv", std::string("\n#\n").append(bytes)),
                 {.needs_places = Need::if_present});
  require(zones.ids.size() == zones.population.size() &&
          std::ranges::all_of(zones.population,
                              [](double people) { return people >= 0 && std::isfinite(people); }));
}

void parse_times(std::string_view bytes) {
  Zones zones{.file = "zones"};
  zones.ids = zones.file_ids = {"a", "b"};
  zones.file_rows = {0, 1};
  const TimesFile file =
      read_times({.threads = 1}, write(scratch() / "times", std::string("\n").append(bytes)), zones,
                 {.columns = {.unit = std::chrono::seconds(1)}, .missing_is_unreachable = true});
  require(file.stored.times.zones() == 2 && file.stored.pairs_present <= 4);
}

std::string small_array() {
  const std::string header = "{'descr': '<u2', 'fortran_order': False, 'shape': (2, 2), }";
  return std::string("\x93NUMPY\1\0\x76\0", 10) + fmt::format("{:<117}\n", header) + "aabbccdd";
}

}  // namespace

bool Parser::accepts(std::string_view bytes) const {
  try {
    parse(bytes);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

const std::vector<Parser>& parsers() {
  static const std::vector<Parser> all{
      {"options",
       parse_option,
       {"d2.43h", "r5min:2h:90s", "s4,15,33", "s25mph", "luniform:45km+2*gaussian:4km@10,-5",
        "lcentres:4:3km", "b8GiB", "t2014-01-20 08:15"}},
      {"npy", parse_array, {small_array()}},
      {"checkpoint", [](std::string_view bytes) { resume_from(&bytes); }, {resume_from(nullptr)}},
      {"zones",
       parse_zones,
       {"Title\n\nid;Population;lon;lat\n\"a\";1.234,5;1,5;2\r\nb;2;3;4\n",
        "id,pop\n1,a,2\n2,b,3\n", "id pop\n1 2\n2 3\nTotal 5\n\n\"A note\"\n"}},
      {"times",
       parse_times,
       {",a,b\na,0,1\nb,2,NA\n", "origin,destination,percentile,time_s\na,b,50,3\nb,a,50,-1\n",
        R"({"durations":[[0,1.5],[null,0]]})"}}};
  return all;
}

}  // namespace cityties::test
