#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "cityties/input.hpp"

namespace arrow::io {
class InputStream;
class RandomAccessFile;
}  // namespace arrow::io

namespace cityties::io {

/// A text file, gzipped or not, in blocks that end where a line does.
class TextBlocks {
 public:
  explicit TextBlocks(Input file);

  /// Text that was made from the file.
  TextBlocks(Input file, std::string text);

  /// Replaces `block` with about `bytes` more of the file; false at its end.
  bool next(std::string& block, std::size_t bytes);

  [[nodiscard]] double share_read() const;

 private:
  Input path_;
  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  std::shared_ptr<arrow::io::InputStream> text_;
  std::int64_t file_bytes_ = 0;
  std::string unfinished_line_;
  /// Kept here because the decompressing stream only borrows it.
  std::shared_ptr<void> codec_;
};

}  // namespace cityties::io
