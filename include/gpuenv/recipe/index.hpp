#pragma once

#include <map>
#include <set>
#include <vector>

#include "gpuenv/base/embedded.hpp"
#include "gpuenv/nvidia/fit.hpp"
#include "gpuenv/os/file.hpp"
#include "gpuenv/recipe/extension.hpp"
#include "gpuenv/recipe/fields.hpp"
#include "gpuenv/recipe/messages.hpp"
#include "gpuenv/recipe/recipe.hpp"
#include "gpuenv/recipe/toolkit.hpp"

namespace gpuenv::recipe {

/// All recipes and tables: those that are compiled into gpuenv, and a team's own on top of them. Most commands need few
/// of the built-in releases, so those are read at first use. Only one thread at a time may therefore use an index.
class RecipeIndex {
 public:
  static RecipeIndex built_in();
  /// Adds a team's documents, which may refer to each other in any order. A recipe replaces the one with the same
  /// name, and a table adds rows. A mistake throws Failure::input, after which the index must not be used.
  void add_documents(std::vector<Value> documents);
  /// Adds every .yaml and .yml file under `directory` in the same way.
  void add_directory(const fs::path& directory);

  [[nodiscard]] const std::map<std::string, Recipe>& all() const;
  /// Returns the recipe with this name, which must exist.
  [[nodiscard]] const Recipe& recipe(const std::string& name) const;
  /// Finds a framework by its name, an alias or one of its packages. Returns null if there is none.
  [[nodiscard]] const Recipe* framework(std::string_view name) const;
  /// Does the same for a normalised name, and far sooner, since the recipe's releases may stay unread.
  [[nodiscard]] const Recipe* find_framework(const std::string& name) const;
  [[nodiscard]] Strings framework_names() const;
  /// Lists the recipes of `kind: component`, each after those that it uses.
  [[nodiscard]] const Strings& component_names() const { return components_; }

  /// Maps each package that a recipe of `kind: extension` describes to the name of that recipe.
  [[nodiscard]] const TextMap& extension_names() const { return extension_names_; }
  /// Returns null if the package has no recipe of `kind: extension`.
  [[nodiscard]] const Extension* extension(const std::string& project) const;
  /// Returns what the tables say about the nvcc of this CUDA version, or null if they have no row for it.
  [[nodiscard]] const Compiler* compiler(const NumericVersion& cuda) const;
  /// Lists NVIDIA's archives, with a team's rows before the built-in ones.
  [[nodiscard]] const std::vector<Archive>& archives() const;
  /// Lists the patterns for error logs, with a team's before the built-in ones.
  [[nodiscard]] const std::vector<Message>& messages() const;

  /// Returns the minor versions of Python that `gpuenv plan` chooses from.
  [[nodiscard]] const std::set<NumericVersion>& pythons() const { return pythons_; }

  /// Returns what a release needs of a driver and a GPU. Here and below, `platform` is that of the driver, which under
  /// WSL 2 is Windows.
  [[nodiscard]] nvidia::Needs needs(const Recipe& recipe, const Release& release, Platform platform) const;
  /// Judges a compiler that runs at run time, beside the environment's CUDA if that is known.
  [[nodiscard]] nvidia::Fit fit(const RuntimeCompiler& jit, const std::optional<NumericVersion>& cuda,
                                const nvidia::TargetHost& host) const;
  /// Pairs each CUDA version with the driver that was released with it, oldest first.
  [[nodiscard]] std::vector<std::pair<NumericVersion, NumericVersion>> cuda_drivers(Platform platform) const;
  /// Returns the oldest driver that has all of `cuda`'s features, such as compiling its PTX.
  [[nodiscard]] std::optional<NumericVersion> own_driver(const NumericVersion& cuda, Platform platform) const;
  /// Returns the oldest driver that can start `cuda`. Minor-version compatibility can make that older than its own.
  [[nodiscard]] std::optional<NumericVersion> driver_floor(const NumericVersion& cuda, Platform platform) const;

  /// Identifies a GPU from a compute capability or from a name as people type it. An unknown name gets no capability.
  [[nodiscard]] nvidia::Gpu identify_gpu(std::string_view typed) const;
  /// Returns the maker of a GPU that is not NVIDIA's, such as "AMD", and an empty string for any other name.
  [[nodiscard]] std::string other_maker(std::string_view typed) const;
  /// Returns the compute capabilities of the known GPUs that exist on a platform.
  [[nodiscard]] std::set<nvidia::Capability> capabilities(Platform platform) const;
  /// Returns the PyPI name of the Python package that a conda package installs, such as "torch" for "pytorch".
  [[nodiscard]] std::string pypi_name_of(const std::string& conda_name) const;

 private:
  struct Drivers {
    std::optional<NumericVersion> on_linux;
    std::optional<NumericVersion> on_windows;
    [[nodiscard]] const std::optional<NumericVersion>& on(Platform platform) const {
      return is_linux(platform) ? on_linux : on_windows;
    }
  };

  void add_all(std::vector<Value> documents, bool built_in);
  void declare_component(const Value& name);
  void sort_components();
  void add(Value document, bool built_in);
  void add_recipe(Value document, bool built_in);
  void add_extension(Value document, bool built_in);
  void add_tables(const Value& document);

  mutable std::map<std::string, Recipe> recipes_;
  mutable std::map<std::string, Value> unread_;  // These are the documents whose releases have not been read yet.
  Strings components_;
  std::map<std::string, Strings> component_uses_;
  mutable std::vector<Message> messages_;
  mutable std::vector<EmbeddedFile> unread_messages_;
  std::map<NumericVersion, Drivers> toolkit_drivers_;
  std::map<std::uint64_t, Drivers> family_drivers_;  // These drivers start every CUDA of a major version.
  std::map<std::string, nvidia::Capability> gpus_;
  TextMap projects_;
  std::set<NumericVersion> pythons_;
  TextMap extension_names_;
  mutable std::map<std::string, Extension> extensions_;
  std::map<std::string, Value> extension_documents_;  // The built-in ones are read at first use.
  std::map<std::string, Strings> other_gpus_;
  std::vector<Compiler> compilers_;
  mutable std::vector<Archive> archives_;
  mutable std::vector<Value> unread_archives_;
};

}  // namespace gpuenv::recipe
