#pragma once

#include <string>

namespace cityties {

/// The column that some ids or labels were read from. They are held as text, and this lets a caller
/// give them back the type that they had.
struct IdSource {
  /// The name of the input. It is empty for ids that cityties made up.
  std::string file{};
  /// Empty if the ids are the rows' numbers from 1, or the labels of a square table.
  std::string column{};
  /// Whether the input stores them as text. A CSV file does not say, so there this is false.
  bool is_text = false;
};

}  // namespace cityties
