// The replies of OSRM's table service and Valhalla's matrix service, read a row at a time.

#include <nlohmann/json.hpp>

#include <array>
#include <cmath>
#include <fstream>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/pair_files.hpp"
#include "travel/geometry.hpp"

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
    if (path_ == "{message" || path_ == "{error") {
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
    reading_.clear_markers(times_);
    pairs_.add(std::vector(times_.size(), rows++), destinations_, times_);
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

/// Routers move a place to a road, but not as a rule to where another zone is.
void require_same_order(const Input& file, const Places& routed, const Zones& zones) {
  if (routed.size() != zones.file_ids.size() || routed.y.size() != routed.size() ||
      zones.places.empty() || zones.places.coordinates != Coordinates::degrees) {
    return;
  }
  const Places listed = routed.select(zones.file_rows);
  std::vector<std::uint32_t> astray;
  for (std::uint32_t zone = 0; const Nearest nearest : find_nearest(listed, zones.places)) {
    if (metres_between(position_of(listed, zone), position_of(zones.places, zone),
                       Coordinates::degrees) > 5 * nearest.metres + 300) {
      astray.push_back(zone);
    }
    ++zone;
  }
  if (astray.size() >= 2 && 10 * astray.size() > listed.size()) {
    refuse(
        "{} has the places of other zones where {} has {}. Sort the zones as they were sent to the "
        "router.",
        file.string(), zones.file.string(), quote_some(pick(zones.ids, astray)));
  }
}

}  // namespace

std::string read_router_json(const PairReading& reading, const Input& file, const Zones& zones,
                             PairTable& pairs) {
  RowGatherer gatherer(reading, file, pairs);
  Json::sax_parse(std::ifstream(file.path()), &gatherer);
  if (gatherer.rows != reading.zones.ids().size()) {
    refuse(
        "{} has {} rows of 'durations' or 'sources_to_targets', but there are {} zones.{} Give "
        "OSRM's or "
        "Valhalla's reply from every zone to every zone.",
        file.string(), gatherer.rows, reading.zones.ids().size(), gatherer.complaint);
  }
  for (const Places& routed : gatherer.ends) {
    require_same_order(file, routed, zones);
  }
  return "a router's reply, in the zones' order";
}

}  // namespace cityties::io
