#include "spool.hpp"

#include <algorithm>

namespace gpuenv::conda {
namespace {

constexpr std::size_t longest_tail = 1U << 20U;
constexpr const char* temporary_name = "new";

}  // namespace

void Spool::append(std::string_view bytes) {
  tail_.append(bytes);
  if (tail_.size() >= longest_tail) write_tail();
}

void Spool::write_tail() {
  if (directory_.empty()) return;
  try {
    if (!file_) {
      fs::create_directories(directory_);
      os::ScopedDirectory::sweep(directory_);
      file_.emplace(
          os::File::create(temporary_.emplace(os::ScopedDirectory::temporary(directory_)).path() / temporary_name));
    }
    file_->write(tail_);
    written_ += tail_.size();
    tail_.clear();
  } catch (const std::exception&) {
    // The disk may be full, and then the lockfile needs the room that this file has taken.
    tail_ = read(0, size());
    written_ = 0;
    file_.reset();
    temporary_.reset();
    directory_.clear();
  }
}

void Spool::save_as(const fs::path& path) {
  write_tail();
  if (!temporary_) return;
  std::error_code failure;
  fs::rename(temporary_->path() / temporary_name, path, failure);
  if (!failure) temporary_.reset();
}

std::string Spool::read(std::uint64_t offset, std::uint64_t length) const {
  if (offset >= size()) return "";
  const std::uint64_t end = offset + std::min(length, size() - offset);
  std::string bytes = file_ && offset < written_ ? file_->read_at(offset, std::min(end, written_) - offset) : "";
  const std::uint64_t from = std::max(offset, written_);
  if (from < end) bytes.append(tail_, from - written_, end - from);
  return bytes;
}

}  // namespace gpuenv::conda
