// What another tool's file declares, before any of it is interpreted.
#pragma once

#include <list>
#include <memory>
#include <string>
#include <vector>

#include "gpuenv/base/value.hpp"
#include "gpuenv/manifest/run_settings.hpp"
#include "gpuenv/os/file.hpp"
#include "gpuenv/python/marker.hpp"

namespace gpuenv::interop {

inline constexpr std::uint64_t max_file_size = 1'000'000;
inline constexpr std::uint64_t max_lockfile_size = 20'000'000;
inline constexpr const char* dropped_hashes = "the hashes of files: gpuenv's own lockfile records hashes";

/// The edition `former` reads a file as the releases before `as-of` did, wherever those were not plainly wrong. It
/// serves only to recognise the lockfiles that they made with `create -f`.
enum class Edition { former, current };

/// Only the command `import` reads a whole project, with its groups, environments and tasks. The other commands read
/// the main dependencies alone.
enum class Scope { main, project };

struct DeclaredIndex {
  enum class Role {
    pypi,     // It is another URL for PyPI, as pip's --index-url is.
    last,     // It is a separate index that is asked instead of PyPI.
    first,    // It is asked before PyPI, for every package.
    by_name,  // It is asked only for the packages that name it.
  };

  Role role = Role::first;
  std::string url;
  fs::path file;         // This file declares it, and a relative path starts from there.
  std::string name;      // An index need not have a name.
  bool is_flat = false;  // It is a page of links or a directory of files, as pip's --find-links takes.
};

/// Groups of different kinds may have the same name, and the earlier kind then keeps it.
enum class GroupKind { group, feature, extra };

struct GroupId {
  GroupKind kind = GroupKind::group;
  std::string name;  // This is normalised.

  bool operator==(const GroupId&) const = default;
};

struct IncludedGroup {
  GroupId id;
  std::optional<python::Marker> marker;
};

struct DeclaredGroup;

/// One of pixi's environments other than the default one.
struct DeclaredEnvironment {
  std::string name;
  std::vector<GroupId> groups;
  std::vector<DeclaredIndex> indexes;  // It has these apart from those of its groups.
};

struct DeclaredTask {
  manifest::Task task;
  std::string feature;  // This is empty for a task of every environment.
};

/// The requirements are kept as values, so that an error can point at their lines.
struct DependencyFile {
  Edition edition = Edition::current;
  Scope scope = Scope::main;
  std::string name;
  std::vector<fs::path> files;  // The first is the file itself, and it includes the others.
  bool is_export = false;       // It lists every conda package of an environment, and not just those asked for.
  bool is_lockfile = false;     // Its markers depend on nothing but the version of Python.
  bool is_package = false;      // It describes a project that can be installed.
  std::vector<Value> conda;
  std::vector<Value> pip;         // These are requirements, paths and URLs.
  std::vector<Value> transitive;  // A lockfile pins these packages, which the others need.
  std::vector<Value> constraints;
  std::vector<Value> overrides;
  Strings optional;  // These are the requirements of extras and groups, whatever the scope.
  Strings channels;
  std::vector<DeclaredIndex> indexes;  // They are in the order in which they are asked.
  TextMap index_names;                 // This has the name of the index for each package that the file ties to one.
  Strings direct_projects;             // The file ties these packages to a git repository, a URL or a path.
  TextMap env;
  Strings dropped;  // This and the next two become the lists with the same names in `ImportResult`.
  Strings guessed;
  Strings warnings;
  std::list<DeclaredGroup> groups;
  std::vector<DeclaredEnvironment> environments;
  std::vector<DeclaredTask> tasks;
};

/// An extra, a dependency group or one of pixi's features.
struct DeclaredGroup {
  GroupId id;
  std::vector<IncludedGroup> includes;
  bool is_default = false;  // The project's own tool installs it without being asked.
  bool is_main = false;     // It is among the main dependencies, and so has a say in the stack.
  DependencyFile content;
};

/// Reads a text file as UTF-8, in a form that errors can point into. A binary file throws Failure::input.
std::shared_ptr<const Origin> read_text(const fs::path& file);
Value located(std::string text, const std::shared_ptr<const Origin>& origin, int line);

/// Adds a version or a range of Python. An empty one is ignored.
void require_python(Value range, DependencyFile& declared);
/// Reports that these extras, groups or packages, if there are any, are not imported.
void leave_out(const std::string& what, const Strings& names, DependencyFile& declared);

/// Returns the index with this URL, or null.
DeclaredIndex* find_index(const std::string& url, DependencyFile& declared);
/// Makes a package come from the index at `url`, which is added if it is new. `file` is where that is said.
void tie_to_index(const std::string& package, const std::string& url, const fs::path& file, DependencyFile& declared);

}  // namespace gpuenv::interop
