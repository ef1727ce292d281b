#include "io/readers/roles.hpp"

#include "io/formats/numbers.hpp"
#include "io/readers/calendar.hpp"

namespace cityties::io::roles {
namespace {

constexpr const char* count_words =
    "count counts trips journeys users passengers riders visits checkins weight weights freq "
    "frequency";
constexpr const char* day_words = "date day days timestamp datetime";

bool is_unexplained_number(std::string_view name, std::string_view cell) {
  return measure_in_name(name) == Measure::unknown && is_number(cell);
}

bool is_day(std::string_view name, std::string_view cell) {
  constexpr std::size_t iso_length = 10;
  const bool is_date = cell.size() >= iso_length && is_number(cell.substr(0, 4)) &&
                       is_weekend(cell.substr(0, iso_length)).has_value();
  const bool names_a_day = !is_number(cell) && is_weekend(cell).has_value();
  return is_date || names_a_day || has_word(name, "dow downo wday");
}

}  // namespace

Role named_by(const std::string& option, const std::string& meaning, const std::string& given) {
  return {meaning, {}, option, given};
}

Role zone_id(const std::string& given) {
  return {"ids", {"id zone_id zone taz geoid id_hex hex_id h3 code osmid"}, "id_column", given};
}

Role junction_id() {
  return {"ids", {"id osmid node_id node station_id stop_id station", "name"}};
}

Role node_id(const std::string& given) {
  return {"ids",
          {"id node node_id place zone_id zone station_id stop_id station code geoid", "name"},
          "id_column",
          given};
}

Role place_name() {
  return {"names", {"name", "station_name", "stop_name"}};
}

Role population(const std::string& given) {
  return {"people",
          {"population pop total_population totpop people residents"},
          "population_column",
          given};
}

Role area(const std::string& given) {
  return {"square kilometres", {"area_km2 area_km² area_sq_km km2"}, "area_column", given};
}

EndRoles longitude_and_latitude() {
  return {{{"longitudes", {"lon longitude lng long stop_lon"}, "x_column"},
           {"latitudes", {"lat latitude lat lat stop_lat"}, "y_column"}}};
}

EndRoles easting_and_northing() {
  return {{{"eastings", {"x easting", "point_x"}, "x_column"},
           {"northings", {"y northing", "point_y"}, "y_column"}}};
}

EndRoles origin_and_destination(const std::string& origin, const std::string& destination) {
  return {{{"origins",
            {"origin from_id origin_id from source source u from_node_id a_node node_1 id_1 "
             "numeric_id_1 src origin origin_station entry_station start_station tap_in "
             "from_stop_id from_station_id from_station"},
            "origin_column",
            origin},
           {"destinations",
            {"destination to_id destination_id to target destination v to_node_id b_node node_2 "
             "id_2 numeric_id_2 dst dest destination_station exit_station end_station tap_out "
             "to_stop_id to_station_id to_station"},
            "destination_column",
            destination}}};
}

Role travel_time(const std::string& given) {
  return {.meaning = "times",
          .names = {"travel_time travel_time# travel_time_p# total_time time duration hours "
                    "minutes mins seconds secs"},
          .option = "time_column",
          .given = given,
          .measure = Measure::time};
}

Role percentile() {
  return {"percentiles", {"percentile"}};
}

Role direction() {
  return {
      "directions",
      {"oneway is_oneway directed is_directed two_way is_two_way bidirectional is_bidirectional "
       "both_ways"}};
}

Role flow(const std::string& given) {
  return {.meaning = "flows",
          .names = {"flow flows outflow count trips commuters weight volume value"},
          .option = "flow_column",
          .given = given,
          .measure = Measure::count};
}

Role flow_day(const std::string& given) {
  return {.meaning = "days of flows that would be added up",
          .option = "day_column",
          .given = given,
          .suspect_words = std::string(day_words) + " week month year",
          .is_suspect_cell = is_day};
}

Role cases(const std::string& given) {
  return {.meaning = "cases",
          .names = {"cases"},
          .option = "cases_column",
          .given = given,
          .measure = Measure::cases};
}

Role distance(const std::string& given) {
  return {"distances", {"distance dissimilarity dist"}, "distance_column", given};
}

Role distance_weight(const std::string& given) {
  return {.meaning = "weights",
          .names = {"weight weights w"},
          .option = "weight_column",
          .given = given,
          .suspect_words = count_words};
}

EndRoles user_and_place(const std::string& user, const std::string& place) {
  return {
      {{"users", {"user_id person_id device_id uid", "user person visitor"}, "user_column", user},
       {"places",
        {"place_id location_id venue_id", "place location venue cell node"},
        "place_column",
        place}}};
}

Role visit_count(const std::string& given) {
  return {.meaning = "counts of visits",
          .names = {"visits count checkins visited n value"},
          .option = "count_column",
          .given = given,
          .suspect_words = count_words,
          .is_suspect_cell = is_unexplained_number};
}

Role journey_count(const std::string& given) {
  return {.meaning = "counts of journeys",
          .names = {"count counts journeys trips flow flows passengers n total volume weight"},
          .option = "count_column",
          .given = given,
          .suspect_words = std::string(count_words) + " flow flows volume commuters",
          .is_suspect_cell = is_unexplained_number};
}

Role journey_day(const std::string& given) {
  // A record often has several of these, which all tell the same day.
  return {.meaning = "days",
          .names = {"date", "day", "service_date", "timestamp", "datetime", "tap_out_time",
                    "exit_time", "tap_in_time", "entry_time", "start_time", "end_time", "tap_time",
                    "weekday", "day_of_week"},
          .option = "day_column",
          .given = given,
          .suspect_words = std::string(day_words) + " daytype weekend",
          .is_suspect_cell = is_day};
}

Role journey_hour(const std::string& given) {
  return {"hours", {"hour", "time"}, "hour_column", given};
}

Role histogram_station(const std::string& given) {
  return {"stations",
          {"node node_id", "station", "id", "station_id stop_id", "name"},
          "destination_column",
          given};
}

Role histogram_id() {
  return {"ids", {"station_id", "id"}};
}

Role tie_weight(const std::string& given) {
  return {.meaning = "weights",
          .names = {"weight weights w count n value"},
          .option = "weight_column",
          .given = given,
          .suspect_words = std::string(count_words) + " mentions strength sign",
          .is_suspect_cell = is_unexplained_number};
}

Role city(const std::string& given) {
  return {"cities", {"city"}, "city_column", given};
}

Role member() {
  return {"people", {"node node_id user", "id"}};
}

Role community() {
  return {"communities", {"community cluster group module"}};
}

Role fitted_city(const std::string& given) {
  return {"ids", {"city", "id", "name"}, "id_column", given};
}

}  // namespace cityties::io::roles
