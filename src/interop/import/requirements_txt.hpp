#pragma once

#include <memory>
#include <string_view>

#include "import/dependency_file.hpp"

namespace gpuenv::interop {

/// Reads pip's requirements format, from a file or from the `pip` list of an environment.yml, into a `DependencyFile`.
class RequirementsReader {
 public:
  explicit RequirementsReader(DependencyFile& declared) : declared_(declared) {}

  void read_file(const fs::path& file);
  /// Reads the file that `name` gives, relative to the file in which that value stands.
  void include(const Value& name);
  /// Reads one logical line, which is line `number` of `origin`. It follows `-r` and `-c` into other files.
  void read_line(std::string_view text, const std::shared_ptr<const Origin>& origin, int number);

 private:
  void read_option(std::string_view option, const std::shared_ptr<const Origin>& origin, int number);
  void add(Value requirement);
  void add_index(DeclaredIndex index);

  DependencyFile& declared_;
  int includes_ = 0;
  bool is_in_constraints_ = false;
};

}  // namespace gpuenv::interop
