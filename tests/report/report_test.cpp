#include "cityties/report.hpp"

#include <gtest/gtest.h>

#include "support/scratch_folder.hpp"

namespace cityties::report {
namespace {

Report report_of_two_people(const test::ScratchFolder& folder, bool illustrated = true) {
  const analysis::CityRequest city{
      .zones = folder.write("people.csv", "id,population,x,y\na,1,0,0\nb,1,900,0\n"),
      .speeds = {5}};
  return Report(analysis::ties(
      {}, city, {.budgets = {std::chrono::hours(1)}, .options = {.illustrated = illustrated}}));
}

TEST(Report, SavesTheFolderThatTheCommandWrites) {
  const test::ScratchFolder folder;
  const Report report = report_of_two_people(folder);
  EXPECT_NE(report.text().find("2 people in 2 zones"), std::string::npos);
  EXPECT_NE(report.summary().find(R"("command": "ties")"), std::string::npos);
  report.save({}, {.folder = folder.path() / "out"});
  for (const char* name :
       {"report.html", "summary.json", "zones.csv", "curve.csv", "zones.geojson"}) {
    EXPECT_TRUE(std::filesystem::exists(folder.path() / "out" / name)) << name;
  }
}

TEST(Report, LeavesOutTheFiguresThatWereNotWorkedOut) {
  const test::ScratchFolder folder;
  EXPECT_NE(report_of_two_people(folder, /*illustrated=*/false).html().find("2 people"),
            std::string::npos);
}

TEST(Report, DoesNotReplaceAFileOfTheUsers) {
  const test::ScratchFolder folder;
  const std::filesystem::path own = folder.write("zones.csv", "mine");
  EXPECT_THROW(report_of_two_people(folder).save({}, {.folder = folder.path()}), InputError);
  EXPECT_EQ(std::filesystem::file_size(own), 4);
}

}  // namespace
}  // namespace cityties::report
