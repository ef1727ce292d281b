#pragma once

// Parts of the summaries of several analyses.

#include <string>
#include <string_view>
#include <vector>

#include "cityties/statistics.hpp"
#include "report/contents.hpp"

namespace cityties::report {

std::string_view name_of(Device device);

/// An object for each row. Whole numbers have no decimal point.
Json rows_json(const DataTable& table);

/// The rows of one of a result's tables; none if it has no such table.
Json rows_json(const analysis::Tables& tables, const std::string& name);

Json line_json(const LineFit& line);
Json interval_json(Interval interval);

/// A table for the terminal, with the first column to the left and the rest to the right.
std::string aligned(const std::vector<Row>& rows);

}  // namespace cityties::report
