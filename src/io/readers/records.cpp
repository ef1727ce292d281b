#include "io/readers/records.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/refuse.hpp"
#include "core/vectors.hpp"
#include "io/formats/numbers.hpp"
#include "io/formats/unicode.hpp"

namespace cityties::io {
namespace {

using Codes = TextMap<std::uint32_t>;

void append_codes(const Batch& batch, std::size_t index, Codes& codes, CodedColumn& column) {
  std::string spare;
  for (std::size_t row = 0; row < batch.size(); ++row) {
    const std::string_view text = batch.view(index, row, spare);
    const auto [entry, is_new] = codes.try_emplace(text, column.texts.size());
    if (is_new) {
      column.texts.emplace_back(text);
    }
    column.codes.push_back(entry->second);
  }
}

}  // namespace

Records::Records(Table& table, const std::vector<std::size_t>& text_columns,
                 const std::vector<std::size_t>& number_columns,
                 const std::vector<std::size_t>& coded_columns)
    : table_(table),
      texts_(table.header().size()),
      numbers_(texts_.size()),
      coded_(texts_.size()),
      is_text_(texts_.size()),
      ordered_categories_(texts_.size()) {
  std::vector<std::size_t> columns = text_columns;
  columns.insert(columns.end(), number_columns.begin(), number_columns.end());
  const std::size_t first_coded = columns.size();
  columns.insert(columns.end(), coded_columns.begin(), coded_columns.end());
  std::vector<Codes> codes(coded_columns.size());
  std::vector<double> values;
  const auto append = [&](const Batch& batch, std::size_t /*thread*/) {
    for (std::size_t i = 0; row_numbers_.empty() && i < columns.size(); ++i) {
      is_text_[columns[i]] = batch.is_text(i);
      ordered_categories_[columns[i]] = batch.ordered_categories(i);
    }
    for (std::size_t row = 0; row < batch.size(); ++row) {
      row_numbers_.push_back(batch.row_number(row));
    }
    // A column that was asked for twice is filled once.
    for (std::size_t i = 0; i < text_columns.size(); ++i) {
      std::vector<std::string>& texts = texts_[columns[i]];
      for (std::size_t row = 0; texts.size() < size(); ++row) {
        texts.push_back(batch.text(i, row));
      }
    }
    for (std::size_t i = text_columns.size(); i < first_coded; ++i) {
      if (std::vector<double>& numbers = numbers_[columns[i]]; numbers.size() < size()) {
        batch.numbers(i, values);
        numbers.insert(numbers.end(), values.begin(), values.end());
        for (std::size_t row = 0; row < values.size(); ++row) {
          if (std::isnan(values[row]) && !batch.text(i, row).empty()) {
            missing_words_[{columns[i], batch.row_number(row)}] = batch.text(i, row);
          }
        }
      }
    }
    for (std::size_t i = first_coded; i < columns.size(); ++i) {
      if (coded_[columns[i]].codes.size() < size()) {
        append_codes(batch, i, codes[i - first_coded], coded_[columns[i]]);
      }
    }
  };
  table.scan({.columns = columns, .visit = append});
  if (size() == 0) {
    refuse("{} has a header but no rows. Check the export.", table.file().string());
  }
}

std::string Records::describe_cell(std::size_t column, std::size_t row) const {
  return fmt::format("{}, row {}, column '{}'", table_.file().string(), row_numbers_[row],
                     table_.header()[column]);
}

void Records::keep(std::span<const std::uint32_t> rows) {
  const auto keep_in = [&](auto& columns) {
    for (auto& column : columns) {
      column = pick(column, column.empty() ? std::span<const std::uint32_t>() : rows);
    }
  };
  keep_in(texts_);
  keep_in(numbers_);
  row_numbers_ = pick(row_numbers_, rows);
}

void Records::fill_blanks(std::size_t column, double number) {
  std::ranges::replace_if(numbers_[column], [](double one) { return std::isnan(one); }, number);
}

const std::vector<std::string>& Records::filled_texts(std::size_t column) const {
  const std::vector<std::string>& texts = texts_[column];
  if (const auto blank = std::ranges::find(texts, ""); blank != texts.end()) {
    refuse_blank_id(describe_cell(column, blank - texts.begin()));
  }
  return texts;
}

std::string Records::describe_first_cell(std::size_t column, std::size_t code) const {
  const std::vector<std::uint32_t>& codes = coded_[column].codes;
  return describe_cell(column, std::ranges::find(codes, code) - codes.begin());
}

const CodedColumn& Records::filled_codes(std::size_t column) const {
  const std::vector<std::string>& texts = coded_[column].texts;
  if (const auto blank = std::ranges::find(texts, ""); blank != texts.end()) {
    refuse_blank_id(describe_first_cell(column, blank - texts.begin()));
  }
  return coded_[column];
}

std::vector<std::uint32_t> Records::positions(std::size_t column, const IdIndex& index) const {
  const auto& [texts, codes] = filled_codes(column);
  const auto stranger = std::ranges::find(texts, IdIndex::unknown,
                                          [&](const std::string& id) { return index.find(id); });
  const std::string where =
      stranger != texts.end() ? describe_first_cell(column, stranger - texts.begin()) : "";
  return pick(index.find_all(texts, where, "Add them there, or correct them here."), codes);
}

Labels Records::labels(std::size_t column) const {
  std::vector<std::string> texts = texts_[column];
  std::ranges::replace(texts, std::string(), std::string("(blank)"));
  std::ranges::transform(texts, texts.begin(), composed);
  const std::set<std::string> names(texts.begin(), texts.end());
  std::map<std::string, std::string_view> spellings;
  for (const std::string& name : names) {
    const std::string key = folded(name.substr(0, name.find_last_not_of('.') + 1));
    if (const auto [other, is_new] = spellings.emplace(key, name); !is_new) {
      refuse(
          "{}: '{}' is so like '{}' that they may be one group. Spell them alike, or further "
          "apart.",
          describe_cell(column, std::ranges::find(texts, name) - texts.begin()), name,
          other->second);
    }
  }
  Labels labels{.column = table_.header()[column],
                .names = {names.begin(), names.end()},
                .is_text = is_text_[column]};
  std::ranges::stable_sort(labels.names, {}, [](const std::string& name) {
    const double value = read_number(name, DecimalMark::point).value_or(NAN);
    return std::isnan(value) ? HUGE_VAL : value;
  });
  const IdIndex categories(ordered_categories_[column], "");
  std::ranges::stable_sort(labels.names, {},
                           [&](const std::string& name) { return categories.find(name); });
  const IdIndex index(labels.names, "");
  for (const std::string& text : texts) {
    labels.of.push_back(index.find(text));
  }
  return labels;
}

const std::vector<std::string>& Records::ids(std::size_t column) const {
  const std::vector<std::string>& ids = filled_texts(column);
  require_distinct(column);
  return ids;
}

void Records::require_distinct(std::size_t column, std::string_view further_remedy) const {
  const std::vector<std::string>& ids = texts_[column];
  const IdIndex index(ids, "");
  for (std::size_t row = 0; row < size(); ++row) {
    if (const std::size_t first = index.find(ids[row]); first != row && !ids[row].empty()) {
      refuse(
          "{}: the id '{}' is also that of row {}. Give each row its own id, or merge the two.{}{}",
          describe_cell(column, row), ids[row], row_numbers_[first],
          further_remedy.empty() ? "" : " ", further_remedy);
    }
  }
}

const std::vector<double>& Records::finite_numbers(std::size_t column,
                                                   std::string_view blank_remedy) const {
  const std::vector<double>& numbers = numbers_[column];
  for (std::size_t row = 0; row < size(); ++row) {
    if (!std::isfinite(numbers[row])) {
      if (const auto word = missing_words_.find({column, row_numbers_[row]});
          word != missing_words_.end()) {
        refuse("{} is '{}', which is no number. {}", describe_cell(column, row), word->second,
               blank_remedy);
      }
      const bool is_blank = std::isnan(numbers[row]);
      refuse("{} is {}. {}", describe_cell(column, row), is_blank ? "blank" : "infinite",
             is_blank ? blank_remedy : usual_remedy);
    }
  }
  return numbers;
}

const std::vector<double>& Records::amounts(std::size_t column,
                                            std::string_view blank_remedy) const {
  const std::vector<double>& amounts = finite_numbers(column, blank_remedy);
  for (std::size_t row = 0; row < size(); ++row) {
    if (amounts[row] < 0) {
      refuse("{} is {}. Give 0 or more.", describe_cell(column, row), amounts[row]);
    }
  }
  return amounts;
}

}  // namespace cityties::io
