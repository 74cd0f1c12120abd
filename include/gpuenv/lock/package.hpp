// One entry of a lockfile: a package's name and version, the bytes that it is pinned to, and where those come from.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "gpuenv/base/sha256.hpp"
#include "gpuenv/base/value.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::lock {

/// Names are unique within an ecosystem. `pypi` covers every Python package, wherever it comes from, and `vendor`
/// covers NVIDIA's archives.
enum class Ecosystem { conda, pypi, vendor };

/// What a package's `file` is, and so how it is installed. The lockfile has it as `kind`.
enum class Kind { conda, wheel, sdist, archive, git, path };
std::string to_string(Kind kind);

/// A build on a conda channel.
struct CondaOrigin {
  std::string channel;  // This is the name of a source, never its URL.
  std::string subdir;
  std::string build;
  Strings constrains;
  std::string site_packages;  // Only Python itself has this, and only where it is not the usual directory.
};

/// A wheel or a source distribution on a Python index.
struct IndexOrigin {
  std::string source;
  std::string subindex;  // A source such as `pytorch` has an index for each CUDA version: "cu118".

  /// Parses "pypi" or "pytorch/cu118".
  static IndexOrigin of(std::string_view index);
  [[nodiscard]] std::string index() const { return subindex.empty() ? source : source + "/" + subindex; }
};

/// A wheel or a source archive at a URL that the manifest gives.
struct UrlOrigin {
  std::string url;  // Any token in it is masked with `***`.
  /// Lockfiles of earlier releases hold the URL with its token. It is kept here for the download, and never written.
  std::string secret_url;
};

/// A commit of a git repository.
struct GitOrigin {
  std::string url;
  std::string ref;  // This is the branch, tag or commit that the manifest names, if any.
  std::string commit;
  fs::path clone;  // This is set only while a clone exists on this machine, and is never written.
};

/// A wheel or a source archive on this machine. Its path is relative to the lockfile.
struct FileOrigin {
  std::string path;
};

/// A project directory on this machine. The package's `sha256` covers only the files that define the project, so that
/// editing its code does not make the lockfile stale.
struct DirectoryOrigin {
  std::string path;  // This is relative to the lockfile.
  bool editable = false;
  std::optional<Sha256> content;  // This digest covers all its source files, as they were at installation.
  fs::path absolute;              // This is empty until the directory has been looked at, and is never written.
};

/// One of NVIDIA's archives, on a source that is a plain tree of files.
struct VendorOrigin {
  std::string source;
  std::string directory;
};

/// One of NVIDIA's archives that the user has downloaded. Its path is relative to the lockfile.
struct LocalArchiveOrigin {
  std::string path;
};

using Origin = std::variant<CondaOrigin, IndexOrigin, UrlOrigin, GitOrigin, FileOrigin, DirectoryOrigin, VendorOrigin,
                            LocalArchiveOrigin>;

struct Package;

/// How a wheel is built from a package that is not one. It has either `with` or `inside`.
struct BuildSettings {
  std::vector<Package> with;  // An isolated build installs these locked build dependencies.
  Strings inside;             // A build inside the environment uses these of the environment's packages.
  TextMap env;
  std::string subdirectory;      // The project lies here within the source.
  std::uint64_t job_memory = 0;  // One compiler process takes this many GB; 0 means unknown.

  [[nodiscard]] bool is_isolated() const { return inside.empty(); }
};

struct Package {
  std::string name;
  std::string version;
  Origin origin;
  std::string file;
  Sha256 sha256;
  std::uint64_t size = 0;
  Strings depends;  // A conda package has MatchSpecs here, and a Python package has PEP 508 requirements.
  BuildSettings build;
  bool toolkit = false;  // Its files are added to CUDA_HOME, beside those of the components.

  /// Returns the origin if it has this type, and null otherwise.
  template <class Type>
  [[nodiscard]] const Type* from() const {
    return std::get_if<Type>(&origin);
  }
  template <class Type>
  [[nodiscard]] Type* from() {
    return std::get_if<Type>(&origin);
  }
  /// Returns the origin of a package that is known to come from conda.
  [[nodiscard]] const CondaOrigin& conda() const { return std::get<CondaOrigin>(origin); }

  [[nodiscard]] Ecosystem ecosystem() const;
  [[nodiscard]] Kind kind() const;
  [[nodiscard]] bool is_conda() const { return ecosystem() == Ecosystem::conda; }
  [[nodiscard]] bool is_python() const { return ecosystem() == Ecosystem::pypi; }
  /// Tells whether a wheel has to be built from it.
  [[nodiscard]] bool is_built() const { return is_python() && kind() != Kind::wheel; }
  [[nodiscard]] bool is_editable() const;
  /// Tells whether it was read from a lockfile that has a token in its URL.
  [[nodiscard]] bool has_secret_url() const {
    return from<UrlOrigin>() != nullptr && !from<UrlOrigin>()->secret_url.empty();
  }
  /// Tells whether the manifest says where it is, by a URL or a path, so that it comes from no source.
  [[nodiscard]] bool is_direct() const { return !location().empty(); }

  /// Returns the lockfile's `source`: the name of a source, or else "url", "git", "file" or "path".
  [[nodiscard]] std::string source() const;
  /// Returns the source together with the index or directory under it, such as "pytorch/cu118".
  [[nodiscard]] std::string source_path() const;
  /// Returns the URL or path of a direct package, and an empty string for any other.
  [[nodiscard]] std::string location() const;
  /// Returns the build string of a conda package, and an empty string for any other.
  [[nodiscard]] std::string build_string() const { return is_conda() ? conda().build : ""; }
  /// Returns the digest that names its store entry.
  [[nodiscard]] const Sha256& entry() const;
};

/// Returns null when there is no such package.
const Package* find_package(const std::vector<Package>& packages, Ecosystem ecosystem, std::string_view name);
/// Sorts as a lockfile does: conda packages by name, and then all others by name.
void sort_packages(std::vector<Package>& packages);

}  // namespace gpuenv::lock
