#pragma once

// Results are written under temporary names and renamed together at the end, so a run that fails or
// is interrupted leaves no partial file and spoils no earlier result.

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cityties::io {

/// A path that is removed unless kept, even if a signal ends the process.
class Provisional {
 public:
  explicit Provisional(std::filesystem::path path);
  Provisional(const Provisional&) = delete;
  Provisional& operator=(const Provisional&) = delete;
  ~Provisional();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  void keep();

  /// For a signal handler. Removes files, and folders that are then empty.
  static void remove_all();

 private:
  std::filesystem::path path_;
  bool kept_ = false;
};

/// What changes when a file is saved again.
struct FileStamp {
  std::uintmax_t bytes = 0;
  std::filesystem::file_time_type changed{};

  bool operator==(const FileStamp&) const = default;
};

FileStamp stamp_of(const std::filesystem::path& file);

/// Sixteen hexadecimal digits. They guard against accidents, not forgery.
std::string checksum_of(const std::filesystem::path& file);

class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);

  void write(std::string_view bytes);

  /// Of what has been written so far.
  [[nodiscard]] std::string checksum();

 private:
  friend class OutputFolder;

  struct Close {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  void require(bool succeeded) const;

  std::filesystem::path path_;
  Provisional temporary_;
  std::unique_ptr<std::FILE, Close> file_;
};

class OutputFolder {
 public:
  /// Makes the folder if need be. Refuses at once if it cannot be written to, or if writing one of
  /// `names` there would replace an input or add to an input folder.
  OutputFolder(std::filesystem::path folder, std::span<const std::string> names,
               std::span<const std::filesystem::path> inputs);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }

  OutputFile& create(const std::string& name);

  /// Keeps other runs that lock it out of the folder until this is destroyed. Refuses if one is in.
  void lock();

  /// Refuses if any file would replace one with other content.
  void require_nothing_lost();

  /// Gives the files their names, in the order they were created. `make_room` is called just
  /// before, once it is sure that they have all been written.
  void commit(const std::function<void()>& make_room = {});

 private:
  std::filesystem::path folder_;
  /// Innermost first.
  std::list<Provisional> made_folders_;
  std::list<OutputFile> files_;
  int lock_ = -1;
};

}  // namespace cityties::io
