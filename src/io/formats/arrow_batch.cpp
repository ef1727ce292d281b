#include "io/formats/arrow_batch.hpp"

#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <arrow/scalar.h>
#include <arrow/type.h>
#include <fmt/compile.h>

#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include "core/refuse.hpp"
#include "core/text.hpp"
#include "io/formats/numbers.hpp"

namespace cityties::io {
namespace {

constexpr double blank = std::numeric_limits<double>::quiet_NaN();

/// [arrow::TimeUnit]
constexpr std::array<std::int64_t, 4> ticks_per_second{1, 1000, 1'000'000, 1'000'000'000};

template <class... Type, class Visit>
bool visit_as_any_of(const arrow::Array& array, const Visit& visit) {
  const auto try_type = [&]<class ArrowType>(const ArrowType*) {
    const bool matches = array.type_id() == ArrowType::type_id;
    if (matches) {
      visit(std::span(array.data()->GetValues<typename ArrowType::c_type>(1), array.length()));
    }
    return matches;
  };
  return (try_type(static_cast<const Type*>(nullptr)) || ...);
}

/// If the array holds plain numbers, calls `visit` with a span of them, nulls' slots included.
template <class Visit>
bool visit_numbers(const arrow::Array& array, const Visit& visit) {
  return visit_as_any_of<arrow::Int8Type, arrow::UInt8Type, arrow::Int16Type, arrow::UInt16Type,
                         arrow::Int32Type, arrow::UInt32Type, arrow::Int64Type, arrow::UInt64Type,
                         arrow::FloatType, arrow::DoubleType>(array, visit);
}

template <class T>
double to_double(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return as_written(value);
  } else {
    return static_cast<double>(value);
  }
}

/// Arrow keeps a zoned time in UTC, whose day and hour would not be the local ones.
void write_time(const arrow::TimestampArray& times, std::int64_t row, std::string& text) {
  const auto& type = static_cast<const arrow::TimestampType&>(*times.type());
  if (!type.timezone().empty() && type.timezone() != "UTC") {
    refuse(
        "A column of times has the zone {}. Give local times without one, as tz_localize(None) "
        "does.",
        type.timezone());
  }
  const std::chrono::sys_seconds time(
      std::chrono::seconds(times.Value(row) / ticks_per_second[type.unit()]));
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(time - day);
  fmt::format_to(std::back_inserter(text), FMT_COMPILE("{}-{:02}-{:02} {:02}:{:02}:{:02}"),
                 int{date.year()}, unsigned{date.month()}, unsigned{date.day()},
                 clock.hours().count(), clock.minutes().count(), clock.seconds().count());
}

/// None unless the array holds strings or binary values.
std::optional<std::string_view> bytes_at(const arrow::Array& array, std::int64_t row) {
  if (array.IsNull(row)) {
    return std::string_view();
  }
  if (array.type_id() == arrow::Type::DICTIONARY) {
    const auto& coded = static_cast<const arrow::DictionaryArray&>(array);
    return bytes_at(*coded.dictionary(), coded.GetValueIndex(row));
  }
  if (array.type_id() == arrow::Type::EXTENSION) {
    return bytes_at(*static_cast<const arrow::ExtensionArray&>(array).storage(), row);
  }
  if (arrow::is_binary_like(array.type_id())) {
    return static_cast<const arrow::BinaryArray&>(array).GetView(row);
  }
  if (arrow::is_large_binary_like(array.type_id())) {
    return static_cast<const arrow::LargeBinaryArray&>(array).GetView(row);
  }
  if (arrow::is_binary_view_like(array.type_id())) {
    return static_cast<const arrow::BinaryViewArray&>(array).GetView(row);
  }
  return std::nullopt;
}

std::string_view text_at(const arrow::Array& array, std::int64_t row, std::string& spare) {
  spare.clear();
  if (const std::optional<std::string_view> bytes = bytes_at(array, row)) {
    return trim(*bytes);
  }
  if (array.type_id() == arrow::Type::DICTIONARY) {
    const auto& coded = static_cast<const arrow::DictionaryArray&>(array);
    return text_at(*coded.dictionary(), coded.GetValueIndex(row), spare);
  }
  if (array.type_id() == arrow::Type::EXTENSION) {
    return text_at(*static_cast<const arrow::ExtensionArray&>(array).storage(), row, spare);
  }
  const auto write_number = [&](auto values) {
    spare = std::isnan(static_cast<double>(values[row])) ? "" : fmt::to_string(+values[row]);
  };
  if (array.type_id() == arrow::Type::TIMESTAMP) {
    write_time(static_cast<const arrow::TimestampArray&>(array), row, spare);
  } else if (!visit_numbers(array, write_number)) {
    spare = array.GetScalar(row).ValueOrDie()->ToString();
  }
  return spare;
}

}  // namespace

ArrowBatch::ArrowBatch(const Table& table, std::span<const std::size_t> columns,
                       arrow::ArrayVector arrays, std::size_t first_row)
    : Batch(table, columns),
      arrays_(std::move(arrays)),
      decimal_mark_(table.options().decimal_mark),
      first_row_(first_row) {}

std::string_view ArrowBatch::bytes(std::size_t column, std::size_t row) const {
  return bytes_at(*arrays_[column], static_cast<std::int64_t>(row)).value_or("");
}

std::size_t ArrowBatch::size() const {
  return arrays_.front()->length();
}

std::string_view ArrowBatch::view(std::size_t column, std::size_t row, std::string& spare) const {
  return text_at(*arrays_[column], static_cast<std::int64_t>(row), spare);
}

bool ArrowBatch::is_text(std::size_t column) const {
  const arrow::DataType* type = arrays_[column]->type().get();
  if (type->id() == arrow::Type::DICTIONARY) {
    type = static_cast<const arrow::DictionaryType*>(type)->value_type().get();
  }
  return arrow::is_base_binary_like(type->id()) || arrow::is_binary_view_like(type->id());
}

std::vector<std::string> ArrowBatch::ordered_categories(std::size_t column) const {
  std::vector<std::string> categories;
  if (arrays_[column]->type_id() == arrow::Type::DICTIONARY) {
    const auto& coded = static_cast<const arrow::DictionaryArray&>(*arrays_[column]);
    std::string spare;
    for (std::int64_t i = 0; coded.dict_type()->ordered() && i < coded.dictionary()->length();
         ++i) {
      categories.emplace_back(text_at(*coded.dictionary(), i, spare));
    }
  }
  return categories;
}

void ArrowBatch::numbers(std::size_t column, std::vector<double>& values) const {
  const arrow::Array& array = *arrays_[column];
  values.resize(size());
  if (visit_numbers(array, [&]<class T>(std::span<const T> typed) {
        std::ranges::transform(typed, values.begin(), [](T value) { return to_double(value); });
      })) {
    for (std::int64_t row = 0, rows = array.null_count() > 0 ? array.length() : 0; row < rows;
         ++row) {
      values[row] = array.IsNull(row) ? blank : values[row];
    }
    return;
  }
  if (array.type_id() == arrow::Type::DURATION) {
    const auto& spans = static_cast<const arrow::DurationArray&>(array);
    const auto ticks = static_cast<double>(
        ticks_per_second[static_cast<const arrow::DurationType&>(*array.type()).unit()]);
    for (std::int64_t row = 0; row < array.length(); ++row) {
      values[row] = array.IsNull(row) ? blank : static_cast<double>(spans.Value(row)) / ticks;
    }
    return;
  }
  if (arrow::is_temporal(array.type_id())) {
    refuse("{} is of type {}. Save it as plain numbers.", describe_cell(column, 0),
           array.type()->ToString());
  }
  const DecimalMark mark = judge_decimal_mark(column, decimal_mark_);
  for (std::size_t row = 0; row < size(); ++row) {
    values[row] = number_in_text(column, row, mark, DecimalMark::point);
  }
}

void ArrowBatch::find_ids(std::size_t column, const IdIndex& index,
                          std::span<std::uint32_t> found) const {
  const arrow::Array& array = *arrays_[column];
  std::string spare;
  const auto look_up = [&](std::size_t row) { return index.find(view(column, row, spare)); };
  if (array.null_count() == 0 && array.type_id() == arrow::Type::DICTIONARY) {
    const auto& coded = static_cast<const arrow::DictionaryArray&>(array);
    constexpr std::uint32_t not_looked_up = IdIndex::unknown - 1;
    std::vector<std::uint32_t> by_code(coded.dictionary()->length(), not_looked_up);
    visit_numbers(*coded.indices(), [&](auto codes) {
      for (std::size_t row = 0; row < codes.size(); ++row) {
        std::uint32_t& position = by_code[static_cast<std::size_t>(+codes[row])];
        if (position == not_looked_up) {
          position = look_up(row);
        }
        found[row] = position;
      }
    });
    return;
  }
  const auto look_up_numbers = [&]<class T>(std::span<const T> ids) {
    boost::unordered_flat_map<T, std::uint32_t> seen;
    for (std::size_t row = 0; row < ids.size(); ++row) {
      const auto [entry, is_new] = seen.try_emplace(ids[row]);
      if (is_new) {
        entry->second = look_up(row);
      }
      found[row] = entry->second;
    }
  };
  if (array.null_count() > 0 || !visit_numbers(array, look_up_numbers)) {
    std::string_view previous;
    for (std::size_t row = 0; row < found.size(); ++row) {
      const std::string_view id = view(column, row, spare);
      found[row] = !id.empty() && spare.empty() && id == previous ? found[row - 1] : index.find(id);
      previous = id;
    }
  }
}

}  // namespace cityties::io
