// An entry's bytecode for one Python lies in one directory. The bytecode of lib/a/b.py is
// lib/a/__pycache__/b.cpython-312.pyc in a prefix, and is named lib%a%b.cpython-312.pyc there.
#include "gpuenv/prefix/bytecode.hpp"

#include <algorithm>
#include <set>

#include "file_times.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/open_directory.hpp"
#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::prefix {
namespace {

constexpr std::string_view slash_in_name = "%";
constexpr std::string_view cache_directory = "__pycache__";

/// Returns the header's fields after the magic number, for a module with this status. They are those of PEP 552, which
/// has put a word of flags before the two that older Pythons have.
std::string fields_for(const os::FileStatus& module) {
  const auto seconds = static_cast<std::uint64_t>(std::chrono::floor<std::chrono::seconds>(module.modified).count());
  std::string fields;
  for (const std::uint64_t word : {std::uint64_t{0}, seconds, module.size}) {
    for (unsigned shift = 0; shift < 32; shift += 8) fields += static_cast<char>(word >> shift & 0xFFU);
  }
  return fields;
}

bool is_compiled_from(const fs::path& bytecode, const os::FileStatus& module) {
  const std::string fields = fields_for(module);
  const std::string found = os::File::open(bytecode).read_at(4, fields.size());
  return found == fields || found.starts_with(fields.substr(4));
}

std::string module_of(const std::string& directory, const std::string& bytecode_name) {
  return directory + std::string(cut(bytecode_name, ".").first) + ".py";
}

class Saver {
 public:
  Saver(const fs::path& prefix, const FileManifest& file_manifest, const BytecodeDirectories& directories,
        LinkMode link_mode)
      : prefix_(prefix),
        root_(prefix.native()),
        file_manifest_(file_manifest),
        directories_(directories),
        link_mode_(link_mode),
        times_(InstallationTimes::of(prefix)) {}

  void run() {
    std::set<std::string_view> seen;
    for (const auto& [path, file] : file_manifest_) {
      if (!path.ends_with(".py") || !seen.insert(directory_of(path)).second) continue;
      const std::string directory(directory_of(path));
      for (const std::string& name : root_.names_in(directory + std::string(cache_directory)).value_or(Strings())) {
        try {
          save(directory, name);
        } catch (const std::exception&) {
          continue;
        }
      }
    }
  }

 private:
  void save(const std::string& directory, const std::string& name) {
    // Further dots are in the names of optimised bytecode, of pytest's, and of files that Python is still writing.
    if (!name.ends_with(".pyc") || std::ranges::count(name, '.') != 2) return;
    const std::string module = module_of(directory, name);
    const InstalledFile* file = file_manifest_.find(module);
    const auto kept = file != nullptr ? directories_.find(file->owner) : directories_.end();
    if (kept == directories_.end() || contains(module, slash_in_name)) return;
    const std::string saved_name = replace_all(directory, "/", slash_in_name) + name;
    const std::string path = directory + std::string(cache_directory) + '/' + name;
    if (saved_in(kept->second).contains(saved_name) || file_manifest_.find(path) != nullptr) return;

    // A module that gpuenv has rewritten, or the user, is not older than the prefix.
    const std::optional<os::FileStatus> status = root_.status_of(module);
    if (!status || status->is_link || status->size != file->size || status->modified >= times_.begun) return;
    if (last_written(*status) > times_.ended || !is_compiled_from(prefix_ / path, *status)) return;
    // A file with further names has been in the store, from which a rebuild may have dropped it as damaged.
    if (root_.status_of(path).value_or(os::FileStatus{}).names != 1) return;
    fs::create_directories(kept->second);
    os::OpenDirectory store(kept->second.native());
    if (link_mode_ == LinkMode::copy || !store.try_link(saved_name, root_, path)) {
      os::replace_file(kept->second / saved_name, os::read_file(prefix_ / path), os::Durability::cache);
    }
    // Python replaces such a file by a rename, which on Windows a read-only one would refuse.
    if (!is_linux(Layout::native().platform)) return;
    fs::permissions(kept->second / saved_name,
                    fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write,
                    fs::perm_options::remove);
  }

  const std::set<std::string>& saved_in(const fs::path& directory) {
    const auto [saved, is_new] = saved_.try_emplace(directory.native());
    if (is_new) {
      for (std::string& name : os::OpenDirectory(directory.native()).names_in("").value_or(Strings())) {
        saved->second.insert(std::move(name));
      }
    }
    return saved->second;
  }

  const fs::path& prefix_;
  os::OpenDirectory root_;
  const FileManifest& file_manifest_;
  const BytecodeDirectories& directories_;
  const LinkMode link_mode_;
  const InstallationTimes times_;
  std::map<std::string, std::set<std::string>> saved_;
};

}  // namespace

void save_bytecode(const fs::path& prefix, const FileManifest& file_manifest, const BytecodeDirectories& directories,
                   LinkMode link_mode) {
  Saver(prefix, file_manifest, directories, link_mode).run();
}

void restore_bytecode(const fs::path& prefix, const FileManifest& file_manifest, const BytecodeDirectories& directories,
                      LinkMode link_mode) {
  os::OpenDirectory root(prefix.native());
  std::set<std::string> made;
  for (const auto& [owner, directory] : directories) {
    os::OpenDirectory store(directory.native());
    for (const std::string& name : store.names_in("").value_or(Strings())) {
      if (!name.ends_with(".pyc")) continue;
      const std::string beside = replace_all(name, slash_in_name, "/");
      const std::string above(directory_of(beside));
      const std::string file_name = beside.substr(above.size());
      const InstalledFile* module = file_manifest.find(module_of(above, file_name));
      const std::string cache = above + std::string(cache_directory);
      // A package may have put a symlink in the place of the cache, which could lead anywhere.
      if (module == nullptr || module->owner != owner || file_manifest.find(cache) != nullptr) continue;
      const std::string path = cache + '/' + file_name;
      try {
        if (made.insert(cache).second) fs::create_directory(prefix / cache);
        if (link_mode != LinkMode::copy && root.try_link(path, store, name)) continue;
        os::File::create(prefix / path).copy_from(os::File::open(directory / name));
      } catch (const std::exception&) {
        continue;
      }
    }
  }
}

}  // namespace gpuenv::prefix
