#include "io/formats/source.hpp"

#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/util/compression.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <optional>
#include <system_error>

#include "core/text.hpp"
#include "io/formats/arrow_status.hpp"
#include "io/formats/foreign_formats.hpp"
#include "io/formats/gis.hpp"
#include "io/formats/names.hpp"

namespace cityties::io {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

class FileReader final : public ByteReader {
 public:
  explicit FileReader(const Source& source)
      : input_(source.input),
        file_(value_of(arrow::io::ReadableFile::Open(input_.path()), input_)),
        file_bytes_(value_of(file_->GetSize(), input_)),
        stream_(file_) {
    if (source.packing == Packing::gzip) {
      codec_ = value_of(arrow::util::Codec::Create(arrow::Compression::GZIP), input_);
      stream_ = value_of(arrow::io::CompressedInputStream::Make(codec_.get(), file_), input_);
    }
  }

  std::size_t read(char* bytes, std::size_t size) override {
    return value_of(stream_->Read(static_cast<std::int64_t>(size), bytes), input_);
  }

  [[nodiscard]] double share_read() const override {
    return static_cast<double>(file_->Tell().ValueOr(0)) / static_cast<double>(file_bytes_);
  }

 private:
  Input input_;
  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  std::int64_t file_bytes_;
  std::unique_ptr<arrow::util::Codec> codec_;
  std::shared_ptr<arrow::io::InputStream> stream_;
};

/// Opening a named pipe would wait for a writer, so the kind of file is asked first.
void require_plain_file(const Input& input) {
  if (access(input.path().c_str(), R_OK) != 0) {
    refuse("{} cannot be opened: {}. Check the path.", input.string(),
           std::generic_category().message(errno));
  }
  if (fs::is_directory(input.path())) {
    refuse("{} is a folder, not a plain file. Give the path of a file in it.", input.string());
  }
  if (!fs::is_regular_file(input.path())) {
    refuse("{} is a pipe or a device, not a plain file. Save its content, and give that file.",
           input.string());
  }
}

std::string first_bytes(const Source& source) {
  std::string start((8 << 10) + 8, '\0');
  start.resize(open_bytes(source)->read(start.data(), start.size()));
  return start;
}

/// HDF5's signature may follow a block of the writer's own, of 512 bytes times a power of two.
bool is_hdf5(std::string_view start) {
  for (std::size_t offset = 0; offset < start.size(); offset = std::max(2 * offset, 512UL)) {
    if (start.substr(offset).starts_with("\x89HDF\r\n\x1a\n")) {
      return true;
    }
  }
  return false;
}

Format format_of(std::string_view start, const Input& input) {
  for (const auto& [signature, format] : {std::pair("PAR1"sv, Format::parquet),
                                          {"\x93NUMPY"sv, Format::array},
                                          {"SQLite format 3"sv, Format::gis_layer},
                                          {"\0\0\x27\x0a"sv, Format::gis_layer},
                                          {"II*\0"sv, Format::raster},
                                          {"II+\0"sv, Format::raster},
                                          {"MM\0"sv, Format::raster}}) {
    if (start.starts_with(signature)) {
      return format;
    }
  }
  refuse_foreign_format(start, input);
  if (is_hdf5(start)) {
    return Format::hdf5;
  }
  const std::size_t first = start.find_first_not_of(" \t\r\n\xef\xbb\xbf");
  return first != std::string_view::npos && start[first] == '{' ? Format::json : Format::text;
}

/// The members of an archive that hold data. A .txt counts only where there is nothing else.
std::vector<std::string> data_members(std::vector<std::string> members) {
  constexpr std::array extensions{".shp", ".gpkg", ".geojson", ".json", ".tif", ".tiff",
                                  ".csv", ".tsv",  ".parquet", ".npy",  ".omx", ".xlsx"};
  const auto extension_of = [](const std::string& member) {
    return lowercase(fs::path(member).extension().string());
  };
  std::erase_if(members, [](const std::string& member) {
    return member.starts_with("__MACOSX") || fs::path(member).filename().string().starts_with('.');
  });
  const auto has_data = [&](const std::string& member) {
    return std::ranges::count(extensions, extension_of(member)) > 0;
  };
  const bool any_has_data = std::ranges::any_of(members, has_data);
  std::erase_if(members, [&](const std::string& member) {
    return any_has_data ? !has_data(member) : extension_of(member) != ".txt";
  });
  std::ranges::sort(members);
  return members;
}

/// A name after the path picks one of several members, or else a part of the only one.
void choose_member(const std::vector<std::string>& all_members, Source& source) {
  refuse_foreign_archive(all_members, source.input);
  const std::vector<std::string> members = data_members(all_members);
  if (members.empty()) {
    refuse("{} is a zip archive with no table or layer in it. Check that it is the right file.",
           source.input.string());
  }
  std::vector<std::string> named;
  std::ranges::copy_if(members, std::back_inserter(named), [&](const fs::path& member) {
    return member == source.part || member.filename() == source.part ||
           member.stem() == source.part;
  });
  if (named.size() != 1 && members.size() > 1) {
    refuse("{0} holds {1}. Choose one, as in {0}:{2}.", source.input.string(),
           quote_nearest(source.part, members), members.front());
  }
  source.member = named.empty() ? members.front() : named.front();
  source.part = named.empty() ? source.part : "";
}

/// A Shapefile has its shapes in one file and its columns in another.
void require_whole_shapefile(const Source& source, std::string_view start) {
  if (source.packing != Packing::none) {
    return;
  }
  const auto beside = [&](const char* extension) {
    return fs::path(source.input.path()).replace_extension(extension);
  };
  const std::string extension = lowercase(source.input.path().extension().string());
  if (extension == ".dbf" && start.find('\0') != std::string_view::npos) {
    refuse("{} is the table of a Shapefile. Give {} instead, or save the table as CSV.",
           source.input.string(), beside(".shp").string());
  }
  if (extension == ".shp" && source.format == Format::gis_layer && !fs::exists(beside(".dbf")) &&
      !fs::exists(beside(".DBF"))) {
    refuse("{} holds only shapes, and {} with their columns is not there. Copy it beside them.",
           source.input.string(), beside(".dbf").string());
  }
}

void require_usable(const Source& source) {
  const Format format = source.format;
  const bool needs_seeking =
      format == Format::parquet || format == Format::array || format == Format::hdf5;
  if (source.packing != Packing::none && needs_seeking) {
    refuse("{} is packed, and this format is read in place. Unpack it, and give that file.",
           source.input.string());
  }
  const bool has_parts = format == Format::hdf5 || format == Format::gis_layer ||
                         format == Format::raster || format == Format::workbook;
  if (!source.part.empty() && !has_parts) {
    refuse(
        "{} has no sheets, layers or matrices for ':{}' to choose among. Drop that from the path; "
        "a column is named with an option.",
        source.input.string(), source.part);
  }
}

}  // namespace

std::unique_ptr<ByteReader> open_bytes(const Source& source) {
  if (source.packing == Packing::zip) {
    return gis().open_member(source);
  }
  return std::make_unique<FileReader>(source);
}

Source identify(const Input& input) {
  if (input.in_memory()) {
    return {input, input.array() != nullptr ? Format::array : Format::memory_table};
  }
  require_plain_file(input);
  Source source{.input = input, .part = input.layer()};
  std::string start = first_bytes(source);
  if (start.starts_with("PK\3\4")) {
    source.packing = Packing::zip;
    const std::vector<std::string> members = gis().list_members(source);
    if (std::ranges::count(members, "xl/workbook.xml") > 0) {
      source.format = Format::workbook;
      return source;
    }
    choose_member(members, source);
  } else if (start.starts_with("\x1f\x8b")) {
    source.packing = Packing::gzip;
  }
  if (source.packing != Packing::none) {
    start = first_bytes(source);
  }
  source.format = format_of(start, input);
  require_whole_shapefile(source, start);
  require_usable(source);
  return source;
}

}  // namespace cityties::io
