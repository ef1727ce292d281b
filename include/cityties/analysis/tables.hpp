#pragma once

#include <functional>
#include <map>
#include <string>

#include "cityties/data_table.hpp"

namespace cityties::analysis {

/// A result's tables by name: "zones" is what the command writes as zones.csv. A table is made when
/// its function is called, and the result must still exist then.
using Tables = std::map<std::string, std::function<DataTable()>>;

}  // namespace cityties::analysis
