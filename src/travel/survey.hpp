#pragma once

// What a matrix and a table of pairs have in common: a survey of their times decides how the
// kernels get them.

#include <cstdint>
#include <functional>
#include <memory>

#include "cityties/stored_times.hpp"
#include "cpu/stored_times.hpp"
#include "travel/source.hpp"

namespace cityties {

/// Calls add_row(row, survey) for each row, on several threads, and merges what they find.
cpu::Survey survey_rows(const Context& context, std::uint32_t rows,
                        const std::function<void(std::uint32_t, cpu::Survey&)>& add_row);

/// The narrowest type that holds the surveyed times exactly.
TimeScale choose_scale(const cpu::Survey& survey, Duration unit, bool single_precision);

[[noreturn]] void refuse_negative(std::uint32_t origin, std::uint32_t destination, double time);

/// `own_times` of the surveyed times are on the diagonal.
StoredTimes describe(const std::shared_ptr<const TravelSource>& source, const cpu::Survey& survey,
                     std::uint64_t own_times);

/// Sets the time of a zone to itself to 0 if the row gives none.
void default_own_time(TimeType type, std::uint32_t origin, Range destinations, void* row);

}  // namespace cityties
