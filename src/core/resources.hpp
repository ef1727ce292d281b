#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "cityties/context.hpp"

namespace cityties {

inline constexpr int max_threads = 4096;

/// These return the context's limits, with the machine's own filled in where it sets none.
int thread_count(const Context& context);
std::size_t memory_limit(const Context& context);

/// Refuses, with the estimate, if `what` needs more than the context allows.
void require_memory(const Context& context, double bytes, std::string_view what);

/// Returns a copy of the context with no more threads than fit in memory, and with the memory that
/// is left for them. Refuses if not even one thread fits.
Context fit_to_memory(const Context& context, double shared_bytes, double bytes_per_thread);

void report_progress(const Context& context, std::string_view task, double done);
void note(const Context& context, std::string_view text);
void warn(const Context& context, std::string_view text);

/// Returns a copy of the context through which several threads may send notes and warnings at once.
Context for_threads(const Context& context);

/// Reads a size such as "512MB" or "8GiB".
std::size_t parse_bytes(std::string_view text);
std::string format_bytes(double bytes);

}  // namespace cityties
