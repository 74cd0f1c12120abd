#include "reader.hpp"

#include <cstdio>

#include "damaged.hpp"

namespace gpuenv::archive {

Reader::Reader(Source source, Mode mode) : source_(std::move(source)), buffer_(256U << 10U, '\0') {
  ::archive* handle = handle_.get();
  if (mode == Mode::tar) {
    libarchive().read_support_format_tar(handle);
    libarchive().read_support_format_empty(handle);
    libarchive().read_support_filter_gzip(handle);
    libarchive().read_support_filter_bzip2(handle);
    libarchive().read_support_filter_xz(handle);
    libarchive().read_support_filter_zstd(handle);
  } else {
    libarchive().read_support_format_zip_seekable(handle);
    libarchive().read_set_seek_callback(handle, on_seek);
  }
  libarchive().read_set_read_callback(handle, on_read);
  libarchive().read_set_callback_data(handle, this);
  if (libarchive().read_open1(handle) != ARCHIVE_OK) fail();
}

archive_entry* Reader::next() {
  archive_entry* entry = nullptr;
  const int status = libarchive().read_next_header(handle_.get(), &entry);
  if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY || failure_) fail();
  return status == ARCHIVE_EOF ? nullptr : entry;
}

std::size_t Reader::read(std::span<char> buffer) {
  const la_ssize_t count = libarchive().read_data(handle_.get(), buffer.data(), buffer.size());
  if (count < 0) fail();
  return static_cast<std::size_t>(count);
}

la_ssize_t Reader::on_read(::archive* /*handle*/, void* self, const void** bytes) {
  Reader& reader = *static_cast<Reader*>(self);
  try {
    const std::size_t count = reader.source_.read(reader.position_, reader.buffer_);
    reader.position_ += count;
    *bytes = reader.buffer_.data();
    return static_cast<la_ssize_t>(count);
  } catch (...) {
    reader.failure_ = std::current_exception();
    return ARCHIVE_FATAL;
  }
}

la_int64_t Reader::on_seek(::archive* /*handle*/, void* self, la_int64_t offset, int whence) {
  Reader& reader = *static_cast<Reader*>(self);
  try {
    const std::uint64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? reader.position_ : reader.source_.size();
    reader.position_ = base + static_cast<std::uint64_t>(offset);
    return static_cast<la_int64_t>(reader.position_);
  } catch (...) {
    reader.failure_ = std::current_exception();
    return ARCHIVE_FATAL;
  }
}

void Reader::fail() const {
  if (failure_) std::rethrow_exception(failure_);
  const char* message = libarchive().error_string(handle_.get());
  throw damaged(message != nullptr ? message : "it cannot be read");
}

}  // namespace gpuenv::archive
