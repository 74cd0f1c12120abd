// Windows' usual calls take no directory to start from, so these functions use whole paths.
#include "gpuenv/os/open_directory.hpp"

#include "primitives.hpp"

namespace gpuenv::os {

OpenDirectory::OpenDirectory(std::string path) : path_(std::move(path)), descriptor_(-1) {
  static_cast<void>(descriptor_);
}

OpenDirectory::~OpenDirectory() = default;

const char* OpenDirectory::argument(std::string_view path) {
  return argument_.assign(path_).append(path.empty() || path_.ends_with('/') ? "" : "/").append(path).c_str();
}

std::optional<FileStatus> OpenDirectory::status_of(std::string_view path) {
  return os::status_of(argument(path));
}

bool OpenDirectory::try_link(std::string_view path, OpenDirectory& source, std::string_view existing) {
  return make_hard_link(source.argument(existing), argument(path)) == 0;
}

std::optional<Strings> OpenDirectory::names_in(std::string_view directory) {
  Strings names;
  std::error_code problem;
  for (fs::directory_iterator entry(argument(directory), problem); !problem && entry != fs::directory_iterator();
       entry.increment(problem)) {
    names.push_back(entry->path().filename().string());
  }
  return problem ? std::nullopt : std::optional(std::move(names));
}

}  // namespace gpuenv::os
