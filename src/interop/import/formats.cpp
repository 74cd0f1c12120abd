#include "import/formats.hpp"

#include <algorithm>
#include <array>

#include "gpuenv/os/files.hpp"
#include "import/conda_list.hpp"
#include "import/conda_lock.hpp"
#include "import/declared_groups.hpp"
#include "import/environment_yml.hpp"
#include "import/pipfile.hpp"
#include "import/pixi.hpp"
#include "import/poetry_lock.hpp"
#include "import/pylock.hpp"
#include "import/pyproject.hpp"
#include "import/requirements_txt.hpp"
#include "import/setup_cfg.hpp"
#include "import/setup_extras.hpp"
#include "import/setup_py.hpp"
#include "import/uv_lock.hpp"

namespace gpuenv::interop {
namespace {

using Reader = void (*)(const fs::path&, DependencyFile&);

/// setuptools merges the two files of a project, so the other one is read if `file` has no requirements.
void read_setup(const fs::path& file, DependencyFile& declared) {
  const bool is_script = lower(file.extension().native()) == ".py";
  const fs::path other = file.parent_path() / (is_script ? "setup.cfg" : "setup.py");
  declared.is_package = true;
  if (declared.scope == Scope::project) read_setup_extras(file, declared);
  if ((is_script ? read_setup_py : read_setup_cfg)(file, declared) || !os::status_of(other)) return;
  if ((is_script ? read_setup_cfg : read_setup_py)(other, declared)) declared.files.push_back(other);
}

void read_requirements(const fs::path& file, DependencyFile& declared) {
  if (is_conda_list(read_text(file)->text)) return read_conda_list(file, declared);
  RequirementsReader(declared).read_file(file);
}

void refuse(const fs::path& file, DependencyFile& /*declared*/) {
  throw Error(Failure::input, "gpuenv does not read this tool's lockfile")
      .at({file.string()})
      .with_hint("import the pixi.toml or the pyproject.toml that it was made from");
}

struct Format {
  std::string_view name;  // This is a pattern for the file's name in lower case.
  Reader read;
  std::string_view mark;   // If this is not empty, a line of the file must begin with it.
  bool is_certain = true;  // Otherwise the file could be a manifest too.
};

/// The first row that matches counts.
constexpr std::array formats{
    Format{"pyproject.toml", read_pyproject},
    Format{"pixi.toml", read_pixi_toml},
    Format{"pylock*.toml", read_pylock},
    Format{"pipfile", read_pipfile},
    Format{"pipfile.lock", read_pipfile_lock},
    Format{"uv.lock", read_uv_lock},
    Format{"poetry.lock", read_poetry_lock},
    Format{"pixi.lock", refuse},
    Format{"pdm.lock", refuse},
    Format{"setup.py", read_setup},
    Format{"setup.cfg", read_setup},
    Format{"*requirements*.txt", read_requirements},
    Format{"*.txt", read_conda_list, "# This file may be used to create an environment"},
    Format{"conda-lock.y*ml", read_conda_lock},
    Format{"*.y*ml", read_conda_lock, "package:"},
    Format{"*.y*ml", read_environment_yml, "", false},
    Format{"*.toml", read_pylock, "lock-version", false},
    Format{"*.toml", read_pixi_toml, "[dependencies]", false},
    Format{"*.toml", read_pyproject, "", false},
    Format{"*.lock", read_poetry_lock, "content-hash", false},
    Format{"*.lock", read_pipfile_lock, "{", false},
    Format{"*.lock", read_uv_lock, "[[package]]", false},
    Format{"*.py", read_setup, "", false},
    Format{"*.cfg", read_setup, "", false},
    Format{"*", read_requirements, "", false},
};

/// A file that cannot be read is empty here, so that its reader can say what is wrong.
std::string text_of_file(const fs::path& file) {
  std::error_code failed;
  const bool is_small = fs::file_size(file, failed) <= max_lockfile_size && !failed;
  return is_small ? "\n" + decode_text(os::try_read_file(file).value_or("")) : "";
}

const Format& format_of(const fs::path& file) {
  const std::string name = lower(file.filename().native());
  return *std::ranges::find_if(formats, [&](const Format& format) {
    return glob_matches(format.name, name) &&
           (format.mark.empty() || contains(text_of_file(file), "\n" + std::string(format.mark)));
  });
}

}  // namespace

bool has_known_format(const fs::path& file) {
  const Format& format = format_of(file);
  if (format.read != read_environment_yml) return format.is_certain;
  const std::string text = os::read_input_file(file, max_file_size);
  return contains(decode_text(text), "dependencies") && parse_yaml(text, file.string())["dependencies"].present();
}

DependencyFile read_dependency_file(const fs::path& file, Edition edition, Scope scope) {
  DependencyFile declared{.edition = edition, .scope = scope, .files = {file}};
  format_of(file).read(file, declared);
  include_own_extras(declared);
  return declared;
}

}  // namespace gpuenv::interop
