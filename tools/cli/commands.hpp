#pragma once

#include "cli/arguments.hpp"

namespace cityties::cli {

void run_command(const CommonArguments& common, const DemoArguments& arguments);
void run_command(const CommonArguments& common, const TiesArguments& arguments);
void run_command(const CommonArguments& common, const MatrixArguments& arguments);

}  // namespace cityties::cli
