#pragma once

#include "cli/arguments.hpp"

namespace cityties::cli {

class Run;

void run_command(const CommonArguments& given, DemoArguments arguments);
void run_command(const CommonArguments& common, TiesArguments arguments);
void run_command(const CommonArguments& common, MatrixArguments arguments);
void run_command(const CommonArguments& common, CompareArguments arguments);
void run_command(const CommonArguments& common, SimulateArguments arguments);
void run_command(const CommonArguments& common, FitArguments arguments);
void run_command(const CommonArguments& common, EmbedArguments arguments);
void run_command(const CommonArguments& common, LocateArguments arguments);
void run_command(const CommonArguments& common, SpreadArguments arguments);
void run_command(const CommonArguments& common, PolycentricityArguments arguments);
void run_command(const CommonArguments& common, CommunityArguments arguments);

/// The arguments must have a budget and named scenarios.
void run_comparison(Run& run, const CompareArguments& arguments);

}  // namespace cityties::cli
