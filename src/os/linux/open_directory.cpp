#include "gpuenv/os/open_directory.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <memory>

#include "status.hpp"

namespace gpuenv::os {

OpenDirectory::OpenDirectory(std::string path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)) {}

OpenDirectory::~OpenDirectory() {
  if (descriptor_ >= 0) close(descriptor_);
}

const char* OpenDirectory::argument(std::string_view path) {
  return argument_.assign(path.empty() ? "." : path).c_str();
}

std::optional<FileStatus> OpenDirectory::status_of(std::string_view path) {
  return status_at(descriptor_, argument(path));
}

bool OpenDirectory::try_link(std::string_view path, OpenDirectory& source, std::string_view existing) {
  return linkat(source.descriptor_, source.argument(existing), descriptor_, argument(path), 0) == 0;
}

std::optional<Strings> OpenDirectory::names_in(std::string_view directory) {
  // Opening "directory/." needs the permission to search the directory, as well as the one to read it.
  const std::string inside = std::string(argument(directory)) + "/.";
  const int descriptor = openat(descriptor_, inside.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(fdopendir(descriptor), closedir);
  if (!stream) {
    close(descriptor);
    return std::nullopt;
  }
  Strings names;
  while (true) {
    errno = 0;
    const dirent* entry = readdir(stream.get());  // NOLINT(concurrency-mt-unsafe): no other thread has this stream
    if (entry == nullptr) return errno == 0 ? std::optional(std::move(names)) : std::nullopt;
    if (const std::string_view name = entry->d_name; name != "." && name != "..") names.emplace_back(name);
  }
}

}  // namespace gpuenv::os
