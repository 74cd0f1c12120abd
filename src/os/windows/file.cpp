#include "gpuenv/os/file.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "gpuenv/base/worker_pool.hpp"
#include "gpuenv/os/file_status.hpp"
#include "gpuenv/os/interrupts.hpp"
#include "gpuenv/os/system_error.hpp"
#include "security.hpp"
#include "win32.hpp"

namespace gpuenv::os {
namespace {

constexpr std::size_t largest_transfer = 1U << 26U;

HANDLE handle_of(int descriptor) {
  return LongToHandle(descriptor);
}

int descriptor_of(Handle handle, const char* action, const fs::path& path) {
  if (!handle) throw system_error(action, path.native(), last_error());
  return HandleToLong(handle.release());
}

OVERLAPPED located(std::uint64_t offset) {
  OVERLAPPED at{};
  at.Offset = static_cast<DWORD>(offset);
  at.OffsetHigh = static_cast<DWORD>(offset >> 32U);
  return at;
}

std::size_t read_some(HANDLE handle, std::span<char> buffer, OVERLAPPED* at, const fs::path& path) {
  DWORD count = 0;
  if (ReadFile(handle, buffer.data(), static_cast<DWORD>(std::min(buffer.size(), largest_transfer)), &count, at)) {
    return count;
  }
  if (GetLastError() == ERROR_HANDLE_EOF || GetLastError() == ERROR_BROKEN_PIPE) return 0;
  throw system_error("read", path.native(), last_error());
}

/// Writes a file's data to the drive, but not yet through the drive's own cache, which one later flush does for all.
bool send_to_drive(HANDLE file) {
  constexpr ULONG no_sync = 2;
  using Flush = LONG WINAPI(HANDLE, ULONG, void*, ULONG, void*);
  static auto* const flush = reinterpret_cast<Flush*>(
      reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "NtFlushBuffersFileEx")));
  std::array<ULONG_PTR, 2> status{};
  return (flush != nullptr && flush(file, no_sync, nullptr, 0, status.data()) == 0) || FlushFileBuffers(file);
}

}  // namespace

File File::open(const fs::path& path) {
  return {descriptor_of(open_handle(api_path(path), GENERIC_READ), "open", path), path};
}

File File::duplicate(int descriptor, const fs::path& name) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_INPUT_HANDLE - static_cast<DWORD>(descriptor)),
                  GetCurrentProcess(), &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
  return {descriptor_of(Handle(copy), "open", name), name, Position::shared};
}

// No file gets the attribute read-only. All hard links share it, and whoever deletes one of them has to clear it.
File File::create(const fs::path& path, Access access) {
  SECURITY_ATTRIBUTES* security = access == Access::owner_only ? owner_only_security() : nullptr;
  Handle file = open_handle(api_path(path), GENERIC_READ | GENERIC_WRITE, CREATE_NEW, 0, security);
  return {descriptor_of(std::move(file), "create", path), path};
}

File File::append(const fs::path& path) {
  return {descriptor_of(open_handle(api_path(path), GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS), "create", path), path,
          Position::end};
}

File File::open_existing(const fs::path& path, bool at_end) {
  Handle file = open_handle(api_path(path), GENERIC_WRITE);
  const bool is_stream = file && GetFileType(file.get()) != FILE_TYPE_DISK;
  return {descriptor_of(std::move(file), "write", path), path,
          is_stream ? Position::shared
          : at_end  ? Position::end
                    : Position::own};
}

File::~File() {
  if (descriptor_ != -1) CloseHandle(handle_of(descriptor_));
}

std::uint64_t File::size() const {
  LARGE_INTEGER size{};
  if (!GetFileSizeEx(handle_of(descriptor_), &size) && GetFileType(handle_of(descriptor_)) == FILE_TYPE_DISK) {
    throw system_error("examine", path_.native(), last_error());
  }
  return static_cast<std::uint64_t>(size.QuadPart);
}

std::size_t File::read_at(std::uint64_t offset, std::span<char> buffer) const {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    OVERLAPPED at = located(offset + filled);
    const std::size_t count = read_some(handle_of(descriptor_), buffer.subspan(filled), &at, path_);
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

std::size_t File::read(std::span<char> buffer) {
  OVERLAPPED at = located(offset_);
  const std::size_t count =
      read_some(handle_of(descriptor_), buffer, position_ == Position::shared ? nullptr : &at, path_);
  offset_ += count;
  return count;
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    OVERLAPPED at = located(position_ == Position::end ? UINT64_MAX : offset_);
    DWORD count = 0;
    if (!WriteFile(handle_of(descriptor_), bytes.data(), static_cast<DWORD>(std::min(bytes.size(), largest_transfer)),
                   &count, position_ == Position::shared ? nullptr : &at)) {
      throw system_error("write", path_.native(), last_error());
    }
    bytes.remove_prefix(count);
    offset_ += count;
  }
}

void File::write_at(std::uint64_t offset, std::string_view bytes) {
  offset_ = offset;
  write(bytes);
}

void File::truncate(std::uint64_t length) {
  FILE_END_OF_FILE_INFO end{};
  end.EndOfFile.QuadPart = static_cast<LONGLONG>(length);
  if (!SetFileInformationByHandle(handle_of(descriptor_), FileEndOfFileInfo, &end, sizeof end)) {
    throw system_error("write", path_.native(), last_error());
  }
}

bool File::take_permissions_of(const fs::path& original) {
  return copy_security(original, path_);
}

void File::set_modified(std::int64_t unix_seconds) {
  FILE_BASIC_INFO times{};
  times.LastWriteTime.QuadPart = (unix_seconds + 11'644'473'600) * 10'000'000;
  // A failure only costs Python a recompilation.
  SetFileInformationByHandle(handle_of(descriptor_), FileBasicInfo, &times, sizeof times);
}

void File::copy_times_of(const File& source) {
  FILETIME written{};
  if (GetFileTime(handle_of(source.descriptor_), nullptr, nullptr, &written)) {
    SetFileTime(handle_of(descriptor_), nullptr, nullptr, &written);
  }
}

bool File::try_clone(const File& /*source*/) {
  return false;  // NTFS has no reflinks.
}

void File::flush() {
  // The server of a share recalls what a client has cached as soon as another one opens the file.
}

void File::sync() {
  if (position_ == Position::shared || FlushFileBuffers(handle_of(descriptor_))) return;
  const int code = last_error();
  if (!fs::is_directory(path_)) throw system_error("flush", path_.native(), code);
}

void File::start_sync() {
  // Windows begins to write within a second by itself.
}

void File::release_cache(std::uint64_t /*offset*/, std::uint64_t /*length*/) {
  // Windows has no such hint for a part of a file.
}

void File::sync_filesystem() {
  std::vector<fs::path> files;
  std::error_code gone;
  for (fs::recursive_directory_iterator entry(path_, gone); !gone && entry != fs::recursive_directory_iterator();
       entry.increment(gone)) {
    if (std::error_code ignored; entry->is_regular_file(ignored)) files.push_back(entry->path());
  }
  const auto flush_one = [](const fs::path& file, const auto& flush) {
    // A DLL cannot be loaded through any of its hard links while it is open for writing.
    if (status_of(file).value_or(FileStatus{}).names != 1) return false;
    const Handle handle(CreateFileW(api_path(file).c_str(), GENERIC_WRITE,
                                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING, 0,
                                    nullptr));
    if (handle && !flush(handle.get())) throw system_error("flush", file.native(), last_error());
    return static_cast<bool>(handle);
  };
  constexpr std::size_t threads = 8;
  parallel_for(
      threads, files.size(), [&](std::size_t i) { flush_one(files[i], send_to_drive); }, check_interrupt);
  for (const fs::path& file : files) {
    if (flush_one(file, FlushFileBuffers)) break;
  }
}

}  // namespace gpuenv::os
