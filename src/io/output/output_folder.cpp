#include "io/output/output_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "core/fingerprint.hpp"
#include "core/refuse.hpp"

namespace cityties::io {
namespace {

namespace fs = std::filesystem;

/// A fixed table of plain pointers is all that a signal handler may walk.
std::array<std::atomic<const char*>, 256> provisional_paths{};

void replace_entry(const char* from, const char* to) {
  for (std::atomic<const char*>& entry : provisional_paths) {
    if (const char* expected = from; entry.compare_exchange_strong(expected, to)) {
      return;
    }
  }
}

void remove_path(const char* path) {
  if (unlink(path) != 0) {
    rmdir(path);
  }
}

constexpr std::string_view temporary_ending = ".cityties-partial";

/// A writer holds a lock on its temporary file, so one that can be locked is a killed run's.
void remove_abandoned_files(const fs::path& folder) {
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (entry.path().extension() == temporary_ending) {
      const int file = open(entry.path().c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
      if (flock(file, LOCK_EX | LOCK_NB) == 0) {
        unlink(entry.path().c_str());
      }
      close(file);
    }
  }
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const fs::path inner = fs::weakly_canonical(fs::absolute(path));
  const fs::path outer = fs::canonical(folder);
  return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

}  // namespace

Provisional::Provisional(fs::path path) : path_(std::move(path)) {
  replace_entry(nullptr, path_.c_str());
}

Provisional::~Provisional() {
  if (!kept_) {
    remove_path(path_.c_str());
    keep();
  }
}

void Provisional::keep() {
  kept_ = true;
  replace_entry(path_.c_str(), nullptr);
}

void Provisional::remove_all() {
  for (auto entry = provisional_paths.rbegin(); entry != provisional_paths.rend(); ++entry) {
    if (const char* path = *entry) {
      remove_path(path);
    }
  }
}

FileStamp stamp_of(const fs::path& file) {
  std::error_code absent;
  return {fs::file_size(file, absent), fs::last_write_time(file, absent)};
}

std::string checksum_of(const fs::path& file) {
  // The size of the pieces is part of the result, and so of the format of summary.json.
  std::string piece(std::size_t{1} << 16, '\0');
  Fingerprint fingerprint;
  for (std::ifstream stream(file, std::ios::binary); stream;) {
    stream.read(piece.data(), std::ssize(piece));
    fingerprint.add_all(std::string_view(piece).substr(0, stream.gcount()));
  }
  return fmt::format("{:016x}", fingerprint.value());
}

OutputFile::OutputFile(const fs::path& path)
    : path_(path),
      temporary_(path.parent_path() / fmt::format(".{}.{}{}", path.filename().string(),
                                                  syscall(SYS_gettid), temporary_ending)),
      file_(std::fopen(temporary_.path().c_str(), "wb")) {
  require(file_ != nullptr);
  flock(fileno(file_.get()), LOCK_EX | LOCK_NB);
}

void OutputFile::write(std::string_view bytes) {
  require(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

std::string OutputFile::checksum() {
  require(std::fflush(file_.get()) == 0);
  return checksum_of(temporary_.path());
}

void OutputFile::require(bool succeeded) const {
  if (!succeeded) {
    throw std::system_error(errno, std::generic_category(), path_.string() + " cannot be written");
  }
}

OutputFolder::OutputFolder(fs::path folder, std::span<const std::string> names,
                           std::span<const fs::path> inputs)
    : folder_(folder.empty() ? "." : std::move(folder)) {
  std::error_code error;
  for (const std::string& name : names) {
    const fs::path output = folder_ / name;
    if (fs::is_directory(output, error)) {
      refuse("{} is a folder, so a file cannot take its name. Choose another `output`.",
             output.string());
    }
    for (const fs::path& input : inputs) {
      if (fs::equivalent(output, input, error) ||
          (fs::is_directory(input, error) && is_within(output, input))) {
        refuse("Writing {} would change the input {}. Choose another `output`.", output.string(),
               input.string());
      }
    }
  }
  fs::path partial;
  for (const fs::path& part : folder_) {
    partial /= part;
    if (fs::create_directory(partial, error)) {
      made_folders_.emplace_front(partial);
    }
  }
  if (!fs::is_directory(folder_, error) || access(folder_.c_str(), W_OK) != 0) {
    refuse("{} is not a folder that can be written to. Choose another `output`.", folder_.string());
  }
  remove_abandoned_files(folder_);
}

OutputFolder::~OutputFolder() {
  // A forked child shares the descriptor, so closing it would not be enough.
  if (lock_ >= 0) {
    flock(lock_, LOCK_UN);
    close(lock_);
  }
}

void OutputFolder::lock() {
  lock_ = open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  // Some network file systems have no such locks, and fail in another way.
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    std::ranges::for_each(made_folders_, &Provisional::keep);
    refuse("Another run is writing to {}. Wait until it ends, or choose another `output`.",
           folder_.string());
  }
}

void OutputFolder::require_nothing_lost() {
  for (OutputFile& file : files_) {
    if (fs::exists(fs::symlink_status(file.path_)) &&
        !(fs::is_regular_file(file.path_) && checksum_of(file.path_) == file.checksum())) {
      refuse(
          "{} has been changed or is not ours, and would be lost. Move it, or choose another "
          "`output`.",
          file.path_.string());
    }
  }
}

OutputFile& OutputFolder::create(const std::string& name) {
  return files_.emplace_back(folder_ / name);
}

void OutputFolder::commit(const std::function<void()>& make_room) {
  for (OutputFile& file : files_) {
    // A copy of the descriptor keeps the lock until the file has its name.
    std::unique_ptr<std::FILE, OutputFile::Close> lock(fdopen(dup(fileno(file.file_.get())), "wb"));
    file.require(std::fclose(file.file_.release()) == 0);
    file.file_ = std::move(lock);
  }
  if (make_room) {
    make_room();
  }
  for (OutputFile& file : files_) {
    fs::rename(file.temporary_.path(), file.path_);
    file.temporary_.keep();
  }
  files_.clear();
  std::ranges::for_each(made_folders_, &Provisional::keep);
}

}  // namespace cityties::io
