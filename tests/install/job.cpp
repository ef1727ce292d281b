// Counts ties from files, reports them, and finds communities through a plug-in.

#include <cityties/communities.hpp>
#include <cityties/files.hpp>
#include <cityties/report.hpp>
#include <cityties/ties.hpp>

#include <cmath>
#include <exception>
#include <fstream>
#include <iostream>

int main() try {
  using namespace cityties;
  std::ofstream("zones.csv") << "id,population\na,1\nb,1\n";
  std::ofstream("times.csv") << "from_id,to_id,travel_time\na,b,10\nb,a,10\n";
  const Context context;
  const Zones zones = read_zones(context, "zones.csv");
  const TravelTimes times = read_times(context, "times.csv", zones).stored.times;
  const Ties ties =
      count_ties(context, times, zones.population, {.budgets = {std::chrono::minutes(10)}});
  const analysis::City city(context, {.zones = "zones.csv", .times = "times.csv"});
  const report::Report report(
      analysis::ties(context, city, {.budgets = {std::chrono::minutes(10)}}));
  const SocialCity town{"town", {4, {{0, 1}, {1, 2}, {2, 3}}}};

  // Each of two people makes half a tie, and a chain of four falls into two pairs.
  const bool is_right = std::abs(ties.budgets[0].total - 1) < 1e-9 &&
                        report.html().find("2 people in 2 zones") != std::string::npos &&
                        find_communities(context, {&town, 1})[0].blocks.size() == 2;
  return is_right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
