// The replies of OSRM's table service and Valhalla's matrix service, read a row at a time.

#include <nlohmann/json.hpp>

#include <array>
#include <cmath>
#include <fstream>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/readers/pair_files.hpp"
#include "io/readers/place_checks.hpp"

namespace cityties::io {
namespace {

using Json = nlohmann::json;

/// Follows the path to each value, such as "durations[[" or "sources_to_targets[[{time".
class RowGatherer final : public nlohmann::json_sax<Json> {
 public:
  RowGatherer(const PairReading& reading, const Input& file, PairTable& pairs)
      : reading_(reading),
        file_(file),
        pairs_(pairs),
        destinations_(indices_below(reading.zones.ids().size())) {}

  std::uint32_t rows = 0;
  /// Where it put the origins and the destinations, if it says.
  std::array<Places, 2> ends;
  /// How far it moved each of those to reach a road, if it says.
  std::array<std::vector<double>, 2> metres_moved;
  /// What a router says of its own failure.
  std::string complaint;

  bool null() override { return take(NAN); }
  bool number_integer(number_integer_t value) override { return take(static_cast<double>(value)); }
  bool number_unsigned(number_unsigned_t value) override {
    return take(static_cast<double>(value));
  }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return take(value); }
  bool boolean(bool /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }

  bool string(string_t& text) override {
    if (path_ == "{message" || path_ == "{error" || path_ == "{error{message") {
      complaint = fmt::format(" It says: '{:.200}'.", text);
    }
    return true;
  }

  bool start_object(std::size_t /*size*/) override { return enter('{'); }
  bool start_array(std::size_t /*size*/) override { return enter('['); }
  bool end_object() override { return leave(); }

  bool key(string_t& name) override {
    path_.replace(starts_.back() + 1, std::string::npos, name);
    return note_path();
  }

  bool end_array() override {
    if (at_time_ || path_ == "{sources_to_targets[[") {
      finish_row();
    }
    return leave();
  }

  bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    refuse("{} is not whole JSON: {:.200}. Save the reply again.", file_.string(), error.what());
  }

 private:
  bool enter(char bracket) {
    starts_.push_back(path_.size());
    path_ += bracket;
    return note_path();
  }

  bool leave() {
    path_.resize(starts_.back());
    starts_.pop_back();
    return note_path();
  }

  /// OSRM's, Valhalla's concise, and Valhalla's verbose.
  bool note_path() {
    at_time_ = path_ == "{durations[[" || path_ == "{sources_to_targets{durations[[" ||
               path_ == "{sources_to_targets[[{time";
    return true;
  }

  bool take(double time) {
    if (at_time_) {
      times_.push_back(time);
    } else if (path_.ends_with("{location[") || path_.ends_with("{lon") ||
               path_.ends_with("{lat")) {
      take_coordinate(time);
    } else if (path_ == "{sources[{distance" || path_ == "{destinations[{distance") {
      metres_moved[path_.starts_with("{sources") ? 0 : 1].push_back(time);
    }
    return true;
  }

  void take_coordinate(double degrees) {
    const bool is_origin = path_.starts_with("{sources[");
    if (is_origin || path_.starts_with("{destinations[") || path_.starts_with("{targets[")) {
      Places& places = ends[is_origin ? 0 : 1];
      const bool is_latitude =
          path_.ends_with('[') ? places.x.size() > places.y.size() : path_.ends_with("lat");
      (is_latitude ? places.y : places.x).push_back(degrees);
    }
  }

  void finish_row() {
    if (times_.size() != destinations_.size() || rows == destinations_.size()) {
      refuse(
          "{}: row {} has {} times, but there are {} zones. Route from every zone to every zone, "
          "in their order.",
          file_.string(), rows + 1, times_.size(), destinations_.size());
    }
    reading_.add_row(rows++, destinations_, times_, pairs_);
    times_.clear();
    report_progress(reading_.context, "Reading times", 1.0 * rows / destinations_.size());
  }

  const PairReading& reading_;
  const Input& file_;
  PairTable& pairs_;
  std::vector<std::uint32_t> destinations_;
  std::vector<double> times_;
  std::string path_;
  /// Where each open bracket is in the path.
  std::vector<std::size_t> starts_;
  bool at_time_ = false;
};

}  // namespace

std::string read_router_json(const PairReading& reading, const Source& source, const Zones& zones,
                             PairTable& pairs) {
  const Input& file = source.input;
  RowGatherer gatherer(reading, file, pairs);
  if (source.packing == Packing::none) {
    Json::sax_parse(std::ifstream(file.path()), &gatherer);
  } else {
    Json::sax_parse(open_bytes(source)->read_all(), &gatherer);
  }
  if (gatherer.rows == 0 && !gatherer.complaint.empty()) {
    refuse("{} is a router's error, not its times.{} Mend the request, and save the new reply.",
           file.string(), gatherer.complaint);
  }
  if (gatherer.rows != reading.zones.ids().size()) {
    refuse(
        "{} has {} rows of 'durations' or 'sources_to_targets', but there are {} zones. Give "
        "OSRM's "
        "or Valhalla's reply from every zone to every zone.",
        file.string(), gatherer.rows, reading.zones.ids().size());
  }
  for (std::size_t end = 0; end < gatherer.ends.size(); ++end) {
    check_routed_places(reading.context, file, zones, gatherer.ends[end],
                        gatherer.metres_moved[end]);
  }
  return "a router's reply, in the zones' order";
}

}  // namespace cityties::io
