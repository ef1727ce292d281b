#pragma once

// Every role that a column can have, with its documented names. `given` is the name that the user
// gave for it, or empty.

#include <string>

#include "io/readers/columns.hpp"

namespace cityties::io::roles {

/// One that has no usual name, and is read only if its option names it.
Role named_by(const std::string& option, const std::string& meaning, const std::string& given);

Role zone_id(const std::string& given);
/// Of streets' nodes and of stations. No option names it.
Role junction_id();
/// Of the nodes of flows, visits and journeys.
Role node_id(const std::string& given);
Role place_name();

Role population(const std::string& given);
Role area(const std::string& given);

EndRoles longitude_and_latitude();
EndRoles easting_and_northing();

EndRoles origin_and_destination(const std::string& origin, const std::string& destination);
Role travel_time(const std::string& given);
Role percentile();
Role direction();

Role flow(const std::string& given);
Role flow_day(const std::string& given);
Role cases(const std::string& given);
Role distance(const std::string& given);
Role distance_weight(const std::string& given);

EndRoles user_and_place(const std::string& user, const std::string& place);
Role visit_count(const std::string& given);

Role journey_count(const std::string& given);
Role journey_day(const std::string& given);
Role journey_hour(const std::string& given);
Role histogram_station(const std::string& given);
Role histogram_id();

Role tie_weight(const std::string& given);
Role city(const std::string& given);
Role member();
Role community();
Role fitted_city(const std::string& given);

}  // namespace cityties::io::roles
