// Works out from a package's files which modules it has, and which of those a program would import.
#pragma once

#include "gpuenv/logs/installed.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::verify {

/// Spells the name of a module or of a package so that "Flask-Login", "flask.login" and "flask_login" are equal.
std::string bare_name(std::string_view name);

/// Lists the outermost modules among `files`, which are relative to site-packages. A directory without `__init__.py`
/// stands for the modules in it. For an editable installation, it lists the modules that the files point to.
Strings modules_in(const fs::path& site_packages, const Strings& files);

/// Chooses the modules by which to try the package called `name`. A metapackage is tried by the module that another
/// package installs for it.
Strings main_modules(const std::string& name, const logs::Installed& installed);

}  // namespace gpuenv::verify
