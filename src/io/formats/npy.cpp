#include "io/formats/npy.hpp"

#include <arrow/buffer.h>
#include <arrow/io/file.h>

#include <charconv>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/text.hpp"
#include "io/formats/arrow_status.hpp"
#include "io/formats/source.hpp"

namespace cityties::io {
namespace {

/// The text between `open` and `close` after a key of the header's Python dictionary.
std::string_view entry(std::string_view header, std::string_view key, char open, char close) {
  const std::size_t at = header.find(key);
  const std::size_t begin = at == std::string_view::npos ? at : header.find(open, at + key.size());
  if (begin == std::string_view::npos) {
    return {};
  }
  return header.substr(begin + 1, header.find(close, begin + 1) - begin - 1);
}

std::vector<std::size_t> read_shape(std::string_view text) {
  std::vector<std::size_t> shape;
  for (std::string_view part : split(text, ',')) {
    part = trim(part);
    std::size_t length = 0;
    if (std::from_chars(part.data(), part.data() + part.size(), length).ec == std::errc{}) {
      shape.push_back(length);
    }
  }
  return shape;
}

/// As many whole values as the bytes hold.
std::optional<Numbers> view_as(std::string_view type, std::string_view bytes) {
  std::optional<Numbers> values;
  const auto offer = [&]<class T>(std::string_view name, T) {
    if (type == name && reinterpret_cast<std::uintptr_t>(bytes.data()) % alignof(T) == 0) {
      values = std::span(reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T));
    }
  };
  offer("|u1", std::uint8_t{});
  offer("|i1", std::int8_t{});
  offer("<u2", std::uint16_t{});
  offer("<i2", std::int16_t{});
  offer("<u4", std::uint32_t{});
  offer("<i4", std::int32_t{});
  offer("<u8", std::uint64_t{});
  offer("<i8", std::int64_t{});
  offer("<f2", Half{});
  offer("<f4", float{});
  offer("<f8", double{});
  return values;
}

}  // namespace

Array parse_npy(std::string_view bytes, const std::string& name) {
  // The magic, two bytes of version, and the header's length: 2 bytes in version 1, later 4.
  const std::size_t length_at = npy_magic.size() + 2;
  const bool has_start = bytes.starts_with(npy_magic) && bytes.size() >= length_at + 4;
  const std::size_t length_bytes = has_start && bytes[npy_magic.size()] == 1 ? 2 : 4;
  std::size_t length = 0;
  for (std::size_t i = 0; has_start && i < length_bytes; ++i) {
    length |= std::size_t{static_cast<std::uint8_t>(bytes[length_at + i])} << (8 * i);
  }
  const std::size_t header_at = length_at + length_bytes;
  if (!has_start || length > bytes.size() - header_at) {
    refuse("{} has a damaged header. Save it again with numpy.save.", name);
  }
  const std::string_view header = bytes.substr(header_at, length);

  const std::string_view type = entry(header, "'descr'", '\'', '\'');
  const std::optional<Numbers> values = view_as(type, bytes.substr(header_at + length));
  if (!values) {
    refuse(
        "{} holds values of type {:?}. Save little-endian integers or floats, as astype('f4') "
        "does.",
        name, type.substr(0, 20));
  }
  const std::vector<std::size_t> shape = read_shape(entry(header, "'shape'", '(', ')'));
  if (shape.size() != 2) {
    refuse("{} has {} dimensions. Give a matrix, which has 2.", name, shape.size());
  }
  const std::size_t held = std::visit([](auto typed) { return typed.size(); }, *values);
  if (shape[0] != 0 && held / shape[0] < shape[1]) {
    refuse("{} is cut short: it holds {} of its {} by {} values. Save or copy it again.", name,
           held, shape[0], shape[1]);
  }
  const auto first_values = [&](auto typed) { return Numbers(typed.first(shape[0] * shape[1])); };
  return {.values = std::visit(first_values, *values),
          .rows = shape[0],
          .columns = shape[1],
          .column_major = trim(entry(header, "'fortran_order'", ':', ',')).starts_with("True")};
}

}  // namespace cityties::io

cityties::Array cityties::read_array(const Input& input) {
  if (io::identify(input).format != io::Format::array) {
    refuse("{} is not a NumPy array. Save it with numpy.save.", input.string());
  }
  if (input.in_memory()) {
    return *input.array();
  }
  const auto mapped = io::value_of(
      arrow::io::MemoryMappedFile::Open(input.path(), arrow::io::FileMode::READ), input);
  const auto bytes = io::value_of(mapped->ReadAt(0, io::value_of(mapped->GetSize(), input)), input);
  Array array = io::parse_npy(static_cast<std::string_view>(*bytes), input.string());
  array.owner = bytes;
  return array;
}
