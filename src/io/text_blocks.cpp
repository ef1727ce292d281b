#include "io/text_blocks.hpp"

#include <arrow/buffer.h>
#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/util/compression.h>

#include <string_view>
#include <utility>

#include "io/arrow_status.hpp"
#include "io/table.hpp"

namespace cityties::io {
namespace {

constexpr std::size_t longest_line = std::size_t{64} << 20;

/// The length of the whole lines. A carriage return at the very end may yet be half of a CRLF.
std::size_t whole_lines_of(std::string_view text) {
  if (text.ends_with('\r')) {
    text.remove_suffix(1);
  }
  return text.find_last_of("\r\n") + 1;
}

}  // namespace

TextBlocks::TextBlocks(Input file) : path_(std::move(file)) {
  const bool is_gzip = kind_of(path_) == FileKind::gzip;
  file_ = value_of(arrow::io::ReadableFile::Open(path_.path()), path_);
  file_bytes_ = value_of(file_->GetSize(), path_);
  text_ = file_;
  if (is_gzip) {
    const std::shared_ptr codec =
        value_of(arrow::util::Codec::Create(arrow::Compression::GZIP), path_);
    codec_ = codec;
    text_ = value_of(arrow::io::CompressedInputStream::Make(codec.get(), file_), path_);
  }
}

TextBlocks::TextBlocks(Input file, std::string text)
    : path_(std::move(file)), file_bytes_(std::ssize(text)) {
  file_ = std::make_shared<arrow::io::BufferReader>(arrow::Buffer::FromString(std::move(text)));
  text_ = file_;
}

bool TextBlocks::next(std::string& block, std::size_t bytes) {
  std::size_t size = unfinished_line_.size();
  block.replace(0, size, unfinished_line_);
  std::size_t whole_lines = 0;
  while (whole_lines == 0) {
    if (size > longest_line) {
      refuse("{} has a line of over {} MB. Check that it is a table.", path_.string(),
             longest_line >> 20);
    }
    const std::size_t wanted = std::max(bytes, size);
    block.resize(size + wanted);
    const std::int64_t read =
        value_of(text_->Read(static_cast<std::int64_t>(wanted), &block[size]), path_);
    size += read;
    if (read == 0) {
      whole_lines = size;
      break;
    }
    whole_lines = whole_lines_of({block.data(), size});
  }
  unfinished_line_.assign(block, whole_lines, size - whole_lines);
  block.resize(whole_lines);
  return whole_lines > 0;
}

double TextBlocks::share_read() const {
  return static_cast<double>(file_->Tell().ValueOr(0)) / static_cast<double>(file_bytes_);
}

}  // namespace cityties::io
