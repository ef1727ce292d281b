#include "io/formats/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "core/refuse.hpp"

namespace cityties::io {
namespace {

std::string normalised(std::string_view text, int options) {
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                   static_cast<utf8proc_ssize_t>(text.size()), &bytes,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
  if (size < 0) {
    refuse("An id or label is not UTF-8 text. Save that column as text.");
  }
  return {bytes, bytes + size};
}

}  // namespace

std::string composed(std::string_view text) {
  const bool is_ascii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
  return is_ascii ? std::string(text) : normalised(text, 0);
}

std::string folded(std::string_view text) {
  return normalised(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
}

}  // namespace cityties::io
