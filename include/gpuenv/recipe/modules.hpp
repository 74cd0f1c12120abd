// Looks up the facts of recipes/internal/modules.yaml, which tie modules and system libraries to their packages.
#pragma once

#include <string>
#include <string_view>

#include "gpuenv/base/text.hpp"

namespace gpuenv::recipe {

/// Returns the normalised name of the PyPI package that has a module, which may be dotted: "pillow" for "PIL.Image".
/// For a module that the table does not list the result is empty, since a guess could name a stranger's package.
std::string package_of_module(std::string_view module);
/// Returns the conda package that has a shared library such as "libGL.so.1", or an empty string if none is known.
std::string conda_package_of_library(std::string_view library);

/// Tells whether a module, which may be dotted, is in the standard library of some Python.
bool is_standard_module(std::string_view module);
/// Tells whether several packages are known to share a module, as they share "google".
bool is_namespace_module(std::string_view module);
/// Tells whether a top-level name is one that packages install by mistake, such as "tests".
bool is_stray_module(std::string_view module);
/// Tells whether a package comes with Python, as pip does.
bool is_installer_package(std::string_view package);

/// Lists the packages that write the same files as this one, including itself. Most packages have none.
Strings variants_of(std::string_view package);

/// Returns the names that make a lazy module import its main parts.
Strings lazy_names_of(std::string_view module);
/// Lists the modules besides the frameworks that take seconds to import, and that many packages use.
Strings slow_modules();

/// Tells whether `module` is `parent` or one of its submodules.
inline bool is_within_module(std::string_view module, std::string_view parent) {
  return module.starts_with(parent) && (module.size() == parent.size() || module[parent.size()] == '.');
}

}  // namespace gpuenv::recipe
