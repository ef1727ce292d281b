#include <gtest/gtest.h>

#include <filesystem>

#include "cityties/analysis.hpp"
#include "cityties/row_source.hpp"
#include "support/scratch_folder.hpp"

namespace cityties::analysis {
namespace {

using namespace std::chrono_literals;

/// Three people live on a road, and neighbours are ten minutes apart.
class RoadCity : public testing::Test {
 protected:
  [[nodiscard]] CityRequest request() const { return {.zones = zones, .times = times}; }

  const test::ScratchFolder folder;
  const Context context;
  const Input zones =
      folder.write("zones.csv", "id,population,later,side\na,1,1,west\nb,1,0,west\nc,1,1,east\n");
  const Input times = folder.write("times.csv",
                                   "from_id,to_id,travel_time,express_min\na,b,10,10\nb,a,10,10\nb,"
                                   "c,10,10\nc,b,10,10\na,c,20,5\nc,a,20,5\n");
};

// The nearest person in reach gives half a tie, and the next a third. So within 10 minutes a and c
// make 1/2 each, and b makes 1/2 + 1/3. Within 20 minutes all three make 1/2 + 1/3.
constexpr double within_10_min = 0.5 + 0.5 + 5.0 / 6;
constexpr double within_20_min = 2.5;

TEST_F(RoadCity, AnswersManyQuestionsAfterItsFilesAreGone) {
  const City city(context, request());
  std::filesystem::remove(times.path());
  EXPECT_NEAR(ties(context, city, {.budgets = {10min}}).total(), within_10_min, 1e-9);
  EXPECT_NEAR(ties(context, city, {.budgets = {20min}}).total(), within_20_min, 1e-9);
  EXPECT_EQ(matrix(context, city, {.options = {.kind = MatrixKind::times}}).values,
            (std::vector<double>{0, 10, 20, 10, 0, 10, 20, 10, 0}));
}

TEST_F(RoadCity, GroupsAreChosenWithTheQuestion) {
  const City city(context, request());
  const Study study = ties(context, city, {.budgets = {10min}, .options = {.by = "side"}});
  const DataTable groups = tables(study).at("groups")();
  EXPECT_EQ(groups.columns[0].texts, (std::vector<std::string>{"east", "west"}));
  EXPECT_EQ(groups.numbers("population"), (std::vector<double>{1, 2}));
  EXPECT_FALSE(tables(ties(context, city, {.budgets = {10min}})).contains("groups"));
}

TEST_F(RoadCity, EachScenarioHasItsOwnColumns) {
  const Study study =
      compare(context, City(context, request()),
              {.budgets = {10min},
               .scenarios = {{.time_column = "express_min"}, {.population_column = "later"}}});
  EXPECT_NEAR(study.total(), within_10_min, 1e-9);
  EXPECT_NEAR(study.scenarios[0].ties.budgets[0].total, within_20_min, 1e-9);
  EXPECT_EQ(study.scenarios[1].ties.budgets[0].total, 0);
  EXPECT_EQ(study.scenarios[1].name, "later");

  // With the express, a and c reach one more person each, and b slips down their order of search.
  const Impact impact = whole_impact(study, 0, study.scenarios[0]);
  EXPECT_EQ(impact.outgoing.gaining.zones, 2);
  EXPECT_EQ(impact.outgoing.losing.zones, 0);
  EXPECT_EQ(impact.incoming.losing.people, 1);
  EXPECT_NEAR(impact.reachable.percent(), 50, 1e-9);
}

TEST_F(RoadCity, ACutOffIsCheckedForEachBudget) {
  const Input cut_off =
      folder.write("cut.csv", "from_id,to_id,travel_time\na,b,10\nb,a,10\nb,c,10\nc,b,10\n");
  const City city(context, {.zones = zones, .times = cut_off});
  EXPECT_NEAR(ties(context, city, {.budgets = {10min}}).total(), within_10_min, 1e-9);
  try {
    ties(context, city, {.budgets = {20min}});
    FAIL() << "A budget past the cut-off was accepted.";
  } catch (const InputError& error) {
    EXPECT_EQ(error.options(), std::vector<std::string>{"missing"});
  }
}

class Road : public RowSource {
 public:
  explicit Road(std::size_t zones) : zones_(zones) {}
  [[nodiscard]] std::size_t zones() const override { return zones_; }
  [[nodiscard]] Duration unit() const override { return 10min; }
  void write_row(std::size_t origin, std::span<double> times) const override {
    for (std::size_t zone = 0; zone < zones_; ++zone) {
      times[zone] = static_cast<double>(std::max(zone, origin) - std::min(zone, origin));
    }
  }

 private:
  std::size_t zones_;
};

TEST_F(RoadCity, TakesTheCallersOwnTimes) {
  const auto with_road = [&](std::size_t length) {
    return City(context, {.zones = zones,
                          .own_times = times_from_rows(context, std::make_shared<Road>(length))});
  };
  EXPECT_NEAR(ties(context, with_road(3), {.budgets = {10min}}).total(), within_10_min, 1e-9);
  EXPECT_THROW(with_road(4), InputError);
}

}  // namespace
}  // namespace cityties::analysis
